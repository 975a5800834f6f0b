"""Executes one group of a sweep's runs, in a worker process."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic, process_time
from typing import Any

from engine.data import imported_files
from engine.simulations import get_simulation_class
from engine.simulations.common.base import AnySimulation
from engine.simulations.common.lockstep import LockstepGroup
from studyapp.progress.run_records import RunRecord
from studyapp.quiz.authoring import InvalidQuestionError
from studyapp.quiz.preset import apply_setting_changes
from studyapp.services.run_recording import create_run_record
from studyapp.services.sweep.plan import LengthUnit

_MIN_UPDATE_INTERVAL_SECONDS = 0.3
_MAX_UPDATE_TIME_FRACTION = 0.02
_STEPS_PER_CHUNK = 16  # between reads of the clock


@dataclass(frozen=True)
class RunRequest:
    """Runs that a `LockstepGroup` can train together."""

    sweep_id: str
    simulation: str
    settings_by_uid: Mapping[str, Mapping[str, Any]]  # changes to the defaults, as in `sim --set`
    length: int
    unit: LengthUnit
    files: Mapping[str, bytes] = field(default_factory=dict)  # that the worker does not have yet


@dataclass(frozen=True)
class RunUpdate:
    """The partial or final `record` of a run, or the `error` that ended it."""

    uid: str
    record: RunRecord | None = None
    error: str = ""
    progress: float = 1.0  # the fraction done
    is_final: bool = True


UpdateCallback = Callable[[list[RunUpdate]], object]


def execute_request(request: RunRequest, send_updates: UpdateCallback) -> None:
    """Call `send_updates` with partial results, and one final one for each run, whatever fails."""
    execution = _GroupExecution(request, send_updates)
    try:
        execution.train_simulations()
    except Exception as error:
        send_updates([_create_error_update(uid, error) for uid in execution.pending_uids])


def _create_error_update(uid: str, error: Exception) -> RunUpdate:
    is_expected = isinstance(error, InvalidQuestionError)
    return RunUpdate(uid, error=str(error) if is_expected else f"{type(error).__name__}: {error}")


class _GroupExecution:
    def __init__(self, request: RunRequest, send_updates: UpdateCallback) -> None:
        self._request, self._send_updates = request, send_updates
        self.pending_uids = list(request.settings_by_uid)  # without a final update
        self._simulations: dict[str, AnySimulation] = {}  # of the pending runs

    def train_simulations(self) -> None:
        group = self._create_group()
        step_count, step_limit = 0, self._request.length
        if self._request.unit == "epochs" and step_limit:
            group.advance(step_count := 1)
            step_limit *= self._measure_steps_per_epoch()
        next_update_time = monotonic() + _MIN_UPDATE_INTERVAL_SECONDS
        while self._simulations and step_count < step_limit:
            if monotonic() >= next_update_time:
                start_time = process_time()
                self._send_partial_results(step_count / step_limit)
                interval = (process_time() - start_time) / _MAX_UPDATE_TIME_FRACTION
                next_update_time = monotonic() + max(interval, _MIN_UPDATE_INTERVAL_SECONDS)
            chunk_size = min(_STEPS_PER_CHUNK, step_limit - step_count)
            group.advance(chunk_size)
            step_count += chunk_size
            simulations = self._simulations.items()
            self._send_results([uid for uid, run in simulations if run.status != "running"])
        group.evaluate_models()
        self._send_results(list(self._simulations))

    def _create_group(self) -> LockstepGroup:
        for content in self._request.files.values():
            imported_files.add_file(content)
        simulation_class = get_simulation_class(self._request.simulation)
        group, defaults = LockstepGroup(simulation_class), simulation_class.settings_type()
        for uid, changes in self._request.settings_by_uid.items():
            try:
                settings = apply_setting_changes(defaults, changes, "")
                self._simulations[uid] = group.create_simulation(settings)
            except InvalidQuestionError as error:
                self._send_updates([_create_error_update(uid, error)])
                self.pending_uids.remove(uid)
        return group

    def _measure_steps_per_epoch(self) -> int:
        """Derive the steps per epoch from the epoch count after the first step."""
        for simulation in self._simulations.values():
            if simulation.status == "running":
                return math.ceil(round(1 / simulation.get_epoch_count(), 6))
        return 1

    def _create_record(self, uid: str, evaluate: bool) -> RunRecord:
        simulation, sweep_id = self._simulations[uid], self._request.sweep_id
        return create_run_record(simulation, uid=uid, sweep_id=sweep_id, evaluate=evaluate)

    def _send_partial_results(self, progress: float) -> None:
        records = [self._create_record(uid, evaluate=False) for uid in self._simulations]
        self._send_updates(
            [RunUpdate(r.uid, r, progress=progress, is_final=False) for r in records]
        )

    def _send_results(self, uids: list[str]) -> None:
        if uids:
            self._send_updates([RunUpdate(uid, self._create_record(uid, True)) for uid in uids])
        for uid in uids:
            del self._simulations[uid]
            self.pending_uids.remove(uid)
