"""Training of a multilayer perceptron on a table, beside two baselines."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import ClassVar

from engine.data.dataset import BatchIterator, Dataset
from engine.nn.losses import LOSSES
from engine.nn.network import Network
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
    REGRESSION_FAULTS,
    select_fault_case,
)
from engine.simulations.common.history import Curves
from engine.simulations.common.training_run import TrainingRun
from engine.simulations.tabular.baselines import score_baselines
from engine.simulations.tabular.problem import ProblemSummary, build_problem
from engine.simulations.tabular.results import (
    CLASSIFICATION_METRICS,
    REGRESSION_METRICS,
    TabularResults,
    compute_results,
)
from engine.simulations.tabular.settings import TabularSettings
from engine.training.early_stopping import EarlyStopping
from engine.training.training_setup import TrainingSetup

_TRAIN_EVALUATION_SIZE = 5000
_MAX_NAMED_COLUMNS = 5


@dataclass(frozen=True)
class TabularViewData:
    summary: ProblemSummary
    results: TabularResults
    losses: Curves
    debugging: DebuggingViewData


def _leak_target(split: str, dataset: Dataset) -> Dataset:
    """Overwrite the first input with the target. The test rows, like new data, lack that value."""
    inputs = dataset.inputs.copy()
    inputs[:, :1] = 0 if split == "test" else dataset.targets
    return replace(dataset, inputs=inputs)


class TabularSimulation(DebuggingSimulation[TabularSettings, TabularViewData]):
    title = "Tabular data"
    summary = "Train a network on any CSV table, and see whether it beats a linear model."
    settings_type = TabularSettings
    metrics: ClassVar = {
        "validation_loss": "Cross-entropy, or the MSE of the standardized target, on validation.",
        "loss": f"The same loss on the training rows (up to {_TRAIN_EVALUATION_SIZE:,} of them).",
        "test_loss": "The same loss on the test rows.",
        **CLASSIFICATION_METRICS,
        **REGRESSION_METRICS,
        "row_count": "The number of rows in the three splits.",
        "skipped_row_count": "The rows left out: with no target, malformed, or totals.",
        "class_count": "The number of classes; 0 in regression.",
        "feature_count": "The number of columns used as features.",
        "input_count": "The number of network inputs that the features encode to.",
        "epochs": "Passes over the training rows so far.",
        "parameters": "The number of weights and biases.",
        "stopped_early": "1 once early stopping has ended the run, else 0.",
        **INITIAL_LOSS_METRIC,
    }
    conditional_metrics = frozenset({*CLASSIFICATION_METRICS, *REGRESSION_METRICS})
    ranking = Ranking("validation_loss", "minimize")
    panes: ClassVar = {
        "predictions": "Validation predictions",
        "baselines": "Baselines",
        "loss": "Loss",
        "errors": "Errors",
        "columns": "Columns",
        "debugging": "Debugging",
        **DIAGNOSTICS_PANE,
    }
    main_controls = ("hidden", "learning_rate", "standardize")
    steps_per_second = inf

    def initialize_state(self) -> None:
        options = self.settings.get_problem_options()
        self.baselines = score_baselines(options)
        self.problem = build_problem(options)
        summary, splits = self.problem.summary, self.problem.splits
        candidates = CLASSIFICATION_FAULTS if summary.classes else REGRESSION_FAULTS
        self.fault_case = select_fault_case(self.settings, candidates, order_seed=1)
        settings = self.fault_case.alter_settings(self.settings)
        if self.fault_case.active_fault == "unscaled_inputs":
            splits = build_problem(replace(options, standardize=False)).splits
        elif self.fault_case.active_fault == "leaked_target":
            splits = {name: _leak_target(name, dataset) for name, dataset in splits.items()}
        self.splits = splits = {**splits, "train": self.prepare_training_set(splits["train"])}
        layers = self.fault_case.alter_layers(settings.build_layers(len(summary.classes) or 1))
        self.network = Network(layers, (summary.input_count,), self.rng)
        self.batches = BatchIterator(splits["train"], settings.batch_size, self.rng)
        loss = LOSSES["softmax_cross_entropy" if summary.classes else "mse"]
        trainer = settings.create_trainer(self.network, loss, self.batches)
        train_sample = splits["train"].select_rows(slice(_TRAIN_EVALUATION_SIZE))
        self.run = TrainingRun(
            trainer,
            {**splits, "train": train_sample},
            min_interval=2,
            max_interval=max(5, len(splits["validation"]) // 10),
            is_classifier=bool(summary.classes),
            initial_scores=self._initial_scores,
        )
        self.early_stopping = EarlyStopping(self.network, settings.patience)
        self.has_stopped_early = False
        self._results_cache: tuple[object, TabularResults] | None = None

    def get_epoch_limit(self) -> int:
        return OVERFIT_EPOCH_COUNT if self.settings.overfit_batch else self.settings.epochs

    def _get_results(self) -> TabularResults:
        scores = self.run.scores
        if self._results_cache is None or self._results_cache[0] is not scores:
            self._results_cache = scores, compute_results(self.problem, scores, self.baselines)
        return self._results_cache[1]

    def get_metrics(self) -> dict[str, float]:
        summary, scores = self.problem.summary, self.run.scores
        return {
            "validation_loss": scores["validation"].loss,
            "loss": scores["train"].loss,
            "test_loss": scores["test"].loss,
            **self._get_results().metrics,
            "row_count": summary.row_count,
            "skipped_row_count": summary.skipped_row_count,
            "class_count": len(summary.classes),
            "feature_count": sum(column.encoder is not None for column in summary.columns),
            "input_count": summary.input_count,
            "epochs": self.batches.epoch_count,
            "parameters": self.network.flat_parameters.size,
            "stopped_early": int(self.has_stopped_early),
            "initial_loss": self.get_initial_loss(),
        }

    def get_training_setup(self) -> TrainingSetup:
        self.check_exportable()
        settings = self.settings
        return TrainingSetup(
            self.run.trainer,
            self.splits,
            settings.batch_size,
            self.get_epoch_limit() or max(round(self.batches.epoch_count), 20),
            settings.patience if self.uses_early_stopping() else None,
            ("The data is preprocessed, with statistics from the training split.",),
        )

    def get_view_data(self) -> TabularViewData:
        losses = self.run.losses.get_curves()
        summary = self.problem.summary
        debugging = DebuggingViewData(self.fault_case, len(summary.classes))
        return TabularViewData(summary, self._get_results(), losses, debugging)

    def get_pane_statuses(self, metrics: Mapping[str, float]) -> Mapping[str, Message]:
        summary = self.problem.summary
        dropped_names = [
            f"“{column.name}”"
            for column in summary.columns
            if column.unused_reason not in (None, "target", "excluded")
        ]
        if len(dropped_names) > _MAX_NAMED_COLUMNS:
            dropped_names[_MAX_NAMED_COLUMNS:] = ["…"]
        message = Message(
            "tabular.columns",
            dropped_names=dropped_names,
            first_row_error="".join(summary.row_errors[:1]),
            unvalidated_class_count=summary.unvalidated_class_count,
            warnings=summary.warnings,
        )
        return {"columns": message}

    def get_status(self) -> Message:
        summary, settings, metrics = (
            self.problem.summary,
            self.settings,
            self._get_results().metrics,
        )
        target = summary.target_name
        if summary.classes:
            scores = Message("tabular.accuracy", target=target)
            beats_linear = metrics["validation_accuracy"] > metrics["linear_validation_accuracy"]
        else:
            scores = Message("tabular.rmse", target=target)
            beats_linear = metrics["validation_rmse"] < metrics["linear_validation_rmse"]
        if self.step_count == 0:
            return Message("tabular.untrained", scores=scores)
        if settings.overfit_batch:
            return Message("tabular.one_batch")
        if settings.fault_case:
            return scores
        if not settings.standardize and not beats_linear:
            return Message("tabular.unscaled", scores=scores)
        if not (settings.data or settings.target or settings.exclude):
            return Message("tabular.penguins", scores=scores)
        if self.status == "finished" and not beats_linear:
            return Message("tabular.linear_suffices", scores=scores)
        return scores


SIMULATION = TabularSimulation
