"""The fully connected layer."""

import numpy as np

from engine.nn.initializers import INITIALIZERS, InitializerName
from engine.nn.module import NO_GRAD, Module, Parameter
from engine.utils.arrays import Array, Shape, sum_rows
from engine.utils.matmul import matmul


class Dense(Module):
    """z = Wx + b, from (..., in_features) to (..., out_features). PyTorch calls it `Linear`.

    `weight` is W, (out_features, in_features). Examples are the rows of x, so the product is
    written x Wᵀ. In a `NetworkStack`, W, b and z have a leading axis over the networks.
    """

    def __init__(self, out_features: int, initializer: InitializerName = "xavier") -> None:
        super().__init__()
        self.out_features = out_features
        self.initializer = INITIALIZERS[initializer]
        self.weight, self.bias = Parameter("weight"), Parameter("bias")

    def build(self, input_shape: Shape, rng: np.random.Generator) -> Shape:
        fan_in, fan_out = input_shape[-1], self.out_features
        weight = self.initializer.sample((fan_out, fan_in), fan_in, fan_out, rng)
        self.weight.initialize(np.asfortranarray(weight))  # so that Wᵀ is contiguous
        self.bias.initialize(np.zeros(fan_out))
        return (*input_shape[:-1], fan_out)

    def forward(self, x: Array, training: bool) -> Array:
        if x.ndim != 2 and self.weight.data.ndim == 2:
            return self.forward(x.reshape(-1, x.shape[-1]), training).reshape(*x.shape[:-1], -1)
        self.saved.append(x)
        z = matmul(x, self.weight.data.mT)
        z += self.bias.data
        return z

    def backward(self, grad_output: Array) -> Array:
        x, is_matrix = self.saved.pop(), grad_output.ndim == self.weight.data.ndim
        delta = grad_output if is_matrix else grad_output.reshape(len(x), -1)
        self.weight.accumulate_outer(delta, x)  # ∂C/∂W = δ xᵀ, summed over the batch
        self.bias.accumulate(sum_rows(delta))  # ∂C/∂b = δ
        if self.can_skip_input_grad:
            return NO_GRAD
        grad_x = matmul(delta, self.weight.data)  # ∂C/∂x = Wᵀδ
        return grad_x if is_matrix else grad_x.reshape(*grad_output.shape[:-1], -1)
