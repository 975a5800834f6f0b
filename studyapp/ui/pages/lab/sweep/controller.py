"""Owns the window's sweeps and worker processes, so that both outlive the Sweep page."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from engine.simulations.common.settings import Settings
from studyapp.services.sweep.plan import SweepPlan
from studyapp.services.sweep.pool import WorkerPool
from studyapp.services.sweep.session import SweepRun, SweepSession
from studyapp.ui.context import Context

_POLL_INTERVAL_MS = 100
_IDLE_TIMEOUT_MS = 120_000
# More processes start with a sweep that needs them, since an idle one still takes memory.
_MAX_PRESTARTED_WORKER_COUNT = 4


class SweepController(QObject):
    """Keeps the latest sweep of each simulation, and adds finished runs to the history."""

    sweep_changed = Signal(str)  # the simulation's name

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.sessions: dict[str, SweepSession] = {}
        self.base_settings: tuple[str, Settings] | None = None  # of the form shown last
        self._context = context
        self._pool: WorkerPool | None = None
        self._poll_timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        self._poll_timer.timeout.connect(self._poll_sessions)
        self._idle_timer = QTimer(self, interval=_IDLE_TIMEOUT_MS, singleShot=True)
        self._idle_timer.timeout.connect(self._release_idle_workers)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.lastWindowClosed.connect(self.close)  # before the store closes

    def prestart_workers(self, simulation: str) -> WorkerPool:
        """Start worker processes ahead of a sweep. They exit after `_IDLE_TIMEOUT_MS` idle."""
        self._pool = self._pool or WorkerPool()
        self._pool.start_workers(_MAX_PRESTARTED_WORKER_COUNT, simulation)
        self._idle_timer.start()
        return self._pool

    def start_sweep(self, plan: SweepPlan) -> None:
        self.cancel_sweep(plan.simulation)
        self.sessions[plan.simulation] = SweepSession(plan, self.prestart_workers(plan.simulation))
        self._context.has_running_sweep = True
        self._poll_timer.start()
        self.sweep_changed.emit(plan.simulation)

    def cancel_sweep(self, simulation: str) -> None:
        if (session := self.sessions.get(simulation)) and session.is_running:
            self._publish_runs(simulation, session.cancel())

    def close(self) -> None:
        """Cancel every sweep, keeping its finished runs, and end the worker processes."""
        for simulation in self.sessions:
            self.cancel_sweep(simulation)
        self._release_idle_workers()

    def _poll_sessions(self) -> None:
        for simulation, session in self.sessions.items():
            if runs := session.poll_updates():
                self._publish_runs(simulation, runs)
        if not self._has_running_sweep():
            self._context.has_running_sweep = False
            self._poll_timer.stop()
            self._idle_timer.start()

    def _publish_runs(self, simulation: str, runs: list[SweepRun]) -> None:
        if records := [run.record for run in runs if run.has_ended and not run.error]:
            self._context.run_library.add_runs(records)
        self.sweep_changed.emit(simulation)

    def _has_running_sweep(self) -> bool:
        return any(session.is_running for session in self.sessions.values())

    def _release_idle_workers(self) -> None:
        if self._pool and not self._has_running_sweep():
            self._pool.close(wait=False)
            self._pool = None


def get_sweep_controller(context: Context) -> SweepController:
    return context.findChild(SweepController) or SweepController(context)
