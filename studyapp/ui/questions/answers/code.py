"""The answer widget for a code question: the editor, and the report of its latest run."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from studyapp.common.formatting import format_count
from studyapp.progress.errors import StorageError
from studyapp.progress.records import QuizMode
from studyapp.quiz.base import Feedback, GradeResult, Response
from studyapp.quiz.code_live import LiveCode
from studyapp.quiz.code_report import CodeGradeResult, CodeReport
from studyapp.quiz.types.code import CodeVariant
from studyapp.services.code_drafts import CodeDraftStore, find_solution, merge_solutions
from studyapp.ui import widgets
from studyapp.ui.questions.answers.base import AnswerWidget
from studyapp.ui.questions.code_editor.dock import EditorDock
from studyapp.ui.questions.code_editor.pane import EditorPane
from studyapp.ui.questions.code_editor.report import CodeReportView
from studyapp.ui.questions.code_editor.trust_dialog import request_trust
from studyapp.ui.questions.feedback import add_feedback
from studyapp.ui.questions.scrolling import scroll_into_view
from studyapp.ui.questions.tile import is_enter_key
from studyapp.ui.richtext import RichText
from studyapp.ui.theme import SPACING

_SAVE_DELAY_MS = 400
_LIVE_FAILURE_SUMMARY = "The live run failed"
_LIVE_HELP_TEXT = "After an edit, press F5 to run the new code live."
_EXAM_HELP_TEXT = "In an exam, Run shows only your code's output and errors: no tests, no live run."


class CodeWidget(AnswerWidget[CodeVariant]):
    help_text = "Ctrl+Enter runs, and Ctrl+Shift+Enter submits. Esc, then Tab, leaves the editor."
    submit_text = "Submit"
    key_label = "Reference solution"
    is_wide = saves_own_draft = True

    def build_ui(self) -> None:
        self.pane = pane = EditorPane()
        self.editor = pane.editor
        self.dock = EditorDock(self.context, pane)
        self.summary_label = widgets.create_label(role="strong", wrap=True)
        self.report_view = CodeReportView()
        self._feedback_layout = widgets.create_column()
        items = self.summary_label, self._feedback_layout, self.report_view
        self._result_widget = widgets.wrap_layout(widgets.create_column(*items, spacing=6))
        widgets.add_items(self.body, self.dock, self._result_widget)
        self._result_widget.hide()
        live = self.variant.question.live
        pane.live_button.setVisible(live is not None)
        self.live_caption = RichText(live.caption, "reading") if live and live.caption else None
        if self.live_caption:
            self.body.insertWidget(0, self.live_caption)

        self._drafts: CodeDraftStore | None = None
        self._is_in_lesson = self._has_unsaved_edits = self._is_submitting = False
        self._cancel_run: Callable[[], None] | None = None
        self._live_code: LiveCode | None = None
        self._run_source = ""  # of the latest run or submission
        self._summary = self._reported_source = ""
        self._save_timer = QTimer(self, singleShot=True, interval=_SAVE_DELAY_MS)
        self.editor.set_source(self.variant.starter)
        self._connect_signals()

    def _connect_signals(self) -> None:
        pane, editor = self.pane, self.editor
        self._save_timer.timeout.connect(self._save_draft)
        pane.run_button.clicked.connect(self._toggle_run)
        pane.live_button.clicked.connect(self.run_live)
        editor.shortcuts["F5"] = self.run_live
        pane.reset_button.clicked.connect(self._reset_source)
        editor.edited.connect(self._on_edited)
        editor.first_painted.connect(self._warm_up)
        editor.shortcuts["Ctrl+Return"] = self.run_code
        editor.shortcuts["Ctrl+Shift+Return"] = self.submit_requested.emit
        self.report_view.line_activated.connect(self._go_to_line)
        self.report_view.selection_changed.connect(self._mark_traceback)

    def set_mode(self, mode: QuizMode) -> None:
        self._is_in_lesson = mode == "lesson"
        self.dock.set_enabled(self._is_in_lesson)
        if mode == "exam":  # which saves the response itself
            self.variant.reveals_tests, self.help_text = False, _EXAM_HELP_TEXT
            self.pane.live_button.hide()  # the reference run would reveal whether it is correct
            if self.live_caption:
                self.live_caption.hide()
            self._show_help()
            return
        tracker, question_id = self.context.tracker, self.variant.question.id
        self._drafts = CodeDraftStore(tracker, question_id, is_in_lesson=self._is_in_lesson)
        try:
            source = self._drafts.load_source()
            self.editor.set_source(source or self._get_starter())
            if source and source == find_solution(tracker, question_id):
                self.show_message("You solved this exercise with this code.", "good")
        except StorageError as error:
            self.show_message(f"Your draft could not be loaded. {error}", "bad")

    def get_response(self) -> list[str]:
        return [self.editor.toPlainText()]

    def set_response(self, response: Response) -> None:
        self.editor.set_source("\n".join(response) or self.variant.starter)

    def take_focus(self) -> None:
        self.editor.setFocus()

    def commit_response(self, on_ready: Callable[[], None]) -> None:
        if self._prepare_run():
            self._run_source = self.editor.toPlainText()
            self._set_submitting(True)
            self.show_message("Testing…")
            on_ready()

    def handle_grading_error(self) -> None:
        self._set_submitting(False)
        self._show_help()

    def _set_submitting(self, is_submitting: bool) -> None:
        self._is_submitting = is_submitting
        self.pane.show_running_state(is_submitting)
        self.editor.setReadOnly(is_submitting)  # the grade must belong to the text on screen

    def show_unreadable_grade(self, grade: GradeResult) -> None:
        self.handle_grading_error()
        self._show_run_grade(grade)
        if isinstance(grade, CodeGradeResult):
            self.show_message("This does not count as an attempt.", "warning")

    def lock_input(self) -> None:
        super().lock_input()
        self._stop_run()
        self._save_draft()
        self.dock.set_enabled(False)
        self.editor.lock_input()
        for button in (self.pane.run_button, self.pane.reset_button):
            button.hide()
        self._run_source = self.editor.toPlainText()

    def show_grade(self, grade: GradeResult) -> None:
        if self._drafts and not self._is_in_lesson:
            with suppress(StorageError):  # the attempt is saved, so nothing is lost
                self._drafts.save_source("")
        self._result_widget.hide()
        if isinstance(grade, CodeGradeResult) and (grade.report.tests or grade.report.failure):
            self._show_report(grade.report, *_summarize_tests(grade.report))
        if grade.verdict == "correct":  # otherwise the explanation has it
            reference = RichText(f"**{self.key_label}:**\n\n{self.variant.answer_markdown}")
            self.body.addSpacing(SPACING.xs)
            self.body.addWidget(reference)

    def run_code(self) -> None:
        """Run the tests without recording an attempt."""
        if self.is_locked or self._is_submitting or not self._prepare_run():
            return
        self._run_source = self.editor.toPlainText()
        self.pane.show_running_state(True)
        self.show_message("Running…")
        self._cancel_run = cancel_run = self.context.grading_service.try_response(
            self.variant, self.get_response(), self._on_run_finished, self._on_run_failed
        )
        self.destroyed.connect(lambda: cancel_run())

    def run_live(self) -> None:
        """Run the code in the question's simulation, whether or not it is correct."""
        if self.pane.live_button.isHidden() or not self._prepare_run():
            return
        question, is_first_run = self.variant.question, self._live_code is None
        if code := question.create_live_code(self.editor.toPlainText()):
            self._live_code, self.dock.docks_on_click = code, False
            if is_first_run:
                self.context.simulation_panel.live_code_failed.connect(self._on_live_code_failed)
            if self._summary == _LIVE_FAILURE_SUMMARY:
                self._result_widget.hide()
                self.editor.mark_error_lines(())
            self.context.show_preset(
                code.spec.create_preset(), is_locked=True, max_steps=code.spec.steps, live_code=code
            )
            self.show_message("" if self.is_locked else _LIVE_HELP_TEXT)

    def _on_live_code_failed(self, code: LiveCode, report: CodeReport) -> None:
        if code is self._live_code:
            self._show_report(report, _LIVE_FAILURE_SUMMARY, "bad", source=code.source)
            self._scroll_to_report()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keep Enter in the report from reaching the card, which would submit the code."""
        if self.is_locked or not is_enter_key(event):
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            is_submission = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            (self.submit_requested.emit if is_submission else self.run_code)()

    def hideEvent(self, event: QHideEvent) -> None:
        self._save_draft()

    def _get_starter(self) -> str:
        """Raises `StorageError`."""
        find_source = partial(find_solution, self.context.tracker)
        question_ids = self.variant.question.prerequisite_ids if self._drafts else ()
        return merge_solutions(self.variant.starter, map(find_source, question_ids))

    def _reset_source(self) -> None:
        if not self.editor.isReadOnly():
            self.editor.replace_source(self._get_starter())
            self.editor.setFocus()
            self.show_message("Reset to the starter. Ctrl+Z restores your code.")

    def _on_edited(self) -> None:
        self._has_unsaved_edits = True
        if not self._save_timer.isActive():
            self._save_timer.start()
        self._update_summary()
        self.changed.emit()

    def _save_draft(self) -> None:
        self._save_timer.stop()
        if self._drafts and self._has_unsaved_edits:
            try:
                self._drafts.save_source(self.editor.toPlainText())
                self._has_unsaved_edits = False
            except StorageError as error:
                self.show_message(f"Your draft could not be saved. {error}", "bad")

    def _warm_up(self) -> None:
        if not self.is_locked:
            with suppress(StorageError):  # Run reports it
                self.context.grading_service.warm_up(self.variant.question)

    def _prepare_run(self) -> bool:
        """Save the draft, and return whether the code may run."""
        self._stop_run()
        self._save_draft()
        if not self.editor.toPlainText().strip():
            self.show_message("Write some code first.", "warning")
            return False
        try:
            is_trusted = request_trust(self.window(), self.context, self.variant.question)
            message = "This course's code is not trusted, so nothing was run."
        except StorageError as error:
            is_trusted, message = False, str(error)
        if not isValid(self):  # the lesson was reloaded while the dialog was open
            return False
        if not is_trusted:
            self.show_message(message, "warning")
        return is_trusted

    def _toggle_run(self) -> None:
        if self._is_submitting:
            self.cancel_requested.emit()
            self._set_submitting(False)
            self.show_message("Stopped. This does not count as an attempt.")
        elif self._cancel_run:
            self._stop_run()
        else:
            self.run_code()

    def _stop_run(self) -> None:
        if cancel_run := self._cancel_run:
            self._cancel_run = None
            cancel_run()
            self.pane.show_running_state(False)
            self.show_message("" if self.is_locked else "Stopped.")

    def _on_run_finished(self, grade: GradeResult) -> None:
        if isValid(self):
            self._stop_run()
            self._show_help()
            self._show_run_grade(grade)

    def _on_run_failed(self, error: Exception) -> None:
        if isValid(self):
            self._stop_run()
            self.show_message(f"The tests could not be run. {error}", "bad")

    def _show_run_grade(self, grade: GradeResult) -> None:
        if not isinstance(grade, CodeGradeResult):
            self.show_message(grade.message, "warning")
            return
        self._show_report(grade.report, *_summarize_tests(grade.report), grade.feedback)
        if grade.verdict == "correct" and grade.report.tests:
            self.show_message("Submit it to record the attempt (Ctrl+Shift+Enter).", "good")
        self._scroll_to_report()

    def _scroll_to_report(self) -> None:
        scroll_into_view(self._result_widget)
        if self.editor.hasFocus():
            QTimer.singleShot(0, self, self.dock.reveal_cursor)

    def _show_report(
        self,
        report: CodeReport,
        summary: str,
        tone: str,
        feedback: tuple[Feedback, ...] = (),
        source: str = "",
    ) -> None:
        self._summary, self._reported_source = summary, source or self._run_source
        widgets.set_tone(self.summary_label, tone)
        widgets.clear_layout(self._feedback_layout)
        for item in feedback:
            self._feedback_layout.addWidget(self._create_feedback_card(item))
        self.report_view.set_report(report)
        self.report_view.setVisible(bool(report.tests or report.failure or report.output))
        self._result_widget.show()
        self._update_summary()
        self._mark_traceback()

    def _create_feedback_card(self, feedback: Feedback) -> QWidget:
        title = widgets.create_callout_title("bug", "A known bug gives these results", "warning")
        card = widgets.CardFrame(title, tone="warning", margin=SPACING.m)
        add_feedback(card.body, feedback, self.context)
        return card

    def _is_report_outdated(self) -> bool:
        return self._reported_source != self.editor.toPlainText()

    def _update_summary(self) -> None:
        if self._summary:
            suffix = " (before your latest edit)" if self._is_report_outdated() else ""
            self.summary_label.setText(self._summary + suffix)

    def _mark_traceback(self) -> None:
        if not self._is_report_outdated():
            self.editor.mark_error_lines(frame.line_number for frame in self.report_view.frames)

    def _go_to_line(self, line_number: int) -> None:
        self.editor.go_to_line(line_number)
        self.dock.reveal_cursor()


def _summarize_tests(report: CodeReport) -> tuple[str, str]:
    """Return the report's heading and its tone."""
    if report.failure:
        return "The code could not be run", "bad"
    if report.is_aborted:
        return "The tests were stopped", "bad"
    if not report.tests:
        return f"The code ran{'' if report.output else ', and printed nothing'}", ""
    passed_count = sum(not test.failure for test in report.tests)
    summary = f"{passed_count} of {format_count(len(report.tests), 'test')} passed"
    return summary, "good" if report.is_passed else "bad"
