"""Preloads modules and formulas after the first page has been painted."""

import builtins
import gc
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Thread, current_thread
from threading import enumerate as list_threads
from time import perf_counter, sleep
from types import ModuleType
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from engine import simulations
from studyapp.course import Course
from studyapp.ui.widgets.background_timer import BackgroundTimer

_START_DELAY_MS = 30
_STEP_INTERVAL_MS = 10
# A thread is suspended while the time since the last step is in this range, in seconds. The upper
# bound ends the suspension if the GUI thread is waiting for a module that the thread is importing.
_MIN_BUSY_SECONDS, _MAX_BUSY_SECONDS = 0.015, 0.15
_SUSPENSION_POLL_SECONDS = 0.005
_THREAD_NAME = "preloader"
_MAX_LESSONS = 50
# Too slow to import between two frames. None creates a Qt object on import.
_TYPESETTER_MODULE = "studyapp.course.latex.mathjax"  # it compiles without holding the GIL
_BACKGROUND_MODULES = ("numpy", "pyqtgraph")
# Our own modules are imported on the GUI thread, to avoid an import-lock deadlock with a page that
# also imports them. Each precedes the modules that import it, which keeps every step short.
_LESSON_MODULES = (
    "studyapp.course.markup",
    "studyapp.ui.richtext",
    "studyapp.ui.pages.lesson.page",
)
_PANEL_MODULES = (
    "engine.training.inspection",
    "engine.simulations.common.base",
    "studyapp.ui.plotting",
    "studyapp.services.live_code.session",
    "studyapp.ui.simulation_panel.panel",
)
_OTHER_MODULES = (
    "studyapp.ui.questions.card",
    "studyapp.ui.shell.search",
    "studyapp.ui.results.widget",
    "studyapp.ui.pages.lab.sweep.page",
    "studyapp.services.run_library",
    "studyapp.ui.pages.lab.simulation_page",
    *(f"engine.simulations.{name}.simulation" for name in simulations.SIMULATION_NAMES),
    "studyapp.ui.simulation_views.tabular.view",
)


class Preloader(QObject):
    def __init__(
        self, application: QCoreApplication, course: Course, is_paused: Callable[[], bool]
    ) -> None:
        """While `is_paused`, no lesson is typeset, which would preempt a sweep's workers."""
        super().__init__(application)
        self._is_paused = is_paused
        self.is_panel_preloaded = False
        self._steps = self._iter_steps(course)
        self._step_timer = BackgroundTimer(self, _STEP_INTERVAL_MS)
        self._step_timer.timeout.connect(self._run_step)
        application.aboutToQuit.connect(self._stop)

    def start_after_paint(self, window: QWidget) -> None:
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(_START_DELAY_MS, self, self._run_step)
        return False

    def _stop(self) -> None:
        self._steps.close()

    def _run_step(self) -> None:
        if next(self._steps, "done") is None:
            self._step_timer.start()

    def _iter_steps(self, course: Course) -> Generator[None, None, None]:
        with _start_thread(import_module, _TYPESETTER_MODULE) as typesetter_thread:
            try:
                yield from _import_modules(_LESSON_MODULES)
                yield from _freeze_live_objects()
                for module in _BACKGROUND_MODULES:
                    yield from _import_in_thread(module)
                yield from _import_modules(_PANEL_MODULES)
                yield from _limit_blas_threads()
                yield from _freeze_live_objects()
            finally:  # after a failed import, loading a preset reports the error again
                self.is_panel_preloaded = True
            yield from _wait_for_thread(typesetter_thread)
        yield from _import_modules(_OTHER_MODULES)

        from studyapp.ui.richtext.highlighting import find_colour_spans

        yield from _run_in_thread(find_colour_spans, "pass")  # compiles the Python lexer
        yield from _freeze_live_objects()

        from studyapp.ui.pages.lesson.formula_preloader import preload_first_screen

        for lesson in course.lessons[:_MAX_LESSONS]:
            while self._is_paused():
                yield
            yield from preload_first_screen(lesson)
            yield


@contextmanager
def _start_thread(function: Callable[..., object], *arguments: str) -> Iterator[Thread]:
    thread = Thread(target=function, args=arguments, name=_THREAD_NAME)
    thread.start()
    try:
        yield thread
    finally:
        thread.join()  # the typesetter's import fails once interpreter shutdown has begun


def _wait_for_thread(thread: Thread) -> Iterator[None]:
    while thread.is_alive():
        yield


def _run_in_thread(function: Callable[..., object], *arguments: str) -> Iterator[None]:
    """Yield until `function` has returned."""
    with _start_thread(function, *arguments) as thread:
        yield from _wait_for_thread(thread)


def _import_in_thread(name: str) -> Iterator[None]:
    """Import `name` in a thread, which pauses at an import statement while the GUI thread is busy.

    A late step means that the GUI thread is handling a click, which should not share the GIL.
    """
    step_time, original_import = perf_counter(), builtins.__import__

    def import_when_idle(*arguments: Any, **keywords: Any) -> ModuleType:
        if current_thread().name == _THREAD_NAME:
            while _MIN_BUSY_SECONDS < perf_counter() - step_time < _MAX_BUSY_SECONDS:
                sleep(_SUSPENSION_POLL_SECONDS)
        return original_import(*arguments, **keywords)

    builtins.__import__ = import_when_idle
    try:
        with _start_thread(import_module, name) as thread:
            for _ in _wait_for_thread(thread):
                step_time = perf_counter()
                yield
    finally:
        builtins.__import__ = original_import


def _import_modules(names: Iterable[str]) -> Iterator[None]:
    for name in names:
        import_module(name)
        yield


def _limit_blas_threads() -> Iterator[None]:
    """threadpoolctl keeps its first caller's thread, which must not be a simulation's worker."""
    from engine.utils.matmul import limit_blas_threads

    yield from _run_in_thread(limit_blas_threads)


def _freeze_live_objects() -> Iterator[None]:
    """Exclude the modules imported so far from later collections, which keeps those short.

    A frozen reference cycle is never freed, so garbage goes first, and a simulation prevents this.
    """
    if not any(thread.name == "simulation" for thread in list_threads()):
        gc.collect()
        gc.freeze()
    yield
