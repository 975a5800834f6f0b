"""Training of a multilayer perceptron on MNIST or Fashion-MNIST, with its metrics and view data."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import ClassVar

import numpy as np

from engine.data import mnist
from engine.data.dataset import PIXEL_SCALE, BatchIterator, Dataset
from engine.data.distortions import Distortion
from engine.data.handwriting import rasterize_digit
from engine.data.image_datasets import IMAGE_DATASETS
from engine.nn.dense import Dense
from engine.nn.losses import LOSSES
from engine.nn.module import Module
from engine.simulations.common.base import Message, Ranking
from engine.simulations.common.debugging_simulation import (
    INITIAL_LOSS_METRIC,
    DebuggingSimulation,
    DebuggingViewData,
)
from engine.simulations.common.diagnostics import DIAGNOSTICS_PANE
from engine.simulations.common.faults import (
    CLASSIFICATION_FAULTS,
    OVERFIT_EPOCH_COUNT,
    select_fault_case,
)
from engine.simulations.common.history import Curves
from engine.simulations.common.lazy_scorer import LazyScorer
from engine.simulations.common.training_run import TrainingRun
from engine.simulations.mnist.loop import IncompleteTrainer, create_network
from engine.simulations.mnist.settings import MnistSettings
from engine.training.early_stopping import EarlyStopping
from engine.training.evaluation import EvaluationResult
from engine.training.training_setup import TrainingSetup
from engine.utils.arrays import Array, clip_to_finite, copy_readonly
from engine.utils.special import softmax

_LOSS = LOSSES["softmax_cross_entropy"]
_AUGMENTATION = Distortion(degrees=12, scale=0.1, shift=1.5)
_TRAIN_EVALUATION_SIZE = 2000
_MAX_DISPLAYED_UNITS = 64


class _RawPixels(Module):
    """Undoes the scaling of the pixels, so that they range from 0 to 255."""

    def forward(self, x: Array, training: bool) -> Array:
        return x / PIXEL_SCALE

    def backward(self, grad_output: Array) -> Array:
        return grad_output / PIXEL_SCALE


@dataclass(frozen=True)
class MnistEvaluation:
    """The weights and test predictions at the latest evaluation."""

    weights: Array  # (units, 28, 28): the first layer's weights
    confusion_matrix: Array  # [true class, predicted class]
    predictions: Array  # the predicted class of each test image
    test_set: Dataset


@dataclass(frozen=True)
class MnistViewData:
    losses: Curves
    accuracies: Curves
    batch_losses: Curves
    evaluation: MnistEvaluation
    drawing_image: Array  # the preprocessed drawing, (28, 28)
    drawing_probabilities: Array
    debugging: DebuggingViewData


class MnistSimulation(DebuggingSimulation[MnistSettings, MnistViewData]):
    title = "MNIST classifier"
    summary = "Train a network on handwritten digits or clothing, then test it on your drawing."
    settings_type = MnistSettings
    metrics: ClassVar = {
        "validation_accuracy": "Accuracy on the validation images, which are never trained on.",
        "validation_loss": "Cross-entropy on the validation images.",
        "test_accuracy": "The fraction of the test images classified correctly.",
        "loss": "Cross-entropy on the training images (the first 2,000 of them).",
        "epochs": "Passes over the training images so far.",
        "parameters": "The number of weights and biases.",
        "train_accuracy": "Accuracy on the first 2,000 training images.",
        "test_loss": "Cross-entropy on the test images.",
        "gap": "Training accuracy minus test accuracy.",
        "mistakes": "The number of misclassified test images.",
        "zero_weights": "The fraction of the weights that are exactly 0.",
        "stopped_early": "1 once early stopping has ended the run, else 0.",
        "weight_norm": "The Euclidean norm of all the weights, without the biases.",
        **INITIAL_LOSS_METRIC,
    }
    panes: ClassVar = {
        "accuracy": "Accuracy",
        "loss": "Loss",
        "weights": "Weights",
        "pad": "Draw",
        "confusion": "Confusion",
        "mistakes": "Misclassified",
        "loop": "Training loop",
        "schedule": "Learning rate",
        "debugging": "Debugging",
        **DIAGNOSTICS_PANE,
    }
    ranking = Ranking("validation_accuracy", "maximize")
    default_sweep_epochs = 1
    main_controls = ("dataset", "hidden", "optimizer", "learning_rate", "batch_size")
    steps_per_second = inf

    def initialize_state(self) -> None:
        self.fault_case = select_fault_case(self.settings, CLASSIFICATION_FAULTS, order_seed=0)
        settings = self.fault_case.alter_settings(self.settings)
        splits = IMAGE_DATASETS[settings.dataset].load_splits(settings.digits)
        training_set, self.test_set = (
            self.prepare_training_set(splits.train.select_rows(slice(settings.training_size))),
            splits.test,
        )
        evaluation_sets = {
            "validation": splits.validation,
            "train": training_set.select_rows(slice(_TRAIN_EVALUATION_SIZE)),
        }
        if settings.sort_by_class:
            training_set = training_set.select_rows(np.argsort(training_set.targets, kind="stable"))

        layers = self.fault_case.alter_layers(settings.build_layers(len(settings.digits)))
        if self.fault_case.active_fault == "unscaled_inputs":
            layers = [_RawPixels(), *layers]
        omitted_lines = settings.omitted_lines
        self.network = create_network(layers, (mnist.PIXEL_COUNT,), self.rng, omitted_lines)
        self.batches = BatchIterator(training_set, settings.batch_size, self.rng)
        self.batches.shuffle = "shuffle" not in omitted_lines
        trainer = settings.create_trainer(self.network, _LOSS, self.batches)
        if {"zero_grad", "backward", "step"} & set(omitted_lines):
            trainer = IncompleteTrainer(trainer, omitted_lines)
        intervals = self._choose_evaluation_intervals()
        self.run = TrainingRun(
            trainer, evaluation_sets, *intervals, initial_scores=self._initial_scores
        )
        self.early_stopping = EarlyStopping(self.network, settings.patience)
        self.has_stopped_early = False
        self._scorer = LazyScorer(self.run, {"test": self.test_set})
        self._evaluation_cache: tuple[EvaluationResult, MnistEvaluation] | None = None
        self.apply_live_settings({"drawing"})

    def _choose_evaluation_intervals(self) -> tuple[int, int]:
        """The fewest and the most steps between two points of the learning curves."""
        if not self.needs_curves:
            return sys.maxsize, sys.maxsize
        batch_size = self.batches.batch_size
        steps_per_epoch = len(self.batches.dataset) // batch_size
        return min(max(steps_per_epoch // 12, 10), 50), max(600, 20_000 // batch_size)

    def apply_live_settings(self, changed_names: set[str]) -> None:
        super().apply_live_settings(changed_names)
        augment = partial(_AUGMENTATION.apply, rng=self.rng)
        self.batches.augment = augment if self.settings.augmentation else None
        if "drawing" in changed_names:
            self.drawing_image = copy_readonly(rasterize_digit(self.settings.drawing))

    def get_epoch_limit(self) -> int:
        return OVERFIT_EPOCH_COUNT if self.settings.overfit_batch else self.settings.epochs

    def can_diagnose(self) -> bool:
        """The rules assume a complete loop."""
        return super().can_diagnose() and not self.settings.omitted_lines

    def can_show_diagnosis(self) -> bool:
        return not self._has_degenerate_batch_norm()

    def _has_degenerate_batch_norm(self) -> bool:
        settings = self.settings
        return settings.batch_norm and bool(settings.hidden) and settings.batch_size == 1

    def get_scored_sets(self) -> Mapping[str, Dataset]:
        return {**super().get_scored_sets(), "test": self.test_set}

    def get_metrics(self) -> dict[str, float]:
        metrics, test_score = self.get_interim_metrics(), self._scorer.get_score("test")
        metrics |= {
            "test_accuracy": test_score.accuracy,
            "test_loss": test_score.loss,
            "gap": metrics["train_accuracy"] - test_score.accuracy,
            "mistakes": round((1 - test_score.accuracy) * len(test_score.targets)),
        }
        return {name: metrics[name] for name in self.metrics}

    def get_interim_metrics(self) -> dict[str, float]:
        validation_score, train_score = self.run.scores["validation"], self.run.scores["train"]
        weights = self.network.flat_weights
        return {
            "validation_accuracy": validation_score.accuracy,
            "validation_loss": validation_score.loss,
            "loss": train_score.loss,
            "epochs": self.get_epoch_count(),
            "parameters": self.network.flat_parameters.size,
            "train_accuracy": train_score.accuracy,
            "zero_weights": int(np.count_nonzero(weights == 0)) / weights.size,
            "stopped_early": int(self.has_stopped_early),
            "weight_norm": float(np.linalg.norm(clip_to_finite(weights).astype(float))),
            "initial_loss": self.get_initial_loss(),
        }

    def get_training_setup(self) -> TrainingSetup:
        self.check_exportable()
        settings, validation_set = self.settings, self.run.evaluation_sets["validation"]
        remarks = {
            "The app's augmentation is omitted.": settings.augmentation,
            "The loop is complete, unlike the app's.": settings.omitted_lines,
        }
        return TrainingSetup(
            self.run.trainer,
            {"train": self.batches.dataset, "validation": validation_set, "test": self.test_set},
            settings.batch_size,
            self.get_epoch_limit() or max(round(self.batches.epoch_count), 5),
            settings.patience if self.uses_early_stopping() else None,
            tuple(remark for remark, is_relevant in remarks.items() if is_relevant),
        )

    def get_view_data(self) -> MnistViewData:
        test_score = self._scorer.get_score("test")
        if self._evaluation_cache is None or self._evaluation_cache[0] is not test_score:
            self._evaluation_cache = test_score, self._build_evaluation(test_score)
        return MnistViewData(
            self.run.losses.get_curves(),
            self.run.accuracies.get_curves(),
            self.run.batch_losses.get_curves(),
            self._evaluation_cache[1],
            self.drawing_image.reshape(mnist.IMAGE_SHAPE),
            copy_readonly(self._classify_drawing()),
            DebuggingViewData(self.fault_case, len(self.settings.digits)),
        )

    def _classify_drawing(self) -> Array:
        return softmax(clip_to_finite(self.network.forward(self.drawing_image[None])[0]))

    def _build_evaluation(self, test_score: EvaluationResult) -> MnistEvaluation:
        weights = self.network.find_modules(Dense)[0].weight.data[:_MAX_DISPLAYED_UNITS]
        class_count = len(self.settings.digits)
        cell_indices = test_score.targets * class_count + test_score.predictions
        confusion = np.bincount(cell_indices, minlength=class_count**2)
        return MnistEvaluation(
            copy_readonly(clip_to_finite(weights).reshape(-1, *mnist.IMAGE_SHAPE)),
            copy_readonly(confusion.reshape(class_count, class_count)),
            copy_readonly(test_score.predictions),
            self.test_set,
        )

    def get_pane_statuses(self, metrics: Mapping[str, float]) -> Mapping[str, Message]:
        image_count, pad_status = len(self.test_set), Message("mnist.empty_pad")
        if self.drawing_image.any():
            probabilities = self._classify_drawing()
            name = self.settings.class_names[int(probabilities.argmax())]
            pad_status = Message("mnist.prediction", name=name, probability=probabilities.max())
        return {
            "confusion": Message("mnist.confusion", image_count=image_count),
            "mistakes": Message("mnist.mistakes", image_count=image_count),
            "pad": pad_status,
        }

    def _get_loop_status(self) -> Message:
        """Describe the omission with the largest effect."""
        settings, omitted_lines = self.settings, self.settings.omitted_lines
        if "backward" in omitted_lines:
            return Message("mnist.no_backward")
        if "step" in omitted_lines:
            return Message("mnist.no_step")
        if "zero_grad" in omitted_lines:
            return Message("mnist.no_zero_grad")
        if "shuffle" in omitted_lines and settings.sort_by_class:
            return Message("mnist.sorted_batches")
        if omitted_lines == ("shuffle",):
            return Message("mnist.no_shuffle")
        if not (settings.hidden and (settings.dropout or settings.batch_norm)):
            return Message("mnist.equivalent_modes")
        return Message("mnist.no_eval" if "eval" in omitted_lines else "mnist.no_train")

    def get_status(self) -> Message:
        settings, accuracy = self.settings, self.run.scores["validation"].accuracy
        if self.step_count == 0:
            return Message("mnist.untrained")
        if self.has_stopped_early:
            return Message("mnist.stopped_early")
        if settings.overfit_batch:
            return Message("mnist.one_batch")
        if self.has_hidden_fault:
            return Message("mnist.accuracy")
        if settings.omitted_lines:
            return Message("mnist.incomplete_loop", explanation=self._get_loop_status())
        if self.step_count > 200 and accuracy < 1 / len(settings.digits) + 0.05:
            is_degenerate = self._has_degenerate_batch_norm()
            return Message("mnist.batch_of_one" if is_degenerate else "mnist.chance_level")
        gap = self.run.scores["train"].accuracy - accuracy
        return Message("mnist.overfitting" if gap > 0.05 else "mnist.accuracy")


SIMULATION = MnistSimulation
