"""Evaluating a network on a whole dataset in inference mode."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.data.dataset import Dataset
from engine.nn.losses import Loss
from engine.nn.network import Network
from engine.nn.network_stack import NetworkStack
from engine.utils.arrays import Array, clip_to_finite

# Small enough for a batch to fit in the CPU cache, and divisible into efficient blocks of rows.
_BATCH_SIZE = 240


@dataclass(frozen=True)
class EvaluationResult:
    loss: float
    outputs: Array
    targets: Array

    @cached_property
    def predictions(self) -> Array:
        """The predicted class indices or binary labels, shaped like `targets`."""
        return self.outputs.argmax(axis=1) if self.targets.ndim == 1 else self.outputs >= 0

    @cached_property
    def accuracy(self) -> float:
        """The fraction of correct predictions, for a classifier whose outputs are logits."""
        return float(np.mean(self.predictions == self.targets))


def evaluate_network(network: Network, loss: Loss, dataset: Dataset) -> EvaluationResult:
    return _score_outputs(_compute_outputs(network, dataset, batch_axis=0), loss, dataset)


def evaluate_stack(stack: NetworkStack, loss: Loss, dataset: Dataset) -> list[EvaluationResult]:
    stacked_outputs = _compute_outputs(stack, dataset, batch_axis=1)
    return [_score_outputs(outputs, loss, dataset) for outputs in stacked_outputs]


def _compute_outputs(network: Network, dataset: Dataset, batch_axis: int) -> Array:
    batch_outputs = [
        network.forward(dataset.get_batch(slice(start, start + _BATCH_SIZE))[0])
        for start in range(0, len(dataset), _BATCH_SIZE)
    ]
    return clip_to_finite(np.concatenate(batch_outputs, batch_axis))


def _score_outputs(outputs: Array, loss: Loss, dataset: Dataset) -> EvaluationResult:
    return EvaluationResult(loss.compute_loss(outputs, dataset.targets), outputs, dataset.targets)
