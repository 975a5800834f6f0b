"""The base class of simulations that train one network until an epoch limit or early stopping."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import TypeVar

from engine.data.dataset import BatchIterator, Dataset
from engine.nn.network import Network
from engine.simulations.common.base import P, Simulation
from engine.simulations.common.diagnostics import Probe
from engine.simulations.common.training_run import Scores, TrainingRun
from engine.simulations.common.training_settings import NetworkSettings
from engine.training.early_stopping import EarlyStopping
from engine.training.evaluation import evaluate_network

NetworkSettingsT = TypeVar("NetworkSettingsT", bound=NetworkSettings)


class EpochSimulation(Simulation[NetworkSettingsT, P]):
    """`initialize_state` sets these attributes. `run` must have a "validation" set."""

    network: Network
    batches: BatchIterator
    run: TrainingRun
    early_stopping: EarlyStopping
    has_stopped_early: bool

    def __init__(
        self,
        settings: NetworkSettingsT,
        needs_curves: bool = True,
        initial_scores: Scores | None = None,
    ) -> None:
        """`initial_scores` are those of another run that starts from the same network."""
        self._initial_scores = initial_scores
        super().__init__(settings, needs_curves)
        self._initial_scores = None  # a reset may change the network

    def get_scored_sets(self) -> Mapping[str, Dataset]:
        """Every data set that the metrics need, including those without a learning curve."""
        return self.run.evaluation_sets

    @abstractmethod
    def get_epoch_limit(self) -> int:
        """The number of epochs after which the run ends, or 0 for no limit."""

    def uses_early_stopping(self) -> bool:
        return self.settings.early_stopping

    def step(self) -> None:
        self.run.step()
        self.check_stop_criteria()

    def check_stop_criteria(self) -> None:
        """Called after each update."""
        if not self.batches.is_epoch_end:
            return
        if self.uses_early_stopping():
            validation_set = self.run.evaluation_sets["validation"]
            loss = evaluate_network(self.network, self.run.trainer.loss, validation_set).loss
            self.has_stopped_early = self.early_stopping.should_stop(loss)
        self._update_status()
        if self.status == "finished":
            self.run.record_scores()

    def can_finish(self) -> bool:
        return self.uses_early_stopping() or self.get_epoch_limit() > 0

    def has_passed_stop_criterion(self, name: str) -> bool:
        return 0 < self.get_epoch_limit() < self.batches.epoch_count

    def _update_status(self) -> None:
        is_at_epoch_limit = 0 < self.get_epoch_limit() <= self.batches.epoch_count
        self.status = "finished" if self.has_stopped_early or is_at_epoch_limit else "running"

    def evaluate_model(self) -> None:
        self.run.evaluate_model()

    def get_epoch_count(self) -> float:
        return self.batches.epoch_count

    def get_probes(self) -> list[Probe]:
        return [Probe(self.run.trainer, self.batches.dataset)]
