"""A trainer with its evaluation scores and learning curves."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from engine.data.dataset import Dataset
from engine.simulations.common.history import History
from engine.training.evaluation import EvaluationResult, evaluate_network
from engine.training.trainer import Trainer

Scores = Mapping[str, EvaluationResult]  # by the name of the evaluation set


class TrainingRun:
    """Trains a network, and periodically evaluates it on each of `evaluation_sets`.

    An evaluation costs as much as many steps, so the interval grows from `min_interval` steps,
    while the curves change quickly, to `max_interval`. Each evaluation replaces `scores`, so
    derived values can be cached by its identity. A caller that has already evaluated the current
    parameters passes its `Scores`, which may include further data sets.
    """

    def __init__(
        self,
        trainer: Trainer,
        evaluation_sets: Mapping[str, Dataset],
        min_interval: int = 10,
        max_interval: int = 500,
        is_classifier: bool = True,
        initial_scores: Scores | None = None,
    ) -> None:
        self.trainer = trainer
        self.network = trainer.network
        self.evaluation_sets = evaluation_sets
        self.losses = History(*evaluation_sets, quantity="loss")
        self.accuracies = History(*evaluation_sets, quantity="accuracy")
        self.batch_losses = History("batch", quantity="loss")
        self.scores: Scores = {}
        self._min_interval, self._max_interval = min_interval, max_interval
        self._is_classifier = is_classifier
        self._is_evaluated = False
        self.record_scores(initial_scores)

    def step(self) -> None:
        self._is_evaluated = False
        self.batch_losses.add_point(self.trainer.step_count, self.trainer.step())
        if self.is_evaluation_due():
            self.record_scores()

    def apply_gradient(self, loss: float) -> None:
        """Train on a batch whose `loss` and gradient a `NetworkStack` has computed."""
        self._is_evaluated = False
        self.trainer.check_divergence(loss)
        self.batch_losses.add_point(self.trainer.step_count, loss)
        self.trainer.apply_gradient()

    def is_evaluation_due(self) -> bool:
        return self.trainer.step_count >= self._next_evaluation_step

    def evaluate_model(self, scores: Scores | None = None) -> None:
        """Update `scores` and the provisional curve points for the current parameters."""
        if not self._is_evaluated:
            self._set_scores(scores, History.set_provisional_point)

    def record_scores(self, scores: Scores | None = None) -> None:
        """Evaluate the network, add the scores to the curves and schedule the next evaluation."""
        self._set_scores(scores, History.add_point)
        step_count = self.trainer.step_count
        interval = min(max(step_count // 2, self._min_interval), self._max_interval)
        self._next_evaluation_step = step_count + interval

    def _evaluate_dataset(self, dataset: Dataset) -> EvaluationResult:
        return evaluate_network(self.network, self.trainer.loss, dataset)

    def _set_scores(self, scores: Scores | None, add_point: Callable[..., None]) -> None:
        self.scores = scores or {
            name: self._evaluate_dataset(dataset) for name, dataset in self.evaluation_sets.items()
        }
        self._is_evaluated = True
        step_count = self.trainer.step_count
        results = [self.scores[name] for name in self.evaluation_sets]
        add_point(self.losses, step_count, *(result.loss for result in results))
        if self._is_classifier:
            add_point(self.accuracies, step_count, *(result.accuracy for result in results))


class BatchAccuracyRun(TrainingRun):
    """Also records the accuracy on each training batch, which needs no extra forward pass."""

    @cached_property
    def batch_accuracies(self) -> History:
        return History("batch", quantity="accuracy")

    def step(self) -> None:
        super().step()
        outputs, targets = self.trainer.last_batch
        correct_count = np.count_nonzero(outputs.argmax(axis=1) == targets)
        self.batch_accuracies.add_point(self.trainer.step_count, correct_count / len(targets))
