"""Starts the application and runs it until the window closes."""

import signal
import sys
from contextlib import closing

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from studyapp.common.paths import get_data_directory
from studyapp.course import Course
from studyapp.progress import ProgressTracker
from studyapp.progress.preferences import Preferences
from studyapp.ui import theme
from studyapp.ui.context import Context
from studyapp.ui.garbage_collector import GarbageCollector, use_single_malloc_arena
from studyapp.ui.main_window import MainWindow
from studyapp.ui.preloading import Preloader
from studyapp.ui.shell.startup import open_store
from studyapp.ui.widgets import exception_handler

# Many Qt calls release the GIL, and each then waits this long for a busy thread. Default: 5 ms.
_GIL_SWITCH_INTERVAL_SECONDS = 0.001


def run(course: Course, lesson_id: str | None, is_author_mode: bool) -> int:
    use_single_malloc_arena()
    sys.setswitchinterval(_GIL_SWITCH_INTERVAL_SECONDS)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("studyapp")
    application.setApplicationDisplayName("studyapp")
    garbage_collector = GarbageCollector(application)
    exception_handler.install_exception_hooks()
    preferences = Preferences(get_data_directory())
    theme.apply_appearance(preferences.appearance)
    store = open_store(get_data_directory())
    if store is None:
        return 1

    window = MainWindow(Context(course, ProgressTracker(store, course), preferences))
    application.setWindowIcon(window.windowIcon())
    window.authoring.mode.set_enabled(is_author_mode)
    preloader = Preloader(application, course, lambda: window.context.has_running_sweep)
    window.context.is_panel_preloaded = lambda: preloader.is_panel_preloaded
    window.show()
    window.activateWindow()
    try:
        window.start(lesson_id)
        window.authoring.add_recent_course(course)
    except Exception as error:  # an error in the first page must not block the other pages
        exception_handler.report_error(error)
    # Connected after the first page opens, which leaves no closed page to collect.
    for change_signal in (window.navigator.route_changed, window.context.preset_loaded):
        change_signal.connect(garbage_collector.schedule_full_collection)
    # The garbage collector's timer returns control to Python, so that these handlers can run.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    preloader.start_after_paint(window)
    with closing(store):  # not on `aboutToQuit`, after which timers that are due still fire
        return application.exec()
