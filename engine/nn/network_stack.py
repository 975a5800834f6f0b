"""Several networks of one architecture, computed together as `torch.vmap` would.

A small layer costs more in NumPy calls than in arithmetic, and a stack makes each call once. Each
network's outputs and gradients are bit for bit those that it computes on its own.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided

from engine.nn.activations import Activation
from engine.nn.batchnorm import BatchNorm
from engine.nn.containers import Sequential
from engine.nn.dense import Dense
from engine.nn.dropout import Dropout
from engine.nn.module import Module, Parameter
from engine.nn.network import Network
from engine.utils.arrays import Array, allocate_aligned
from engine.utils.matmul import matmul

_ROW_ALIGNMENT = 16  # elements, so that each network starts on a cache line


def can_stack(network: Network) -> bool:
    """Whether `network` is a multilayer perceptron."""
    layer_types = {type(layer) for layer in network.layers}
    return type(network) is Network and layer_types <= {Dense, Activation, BatchNorm, Dropout}


class NetworkStack(Network):
    """Maps one batch, (batch_size, in_features), to (network_count, batch_size, out_features).

    It moves `networks` into the rows of one array, which replaces their flat arrays. They stay
    usable, and `backward` fills the `flat_grad` of each.
    """

    def __init__(self, networks: Sequence[Network]) -> None:
        size, dtype = networks[0].flat_state.size, networks[0].flat_state.dtype
        shape = len(networks), size + -size % _ROW_ALIGNMENT
        self.flat_state, self.flat_grad = (allocate_aligned(shape, dtype) for _ in range(2))
        for network, state, grad in zip(networks, self.flat_state, self.flat_grad, strict=True):
            network.bind_parameters(state[:size], grad[:size])
        layer_groups = zip(*(network.layers for network in networks), strict=True)
        Sequential.__init__(self, [self._stack_layers(layers) for layers in layer_groups])
        self._index_modules()

    def _stack_layers(self, layers: Sequence[Module]) -> Module:
        first = layers[0]
        if isinstance(first, Activation):
            return first
        if not isinstance(first, Dense):
            return _LayerLoop(layers)
        dense = Dense(first.out_features)
        dense.weight = _StackedWeight("weight")
        dense.weight.data = self._view_all_rows(first.weight.data)
        dense.weight.grad = self._view_all_rows(first.weight.grad)
        dense.bias.data = self._view_all_rows(first.bias.data[None])  # broadcasts over the batch
        dense.bias.grad = self._view_all_rows(first.bias.grad)
        return dense

    def _view_all_rows(self, tensor: Array) -> Array:
        """Extend a `tensor` of the first network by a leading axis over the networks."""
        rows = self.flat_state
        return as_strided(tensor, (len(rows), *tensor.shape), (rows.strides[0], *tensor.strides))


class _StackedWeight(Parameter):
    def accumulate_outer(self, grad_output: Array, x: Array) -> None:
        matmul(x.mT, grad_output, out=self.grad.mT)
        self.has_grad = True


class _LayerLoop(Module):
    """Applies each network's own layer, where it has running statistics or draws random numbers."""

    def __init__(self, layers: Sequence[Module]) -> None:
        super().__init__()
        self.layers = layers

    def forward(self, x: Array, training: bool) -> Array:
        return np.array([layer(x[index], training) for index, layer in enumerate(self.layers)])

    def backward(self, grad_output: Array) -> Array:
        layers = enumerate(self.layers)
        return np.array([layer.backward(grad_output[index]) for index, layer in layers])
