"""The base class of simulations that follow a schedule, and can hide a fault in their run."""

from dataclasses import dataclass, replace

from engine.data.dataset import Dataset
from engine.simulations.common.base import Message, P
from engine.simulations.common.diagnostics import Probe
from engine.simulations.common.epoch_simulation import EpochSimulation
from engine.simulations.common.faults import OVERFIT_BATCH_SIZE, FaultCase, SettingsT
from engine.training.training_setup import UnsupportedExportError
from engine.utils.errors import DivergenceError

INITIAL_LOSS_METRIC = {"initial_loss": "The training loss before the first update."}


@dataclass(frozen=True)
class DebuggingViewData:
    fault_case: FaultCase
    class_count: int  # 0 in regression


class DebuggingSimulation(EpochSimulation[SettingsT, P]):
    """`initialize_state` also sets `fault_case`. No message names a cause while it is hidden."""

    fault_case: FaultCase

    @property
    def has_hidden_fault(self) -> bool:
        return self.fault_case.active_fault is not None

    def prepare_training_set(self, dataset: Dataset) -> Dataset:
        dataset = self.fault_case.alter_training_set(dataset)
        return dataset.select_rows(
            slice(OVERFIT_BATCH_SIZE if self.settings.overfit_batch else None)
        )

    def apply_live_settings(self, changed_names: set[str]) -> None:
        self.fault_case.alter_settings(self.settings).update_trainer(self.run.trainer)
        self._update_status()

    def check_stop_criteria(self) -> None:
        super().check_stop_criteria()
        if self._has_schedule_ended() and self.status == "running":
            self.status = "finished"
            self.run.record_scores()

    def uses_early_stopping(self) -> bool:
        return self.settings.early_stopping and not self.settings.overfit_batch

    def _has_schedule_ended(self) -> bool:
        settings = self.settings
        return self.run.trainer.step_count >= settings.total_steps and settings.has_final_step

    def _update_status(self) -> None:
        super()._update_status()
        if self._has_schedule_ended():
            self.status = "finished"

    def can_finish(self) -> bool:
        return super().can_finish() or self.settings.has_final_step

    def can_diagnose(self) -> bool:
        """Whether the automatic diagnosis may name a cause, on any page."""
        return not self.has_hidden_fault

    def get_probes(self) -> list[Probe]:
        return [replace(probe, is_diagnosed=self.can_diagnose()) for probe in super().get_probes()]

    def get_divergence_status(self, error: DivergenceError) -> Message:
        if self.has_hidden_fault:
            return Message("common.loss_too_large")
        return super().get_divergence_status(error)

    def get_initial_loss(self) -> float:
        return float(self.run.losses.get_curves().series["train"][0])

    def check_exportable(self) -> None:
        if self.has_hidden_fault:
            raise UnsupportedExportError("the script would reveal the hidden fault")
