"""Loss functions and their gradients.

`outputs` is (..., output_size) and comes from a linear layer. The classification losses take
logits and apply sigmoid or softmax themselves, which keeps them numerically stable.
"""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import prod
from typing import Literal

import numpy as np

from engine.utils.arrays import Array, Shape, sum_rows
from engine.utils.special import sigmoid, softmax

LossName = Literal["mse", "mae", "binary_cross_entropy", "softmax_cross_entropy"]


class Loss(ABC):
    @abstractmethod
    def compute_elementwise(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        """The unreduced losses, shaped like `targets`, and their gradient, like `outputs`.

        The `outputs` of a `NetworkStack` add their leading axis to both.
        """

    def predict(self, outputs: Array) -> Array:
        """Map `outputs` to the prediction ŷ, of the same shape."""
        return outputs

    def compute_loss(self, outputs: Array, targets: Array) -> float:
        return self.compute_loss_and_grad(outputs, targets)[0]

    def compute_loss_and_grad(self, outputs: Array, targets: Array) -> tuple[float, Array]:
        """The mean loss C, and ∂C/∂outputs."""
        losses, grad = self.compute_elementwise(outputs, targets)
        grad *= 1 / losses.size
        return float(np.add.reduce(losses, axis=None)) / losses.size, grad

    def compute_stacked_loss_and_grad(
        self, outputs: Array, targets: Array
    ) -> tuple[list[float], Array]:
        """The mean loss of each network of a `NetworkStack`, and ∂C/∂outputs."""
        losses, grad = self.compute_elementwise(outputs, targets)
        grad *= 1 / targets.size
        totals = np.add.reduce(losses.reshape(len(outputs), -1), axis=1).tolist()
        return [total / targets.size for total in totals], grad


class MeanSquaredError(Loss):
    """(ŷ - y)². `targets` has the shape of `outputs`."""

    def compute_elementwise(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        residual = outputs - targets
        return residual * residual, residual + residual


class MeanAbsoluteError(Loss):
    """|ŷ - y|. `targets` has the shape of `outputs`."""

    def compute_elementwise(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        residual = outputs - targets
        return np.abs(residual), np.sign(residual)


class BinaryCrossEntropy(Loss):
    """-[y log ŷ + (1 - y) log(1 - ŷ)] with ŷ = σ(z). `targets` is 0 or 1 for each output."""

    def compute_elementwise(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        return np.logaddexp(0, outputs) - outputs * targets, sigmoid(outputs) - targets

    def predict(self, outputs: Array) -> Array:
        return sigmoid(outputs)


@lru_cache(maxsize=32)
def _get_flat_offsets(shape: Shape) -> tuple[Array, Array]:
    """For (..., rows, columns): each row's offset in a matrix, and the first rows' flat indices."""
    indices = np.arange(prod(shape)).reshape(shape)
    return np.arange(shape[-2]) * shape[-1], indices[..., 0, :].copy()


class SoftmaxCrossEntropy(Loss):
    """-log ŷ of the true class, with ŷ = softmax(z). `targets` holds class indices, (...,)."""

    def compute_elementwise(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        # (class_count, rows): NumPy reduces across long rows far faster than along short ones.
        stack_shape = outputs.shape[: -targets.ndim - 1]
        z = outputs.reshape(*stack_shape, targets.size, -1).mT.copy()
        z -= np.maximum.reduce(z, -2, keepdims=True)
        grad = np.exp(z)
        total = sum_rows(grad)
        grad /= total[..., None, :]
        class_offsets, first_class_indices = _get_flat_offsets(z.shape)
        target_indices = first_class_indices + class_offsets.take(targets.ravel())
        grad.ravel()[target_indices] -= 1  # ŷ - y, with y one-hot
        losses = np.log(total) - z.take(target_indices)
        return losses.reshape(outputs.shape[:-1]), grad.mT.reshape(outputs.shape)

    def predict(self, outputs: Array) -> Array:
        return softmax(outputs)


LOSSES: dict[LossName, Loss] = {
    "mse": MeanSquaredError(),
    "mae": MeanAbsoluteError(),
    "binary_cross_entropy": BinaryCrossEntropy(),
    "softmax_cross_entropy": SoftmaxCrossEntropy(),
}
