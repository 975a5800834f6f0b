"""`Network`, the root module, which stores all parameters in one flat array."""

from collections.abc import Sequence
from itertools import pairwise
from typing import get_args

import numpy as np
from numpy.typing import DTypeLike

from engine.nn.activations import Activation, ActivationName
from engine.nn.batchnorm import BatchNorm
from engine.nn.containers import Sequential
from engine.nn.dense import Dense
from engine.nn.dropout import Dropout
from engine.nn.initializers import InitializerName
from engine.nn.module import Module, ParameterKind
from engine.utils.arrays import FLOAT, Array, Shape, allocate_aligned


class Network(Sequential):
    """Builds `layers` and flattens their parameters, so that one NumPy call updates them all.

    `flat_state` holds the weights, then the biases, then the buffers. `flat_weights` and
    `flat_parameters` (weights and biases) are views of its start, and `flat_grad` is the gradient
    of `flat_parameters`.
    """

    def __init__(
        self,
        layers: Sequence[Module],
        input_shape: Shape,
        rng: np.random.Generator,
        dtype: DTypeLike = FLOAT,
    ) -> None:
        super().__init__(layers)
        self.output_shape = self.build(input_shape, rng)
        size = sum(p.data.size for _, p in self.named_parameters(include_buffers=True))
        self.bind_parameters(allocate_aligned((size,), dtype), allocate_aligned((size,), dtype))
        self._index_modules()

    def _index_modules(self) -> None:
        self._parameters = [parameter for _, parameter in self.named_parameters()]
        self._saved_stacks = [module.saved for _, module in self.named_modules()]
        self._first_trainable = _find_first_trainable(self)

    def forward(self, x: Array, training: bool = False) -> Array:
        self.clear_saved()
        return super().forward(x, training)

    def clear_saved(self) -> None:
        """Discard what was saved by a forward pass that had no backward pass."""
        for saved in self._saved_stacks:
            saved.clear()

    def backward(self, grad_output: Array, needs_input_grad: bool = True) -> Array:
        """Backpropagate through the last forward pass, replacing `flat_grad`, and return ∂C/∂x.

        Training does not use ∂C/∂x. With `needs_input_grad=False` the first trainable layer
        skips it, which saves a third of that layer's work.
        """
        for parameter in self._parameters:
            parameter.has_grad = False
        self._first_trainable.needs_input_grad = needs_input_grad
        grad_input = super().backward(grad_output)
        self._first_trainable.needs_input_grad = True
        for parameter in self._parameters:
            if not parameter.has_grad:  # not used in this pass
                parameter.grad[...] = 0
        return grad_input

    def bind_parameters(self, state: Array, grad: Array) -> None:
        """Move the parameters and buffers into `state`, and their gradients into `grad`."""
        kinds = get_args(ParameterKind)
        parameters = [parameter for _, parameter in self.named_parameters(include_buffers=True)]
        parameters.sort(key=lambda parameter: kinds.index(parameter.kind))
        offsets = np.cumsum([0, *(parameter.data.size for parameter in parameters)])
        self.flat_state = state
        for parameter, (start, end) in zip(parameters, pairwise(offsets), strict=True):
            parameter.bind(self.flat_state[start:end], grad[start:end])

        weight_count, bias_count, _ = (
            sum(parameter.data.size for parameter in parameters if parameter.kind == kind)
            for kind in kinds
        )
        self.flat_weights = self.flat_state[:weight_count]
        self.flat_parameters = self.flat_state[: weight_count + bias_count]
        self.flat_grad = grad[: weight_count + bias_count]


def _find_first_trainable(module: Module) -> Module:
    """The first layer with parameters, looking inside `Sequential` but no other container."""
    for layer in module.layers if isinstance(module, Sequential) else ():
        if any(layer.named_parameters()):
            return _find_first_trainable(layer)
    return module


def build_mlp_layers(
    hidden_sizes: Sequence[int],
    output_size: int,
    activation: ActivationName = "relu",
    initializer: InitializerName = "xavier",
    dropout: float = 0.0,
    batch_norm: bool = False,
) -> list[Module]:
    """The layers of a multilayer perceptron. The last is linear, because losses take logits."""
    layers: list[Module] = []
    for hidden_size in hidden_sizes:
        layers.append(Dense(hidden_size, initializer))
        if batch_norm:
            layers.append(BatchNorm())
        layers.append(Activation(activation))
        if dropout:
            layers.append(Dropout(dropout))
    return [*layers, Dense(output_size, initializer)]
