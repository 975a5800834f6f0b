"""The card that shows a question, submits the response and shows the explanation."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from shiboken6 import isValid

from studyapp.progress.errors import StorageError
from studyapp.progress.quizzes import Quiz
from studyapp.progress.records import QuizMode
from studyapp.quiz.base import AnyVariant, GradeResult, InvalidQuestionError, Question
from studyapp.services.grading import GradingOutcome, Submission
from studyapp.ui import widgets
from studyapp.ui.context import Context
from studyapp.ui.questions import form
from studyapp.ui.questions.answers import AnyAnswerWidget
from studyapp.ui.questions.draft_saver import DraftSaver
from studyapp.ui.questions.explanation import ExplanationWidget, format_answer_key
from studyapp.ui.questions.scrolling import scroll_into_view
from studyapp.ui.questions.tile import is_enter_key
from studyapp.ui.richtext import RichText
from studyapp.ui.theme import SPACING
from studyapp.ui.widgets import exception_handler


class QuestionCard(form.AnswerCard):
    """Part of `quiz`, or of a lesson if that is None. An invalid question has no `answer`."""

    graded = Signal(object)  # the grading outcome, emitted after it is saved
    failed = Signal()

    def __init__(
        self,
        context: Context,
        question: Question,
        quiz: Quiz | None = None,
        variant: AnyVariant | None = None,
    ) -> None:
        super().__init__()
        self._context, self.question, self._quiz = context, question, quiz
        self._mode: QuizMode = quiz.mode if quiz else "lesson"
        self._session_id = quiz.id if quiz else None
        self.grade: GradeResult | None = None
        self._pending_answer: AnyAnswerWidget | None = None  # submitted, and not yet graded
        self._presampled_variant = variant  # shown first, in place of a new sample
        self.show_new_variant(resample=False)

    def show_new_variant(self, *, resample: bool = True) -> None:
        """Reset the card. Without `resample`, a lesson's unanswered question keeps its variant."""
        widgets.clear_layout(self.body)
        self.grade, self._hint_count = None, 0
        try:
            variant = self._presampled_variant or self._select_variant(resample)
            self._presampled_variant = None
        except (InvalidQuestionError, StorageError) as error:
            self._show_invalid_question(error)
            return
        answer = self.show_variant(self._context, variant)
        answer.set_mode(self._mode)
        self._hints_layout, self.error_banner = widgets.create_column(), widgets.Banner()
        self.confidence_toggle = form.create_confidence_toggle()
        answer.footer_layout.addWidget(self.confidence_toggle)
        self.submit_button = widgets.create_button(
            answer.submit_text, button_type="primary", on_click=self._commit_answer
        )
        self.hint_button = widgets.create_button(
            "Hint", "lightbulb", "quiet", on_click=self._on_hint_clicked
        )
        self.give_up_button = widgets.create_button(
            answer.give_up_text, button_type="quiet", on_click=self._on_give_up_clicked
        )
        buttons = self.submit_button, self.hint_button, self.give_up_button
        row = widgets.create_row(*buttons, widgets.STRETCH, spacing=SPACING.xs)
        self._button_bar = widgets.wrap_layout(row)
        widgets.add_items(self.body, self._hints_layout, self.error_banner, self._button_bar)
        self.error_banner.hide()
        self.hint_button.setVisible(bool(variant.hints))
        self.give_up_button.setVisible(bool(answer.give_up_text))
        self.confidence_toggle.setVisible(answer.asks_confidence)
        answer.submit_text_changed.connect(self._update_submit_button)
        answer.submit_requested.connect(self._on_submit_requested)
        answer.cancel_requested.connect(self._cancel_submission)
        answer.committed.connect(self._save_pending_response)
        self._draft_saver = None if self._quiz else DraftSaver(self._context.tracker, answer)
        for _ in variant.hints[: self._draft_saver.hint_count] if self._draft_saver else ():
            self._add_hint()
        if self._context.is_author_mode:
            self._add_author_tools(answer)

    def _select_variant(self, resample: bool) -> AnyVariant:
        tracker = self._context.tracker
        if self._quiz is None:
            return tracker.get_lesson_variant(self.question, resample=resample)
        return tracker.sample_variant(self.question)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter_key(event) and self.answer and not self.grade:
            if not event.isAutoRepeat() and self.answer.submit_text:
                self._commit_answer()
        else:
            event.ignore()

    def _on_submit_requested(self) -> None:
        if not self.grade:
            self._commit_answer()

    def _retry_question(self) -> None:
        self.show_new_variant()
        self.take_focus()

    def _commit_answer(self) -> None:
        if self.answer is None or self.answer is self._pending_answer:
            return
        on_ready = partial(self._submit_response, self.answer, self.confidence_toggle.value)
        try:
            self.answer.commit_response(on_ready)
        except InvalidQuestionError as error:
            self._show_invalid_question(error)

    def _on_give_up_clicked(self) -> None:
        if self.answer and self.answer is not self._pending_answer:
            self._request_grading(self.answer, self._create_submission(self.answer, None, None))

    def _save_pending_response(self) -> None:
        assert self.answer
        response = tuple(self.answer.get_response())
        submission = self._create_submission(self.answer, response, self.confidence_toggle.value)
        self._context.grading_service.save_pending(submission)

    def _create_submission(
        self, answer: AnyAnswerWidget, response: tuple[str, ...] | None, is_sure: bool | None
    ) -> Submission:
        return Submission(
            answer.variant,
            response,
            is_sure,
            self._hint_count,
            self._mode,
            self._session_id,
            answer.uid,
        )

    def _submit_response(self, answer: AnyAnswerWidget, is_sure: bool | None) -> None:
        if message := answer.validate_response():
            answer.show_message(message, "warning")
        else:
            submission = self._create_submission(answer, tuple(answer.get_response()), is_sure)
            self._request_grading(answer, submission)

    def _request_grading(self, answer: AnyAnswerWidget, submission: Submission) -> None:
        """The result may arrive later, when the card has been deleted or shows another `answer`."""
        self._pending_answer = answer
        self._context.grading_service.submit(
            submission, partial(self._show_outcome, answer), partial(self._show_error, answer)
        )

    def _cancel_submission(self) -> None:
        if answer := self._pending_answer:
            self._pending_answer = None
            try:
                self._context.grading_service.cancel_submission(answer.uid)
            except StorageError as error:
                exception_handler.report_error(error)

    def _is_showing(self, answer: AnyAnswerWidget) -> bool:
        return isValid(self) and answer is self.answer

    def _show_outcome(self, answer: AnyAnswerWidget, outcome: GradingOutcome) -> None:
        if not self._is_showing(answer):
            return
        self._pending_answer, grade = None, outcome.effective_grade
        if grade.verdict == "unreadable":
            answer.show_unreadable_grade(grade)
            return
        try:
            self._show_grade(answer, grade)
        except InvalidQuestionError as error:
            self._show_invalid_question(error)
            return
        if outcome.grade is None:
            answer.handle_give_up()
        self.graded.emit(outcome)

    def _show_error(self, answer: AnyAnswerWidget, error: Exception) -> None:
        if not self._is_showing(answer):
            exception_handler.report_error(error)
        elif isinstance(error, StorageError):
            self._pending_answer = None
            answer.handle_grading_error()
            self._show_storage_error(answer, error)
        else:
            self._show_invalid_question(error)

    def _show_grade(self, answer: AnyAnswerWidget, grade: GradeResult) -> None:
        explanation = ExplanationWidget(answer, grade, is_in_lesson=self._quiz is None)
        self.grade = grade
        self._retain_focus()
        answer.lock_input()
        answer.show_grade(grade)
        for widget in (self.error_banner, self.confidence_toggle, self._button_bar):
            widget.hide()
        if self.question.params or (self._quiz is None and grade.verdict != "correct"):
            text = "New numbers" if self.question.params else "Try again"
            button = widgets.create_button(
                text, "arrow-counter-clockwise", "quiet", on_click=self._retry_question
            )
            button.setAccessibleName("Try again with new numbers" if self.question.params else text)
            explanation.links_layout.addWidget(button)
        self.body.insertWidget(self.body.indexOf(self._button_bar), explanation)
        scroll_into_view(explanation)

    def _show_storage_error(self, answer: AnyAnswerWidget, error: StorageError) -> None:
        message = f"Your answer could not be saved, so is not graded. {error}"
        self.error_banner.set_message(message, "bad")
        self.error_banner.show()
        answer.set_submit_text(answer.submit_text or "Save again")
        scroll_into_view(self.error_banner)

    def _show_invalid_question(self, error: Exception) -> None:
        self.answer = None
        widgets.clear_layout(self.body)
        self.body.addWidget(form.create_error_banner(self.question, error))
        self.failed.emit()

    def _update_submit_button(self) -> None:
        assert self.answer
        self.submit_button.setText(self.answer.submit_text)
        if not self.answer.submit_text:
            self._retain_focus()
            self.confidence_toggle.hide()
        self._button_bar.setVisible(bool(self.answer.submit_text))

    def _on_hint_clicked(self) -> None:
        self.take_focus()
        self._add_hint()
        scroll_into_view(self._button_bar)
        if self._draft_saver:
            self._draft_saver.set_hint_count(self._hint_count)

    def _add_hint(self) -> None:
        assert self.answer
        hints = self.answer.variant.hints
        self._hint_count += 1
        title = f"HINT {self._hint_count} OF {len(hints)}"
        heading = widgets.create_label(title, "eyebrow", tone="accent")
        text = RichText(hints[self._hint_count - 1])
        card = widgets.CardFrame(heading, text, tone="accent", spacing=2, margin=SPACING.m)
        self._hints_layout.addWidget(card)
        self.hint_button.setVisible(self._hint_count < len(hints))

    def _add_author_tools(self, answer: AnyAnswerWidget) -> None:
        key_label = RichText("Computing the key…")
        caption = f"{self.question.id}  ·  nothing is recorded"
        id_label = widgets.create_label(caption, "caption", wrap=True)
        button = widgets.create_button("Resample", "shuffle", on_click=self._retry_question)
        row = widgets.create_row(id_label, button, stretch_index=0)
        self.body.addWidget(widgets.CardFrame(key_label, row, tone="formula", margin=SPACING.m))

        def show_key() -> None:
            try:
                key = format_answer_key(answer)
                key_label.set_markdown(f"{key}\n\n{answer.variant.explanation}")
            except InvalidQuestionError as error:
                self._show_invalid_question(error)

        try:
            cancel = self._context.grading_service.compute_key(
                self.question, show_key, self._show_invalid_question
            )
            key_label.destroyed.connect(lambda: cancel())
        except InvalidQuestionError as error:
            self._show_invalid_question(error)

    def _retain_focus(self) -> None:
        """Call before hiding a focused child, or Qt moves the focus outside the card."""
        if self.isAncestorOf(self.window().focusWidget()):
            self.setFocus(Qt.FocusReason.OtherFocusReason)
