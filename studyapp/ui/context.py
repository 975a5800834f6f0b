"""The context passed to every page: the course, the progress tracker and navigation signals."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer, Signal, SignalInstance
from PySide6.QtWidgets import QWidget

from studyapp.services.grading import GradingService
from studyapp.services.jobs import JobRunner
from studyapp.ui.widgets.exception_handler import report_error

if TYPE_CHECKING:
    from studyapp.course import Course
    from studyapp.progress import ProgressTracker
    from studyapp.progress.preferences import Preferences
    from studyapp.progress.quizzes import Quiz
    from studyapp.quiz.code_live import LiveCode
    from studyapp.quiz.preset import Preset
    from studyapp.services.run_library import RunLibrary

_JOB_POLL_INTERVAL_MS = 20


class SimulationPanelProtocol(Protocol):
    """The interface of the simulation panel that pages and questions use."""

    settings: Any
    view: Any

    @property
    def snapshot_shown(self) -> SignalInstance: ...

    @property
    def live_code_failed(self) -> SignalInstance: ...

    def load(
        self,
        preset: Preset,
        *,
        autoplay: bool,
        is_locked: bool,
        max_steps: int | None,
        live_code: LiveCode | None,
    ) -> None: ...

    def set_pinned_snapshot(self, snapshot: Any) -> None: ...


class Context(QObject):
    """Pages call methods that emit the `*_requested` signals, which `Navigator` handles.

    Navigating to another page stops the simulation and closes its panel.
    """

    progress_changed = Signal()
    progress_imported = Signal()
    course_changed = Signal()
    panel_opening = Signal()
    panel_closed = Signal()
    runs_changed = Signal()  # emitted on the writer thread of `run_library`

    lesson_requested = Signal(str, str)
    passage_requested = Signal(str, int, str)
    section_requested = Signal(str)
    page_requested = Signal(QWidget)
    page_invalidated = Signal(QWidget)  # a suspended page can no longer be resumed
    simulation_requested = Signal(object)
    quiz_requested = Signal(object)
    exam_requested = Signal()
    preset_loaded = Signal(object)
    # Shows a widget, with a title, in place of the closed simulation panel. Its owner takes it
    # back on `panel_opening` and `panel_closed`.
    side_widget_requested = Signal(QWidget, str)

    def __init__(self, course: Course, tracker: ProgressTracker, preferences: Preferences) -> None:
        super().__init__()
        self.course = course
        self.preferences = preferences
        self.active_preset: Preset | None = None
        self._run_library: RunLibrary | None = None
        self._job_timer = QTimer(self, interval=_JOB_POLL_INTERVAL_MS)
        self._job_timer.timeout.connect(self._poll_jobs)
        self.job_runner = JobRunner(self._job_timer.start)
        self.grading_service = GradingService(tracker, self.job_runner, self.progress_changed.emit)
        self.get_simulation_panel: Callable[[], SimulationPanelProtocol]  # set by the panel's owner
        # A lesson imports no simulation until this is true, since that would block input.
        self.is_panel_preloaded: Callable[[], bool] = lambda: True
        self.has_running_sweep = False  # set by `SweepController`

    @property
    def tracker(self) -> ProgressTracker:
        return self.grading_service.tracker

    @tracker.setter
    def tracker(self, tracker: ProgressTracker) -> None:
        self.grading_service.tracker = tracker

    @property
    def is_author_mode(self) -> bool:
        return not self.grading_service.is_recording

    @is_author_mode.setter
    def is_author_mode(self, is_enabled: bool) -> None:
        self.grading_service.is_recording = not is_enabled

    @property
    def run_library(self) -> RunLibrary:
        """The run history in the tracker's store, opened on first use."""
        from studyapp.services.run_library import RunLibrary

        store = self.tracker.store
        if self._run_library is None or self._run_library.progress_store is not store:
            self._run_library = RunLibrary(store, lambda: self.runs_changed.emit(), report_error)
        return self._run_library

    @property
    def simulation_panel(self) -> SimulationPanelProtocol:
        """The simulation panel beside the page, built on first use."""
        return self.get_simulation_panel()

    def open_lesson(self, lesson_id: str, heading: str | None = None) -> None:
        self.lesson_requested.emit(lesson_id, heading or "")

    def open_passage(self, lesson_id: str, block_index: int, passage: str = "") -> None:
        """Open a lesson at body block `block_index`, and highlight `passage` in that block."""
        self.passage_requested.emit(lesson_id, block_index, passage)

    def open_section(self, name: str) -> None:
        """Open section `name`: today, tests, lab, progress, glossary, formulas or settings."""
        self.section_requested.emit(name)

    def open_page(self, page: QWidget) -> None:
        """Show `page` as the current page. `Navigator` takes ownership and deletes it."""
        self.page_requested.emit(page)

    def open_simulation(self, name_or_preset: str | Preset) -> None:
        """Open a simulation full size on the Lab page: as it was left, or with a preset."""
        self.simulation_requested.emit(name_or_preset)

    def start_quiz(self, quiz: Quiz) -> None:
        self.quiz_requested.emit(quiz)

    def resume_exam(self) -> None:
        """Open the unfinished exam, or its result if its time limit has passed."""
        self.exam_requested.emit()

    def show_preset(
        self,
        preset: Preset,
        *,
        autoplay: bool = True,
        is_locked: bool = False,
        max_steps: int | None = None,
        live_code: LiveCode | None = None,
    ) -> None:
        """Load `preset` into the simulation panel, opening the panel if it is closed."""
        self.panel_opening.emit()
        self.simulation_panel.load(
            preset, autoplay=autoplay, is_locked=is_locked, max_steps=max_steps, live_code=live_code
        )
        self.active_preset = preset
        self.preset_loaded.emit(preset)

    def wait_for_grading(self) -> None:
        flag = QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents
        self.grading_service.wait_until_graded(lambda: QCoreApplication.processEvents(flag))

    def close_panel(self) -> None:
        self.active_preset = None
        self.panel_closed.emit()

    def _poll_jobs(self) -> None:
        if not self.job_runner.poll():
            self._job_timer.stop()
