"""The state of one sweep, which the caller updates by polling."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any
from uuid import uuid4

from studyapp.progress.run_records import RunRecord
from studyapp.services.sweep.execution import RunRequest, RunUpdate
from studyapp.services.sweep.grouping import group_runs
from studyapp.services.sweep.plan import SweepPlan
from studyapp.services.sweep.pool import RunTask, WorkerPool

_NO_RESULTS: Mapping[str, Any] = {"metrics": {}, "curves": {}, "step_count": 0}


@dataclass
class SweepRun:
    changes: Mapping[str, Any]  # the varied settings and the seed
    record: RunRecord  # without metrics or curves while queued, and after an `error`
    progress: float = 0.0
    has_ended: bool = False
    error: str = ""


class SweepSession:
    """Submits every run of `plan` to `pool`."""

    def __init__(self, plan: SweepPlan, pool: WorkerPool) -> None:
        self.plan = plan
        self.uid = uuid4().hex
        self.ended_count = 0
        self._cancel_event = Event()
        self._updates: SimpleQueue[list[RunUpdate]] = SimpleQueue()
        self._runs: dict[str, SweepRun] = {}
        template = RunRecord(
            uid=self.uid,
            simulation=plan.simulation,
            settings=plan.base_settings.model_dump(mode="json"),
            created=datetime.now().astimezone(),
            sweep_id=self.uid,
        )
        run_changes = plan.create_run_changes()
        uids = [uuid4().hex for _ in run_changes]
        for uid, changes in zip(uids, run_changes, strict=True):
            record = template.model_copy(
                update={"uid": uid, "settings": template.settings | changes}
            )
            self._runs[uid] = SweepRun(changes, record)
        for indices in group_runs(plan.simulation_class, run_changes, pool.max_worker_count):
            settings = {uids[index]: {**plan.settings, **run_changes[index]} for index in indices}
            request = RunRequest(self.uid, plan.simulation, settings, plan.length, plan.unit)
            pool.submit_task(RunTask(request, self._updates.put, self._cancel_event))
        self.run_count = len(self._runs)
        pool.start_workers(self.run_count, plan.simulation)

    @property
    def runs(self) -> list[SweepRun]:
        """The runs in plan order. After `cancel`, only those that had ended."""
        return list(self._runs.values())

    @property
    def is_cancelled(self) -> bool:
        return self._cancel_event.is_set()

    @property
    def is_running(self) -> bool:
        return self.ended_count < len(self._runs)

    @property
    def progress(self) -> float:
        return sum(run.progress for run in self._runs.values()) / self.run_count

    def poll_updates(self, timeout_seconds: float = 0) -> list[SweepRun]:
        """Apply the received updates, and return the runs that changed."""
        changed_runs: dict[str, SweepRun] = {}
        with suppress(Empty):
            while self.is_running:
                for update in self._updates.get(timeout=0 if changed_runs else timeout_seconds):
                    run = changed_runs[update.uid] = self._runs[update.uid]
                    run.record = update.record or run.record.model_copy(update=_NO_RESULTS)
                    run.progress, run.has_ended = update.progress, update.is_final
                    run.error = update.error
                    self.ended_count += update.is_final
        return list(changed_runs.values())

    def cancel(self) -> list[SweepRun]:
        """Stop and discard the unfinished runs. Return those that ended since the last poll."""
        ended_runs = [run for run in self.poll_updates() if run.has_ended]
        if self.is_running:
            self._cancel_event.set()
            self._runs = {uid: run for uid, run in self._runs.items() if run.has_ended}
        return ended_runs
