"""The main window: a sidebar, the current page, and the simulation panel."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMainWindow, QWidget

from engine.utils.paths import RESOURCE_DIRECTORY
from studyapp.common.paths import get_data_directory
from studyapp.course import Course, Lesson
from studyapp.quiz.options import escape_block_marker
from studyapp.services.grading import GradingOutcome
from studyapp.services.regrader import Regrader
from studyapp.ui import theme, widgets
from studyapp.ui.authoring.commands import AuthoringController
from studyapp.ui.authoring.course_drop import get_dropped_course_path
from studyapp.ui.context import Context
from studyapp.ui.shell.central_widget import PageSplitter
from studyapp.ui.shell.identity_prompt import IdentityPrompt
from studyapp.ui.shell.menus import MenuController
from studyapp.ui.shell.navigator import Navigator, Route
from studyapp.ui.shell.sidebar import Sidebar
from studyapp.ui.theme import SPACING
from studyapp.ui.widgets import exception_handler, tab_order
from studyapp.ui.widgets.exception_handler import report_error

WidgetT = TypeVar("WidgetT", bound=QWidget)
_DEFAULT_SIZE = QSize(1440, 900)
_FRAME_SIZE = QSize(20, 60)  # the title bar and borders, which QWidget.size excludes


class MainWindow(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        settings_path = get_data_directory() / "window.ini"
        self._settings = QSettings(str(settings_path), QSettings.Format.IniFormat, self)
        self.regrader = Regrader(
            lambda: context.tracker, context.job_runner, self._on_regraded, report_error
        )
        context.progress_changed.connect(self._start_regrading)  # before any page connects
        self.identity_prompt: IdentityPrompt | None = None
        self.sidebar = Sidebar(context)
        self.splitter = PageSplitter(context)
        self.navigator = Navigator(context, self.splitter)
        self.menus = MenuController(self, context, self.sidebar, self.splitter, self.navigator)

        dismiss_button = widgets.create_icon_button("x", "Dismiss this message")
        self.notice_banner = widgets.Banner("", "warning", dismiss_button)
        dismiss_button.clicked.connect(self.notice_banner.hide)
        self.return_button = widgets.create_button(
            "", "arrow-left", "quiet", on_click=partial(self.navigator.open_route, Route("page"))
        )
        discard_button = widgets.create_icon_button(
            "x", "Dismiss this link", on_click=self.navigator.discard_suspended_page
        )
        return_row = widgets.create_row(self.return_button, widgets.STRETCH, discard_button)
        self._return_bar = widgets.CardFrame(return_row, tone="accent", margin=SPACING.xs)
        for banner in (self.notice_banner, self._return_bar):
            banner.setProperty("fullWidth", True)
            banner.hide()
        content = self.notice_banner, self._return_bar, self.splitter
        self._content_layout = widgets.create_column(*content, spacing=0, stretch_index=2)
        layout = widgets.create_row(self.sidebar, self._content_layout, spacing=0)
        self.setCentralWidget(widgets.wrap_layout(layout))
        for index, widget in enumerate((self.sidebar, *content)):
            tab_order.set_tab_index(widget, index)

        self.sidebar.search_requested.connect(self.menus.open_search)
        self.splitter.panel_toggled.connect(self._update_sidebar_width)
        theme.signals.changed.connect(self._update_sidebar_width)
        self.navigator.route_changed.connect(self._on_route_changed)
        context.progress_imported.connect(self.reconcile_progress)
        self.navigator.navigation_failed.connect(self.show_notice)
        exception_handler.signals.error_reported.connect(self.show_notice)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._on_color_scheme_changed)
        self.setWindowIcon(QIcon(str(RESOURCE_DIRECTORY / "icons" / "studyapp.svg")))
        self._restore_geometry()
        self.setAcceptDrops(True)
        self.authoring = AuthoringController(self, self.menus.file_menu, self.menus.view_menu)
        self.navigator.route_changed.connect(self.authoring.mode.update_diagnostics)

    @property
    def current_lesson(self) -> Lesson | None:
        return self.navigator.lesson_page.lesson if self.navigator.lesson_page else None

    def start(self, lesson_id: str | None = None) -> None:
        """Open `lesson_id`, or the route saved by the previous session if it is None."""
        course = self.context.course
        self.reconcile_progress()
        if not course.lessons or course.outline_diagnostics:
            diagnostics = "\n".join(map(str, course.outline_diagnostics[:5]))
            self.show_notice(diagnostics or "This course has no lessons yet.")
        kind, _, name = str(self._settings.value("place", "")).partition(":")
        if lesson_id:
            self.navigator.open_lesson(lesson_id)
        elif course.outline is None and course.lessons:
            self.navigator.open_lesson(course.lessons[0].id)
        elif self._settings.value("course") == self.context.tracker.progress_key:
            self._restore_route(Route("lesson" if kind == "lesson" else "section", name))
        else:
            self.navigator.open_section("today")
        self._recover_pending()

    def replace_lesson(self, lesson: Lesson) -> None:
        """Apply an edited `lesson`, keeping the scroll position and an unchanged simulation."""
        course = self.context.course
        old_lesson = next(other for other in course.lessons if other.file == lesson.file)
        course.replace_lesson(lesson)
        self.context.tracker.set_course(course, is_live_edit=True)
        self.reconcile_progress()
        if not all(course.has_question(question.id) for question in old_lesson.questions):
            # A running quiz may contain a deleted question.
            if self.navigator.route.kind == "page" and not _tracks_course(self.navigator.page):
                self.navigator.open_lesson(lesson.id)
            if not _tracks_course(self.navigator.suspended_page):
                self.navigator.discard_suspended_page()
        self.context.course_changed.emit()
        if (lesson_page := self.navigator.lesson_page) and lesson_page.lesson.file == lesson.file:
            self.navigator.reload_lesson(lesson)

    def replace_course(self, course: Course) -> None:
        """Open `course`. If it is a new version of the open course, keep the lesson or report."""
        lesson_page = self.navigator.lesson_page
        is_same_course = course.path == self.context.course.path
        edited_lessons = [
            lesson
            for lesson in course.lessons
            if is_same_course and lesson_page and lesson.file == lesson_page.lesson.file
        ]
        keeps_page = edited_lessons or (is_same_course and _tracks_course(self.navigator.page))
        if not keeps_page:
            self.navigator.reset()
        elif not _tracks_course(self.navigator.suspended_page):
            self.navigator.discard_suspended_page()
        self.context.course = self.context.tracker.course = course
        if keeps_page:  # otherwise `start` reconciles it
            self.reconcile_progress()
        self.context.course_changed.emit()
        if edited_lessons:
            self.navigator.reload_lesson(edited_lessons[0])
        elif not keeps_page:
            self.notice_banner.hide()
            self.start()

    @contextmanager
    def reopen_page(self) -> Iterator[None]:
        """Close the page while the `with` block replaces the tracker, and then restore it."""
        navigator = self.navigator
        route, has_started = navigator.route, navigator.page is not None
        anchor = navigator.lesson_page and navigator.lesson_page.get_scroll_anchor()
        navigator.reset()  # a closing page saves its state, which belongs to the old tracker
        yield
        if has_started:
            self.reconcile_progress()
        self.context.progress_changed.emit()
        if has_started:
            self._restore_route(route)
        if navigator.lesson_page and anchor:
            navigator.lesson_page.scroll_to_block(*anchor)

    def reconcile_progress(self) -> None:
        """Prompt for the course identity if it is ambiguous, and regrade edited questions."""
        if self.context.tracker.candidate and self.identity_prompt is None:
            self.identity_prompt = self.add_banner(IdentityPrompt(self.context))
            self.identity_prompt.resolved.connect(self._reload_progress)
        if self.identity_prompt:
            self.identity_prompt.refresh()
        self.regrader.restart()

    def _reload_progress(self) -> None:
        """Rebuild the page, whose notes and bookmarks were read under another progress key."""
        route = self.navigator.route
        self.navigator.reset()
        self.reconcile_progress()
        self.context.progress_changed.emit()
        self._restore_route(route)
        self._recover_pending()

    def _restore_route(self, route: Route) -> None:
        if not self.navigator.open_route(route):
            self.navigator.open_section("today")

    def _recover_pending(self) -> None:
        self.context.grading_service.recover_pending(self._show_recovered_outcome, report_error)

    def _start_regrading(self) -> None:
        self.regrader.start()

    def _on_regraded(self, is_inline: bool) -> None:
        if is_inline:  # no page has read the progress yet
            self.sidebar.refresh()
        else:
            self.context.progress_changed.emit()

    def _show_recovered_outcome(self, outcome: GradingOutcome) -> None:
        from studyapp.course import markup  # slow to import, and rarely needed at start-up

        is_correct = outcome.effective_grade.verdict == "correct"
        response = markup.to_plain_text(escape_block_marker(outcome.item.response[0]))
        subject = "code" if outcome.variant.question.runs_code else f"prediction, “{response}”,"
        self.show_notice(
            f"Your submitted {subject} has been graded: it was "
            f"{'correct' if is_correct else 'incorrect'}.",
            "good" if is_correct else "warning",
        )

    def show_notice(self, message: str, tone: str = "warning") -> None:
        self.notice_banner.set_message(message, tone)
        self.notice_banner.show()

    def add_banner(self, banner: WidgetT) -> WidgetT:
        """Insert `banner` directly above the page."""
        self._content_layout.insertWidget(self._content_layout.indexOf(self.splitter), banner)
        tab_order.set_tab_index(banner, 2)
        return banner

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab_order.move_focus(self, forward=forward) or super().focusNextPrevChild(forward)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.navigator.go_back()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if get_dropped_course_path(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := get_dropped_course_path(event.mimeData()):
            # After a MoveAction, the drag source would delete the course.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # The drag source is blocked until this handler returns.
            QTimer.singleShot(0, self, partial(self.authoring.open_course, path))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_sidebar_width()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        self._settings.setValue("collapsed", self.sidebar.is_collapsed)
        self._settings.sync()
        self.navigator.reset()
        self.regrader.stop()

    def _update_sidebar_width(self) -> None:
        self.sidebar.set_width_constraints(self.width(), self.splitter.get_required_width())

    def _restore_geometry(self) -> None:
        self.setMinimumSize(880, 540)
        geometry = self._settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            available_size = self.screen().availableSize()
            self.resize(_DEFAULT_SIZE.boundedTo(available_size - _FRAME_SIZE))
            if self.size() != _DEFAULT_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if self._settings.value("collapsed", False, bool):
            self.sidebar.toggle_collapsed()

    def _on_route_changed(self) -> None:
        route, suspended_page = self.navigator.route, self.navigator.suspended_page
        self.sidebar.set_active_route(route)
        course, lesson = self.context.course, self.current_lesson
        self.setWindowTitle(f"{lesson.title} – {course.title}" if lesson else course.title)
        if suspended_page is not None:
            self.return_button.setText(suspended_page.property("return_label"))
            widgets.set_icon(self.return_button, "arrow-left")
        self._return_bar.setVisible(suspended_page is not None)
        self._settings.setValue("course", self.context.tracker.progress_key)
        self._settings.setValue("place", f"{route.kind}:{route.name}")

    def _on_color_scheme_changed(self) -> None:
        if self.context.preferences.appearance.theme == "system":
            theme.apply_appearance(self.context.preferences.appearance)


def _tracks_course(page: QWidget | None) -> bool:
    """Whether `page` recomputes its content on `course_changed`, so an edit need not close it."""
    return page is not None and bool(page.property("tracks_course"))
