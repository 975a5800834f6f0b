"""In-memory datasets and mini-batch iteration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.utils.arrays import FLOAT, Array

Batch = tuple[Array, Array]

PIXEL_SCALE = 1 / 255  # maps uint8 to [0, 1]


@dataclass(frozen=True)
class Dataset:
    """One example per row. Images are stored as uint8, a quarter of the size of float32."""

    inputs: Array
    targets: Array

    def __len__(self) -> int:
        return len(self.targets)

    def select_rows(self, indices: Array | slice) -> Self:
        return replace(self, inputs=self.inputs[indices], targets=self.targets[indices])

    def get_batch(self, indices: Array | slice) -> Batch:
        """Return (inputs, targets) at `indices`, converting uint8 inputs to floats in [0, 1]."""
        if isinstance(indices, slice):
            inputs, targets = self.inputs[indices], self.targets[indices]
        else:
            inputs, targets = self.inputs.take(indices, 0), self.targets.take(indices, 0)
        if inputs.dtype == np.uint8:
            inputs = inputs.astype(FLOAT)
            inputs *= PIXEL_SCALE
        return inputs, targets


class BatchIterator:
    """An infinite iterator of mini-batches that reshuffles the dataset every epoch.

    `batch_size`, `augment` and `shuffle` may be changed at any time. An epoch's last batch can be
    smaller.
    """

    def __init__(self, dataset: Dataset, batch_size: int, rng: np.random.Generator) -> None:
        self.dataset = dataset
        self.batch_size = batch_size
        self.augment: Callable[[Array], Array] | None = None
        self.shuffle = True
        self.example_count = 0
        self._rng = rng
        self._remaining_indices: Array = np.empty(0, np.intp)

    @property
    def epoch_count(self) -> float:
        return self.example_count / len(self.dataset)

    @property
    def is_epoch_end(self) -> bool:
        """Whether the last batch returned completed an epoch."""
        return self.example_count > 0 and not len(self._remaining_indices)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Batch:
        if not len(self._remaining_indices):
            count = len(self.dataset)
            self._remaining_indices = (
                self._rng.permutation(count) if self.shuffle else np.arange(count)
            )
        indices = self._remaining_indices[: self.batch_size]
        self._remaining_indices = self._remaining_indices[self.batch_size :]
        self.example_count += len(indices)
        inputs, targets = self.dataset.get_batch(indices)
        return self.augment(inputs) if self.augment else inputs, targets

    def skip_batch(self, leader: "BatchIterator") -> None:
        """Advance without fetching, past the batch that an identical `leader` has just returned."""
        if self.augment or not len(self._remaining_indices):  # it has drawn random numbers
            self._rng.bit_generator.state = leader._rng.bit_generator.state
        self._remaining_indices = leader._remaining_indices
        self.example_count = leader.example_count
