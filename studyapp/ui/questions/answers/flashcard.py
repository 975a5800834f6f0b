"""The answer widget for a flashcard: write or recall, reveal the answer, and rate the recall."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from studyapp.quiz.base import GradeResult, Response
from studyapp.quiz.grading import RATINGS, Rating
from studyapp.quiz.types.flashcard import FlashcardVariant
from studyapp.ui import widgets
from studyapp.ui.questions.answers.base import AnswerWidget
from studyapp.ui.questions.scrolling import scroll_into_view
from studyapp.ui.questions.tile import is_enter_key
from studyapp.ui.richtext import RichText
from studyapp.ui.theme import SPACING

_EDITOR_LINE_COUNT = 5
_RATING_DESCRIPTIONS: dict[Rating, str] = {
    "again": "I forgot it, or missed the main point.",
    "hard": "I recalled it with difficulty.",
    "good": "I recalled it.",
    "easy": "I recalled it without effort.",
}


class _AnswerEditor(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter_key(event) and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.ignore()  # it reveals the answer
        else:
            super().keyPressEvent(event)


class FlashcardWidget(AnswerWidget[FlashcardVariant]):
    help_text = "Enter shows the answer, and Shift+Enter starts a new line."
    submit_text = "Show answer"
    give_up_text = ""
    shows_key = True
    key_label = "Model answer"
    asks_confidence = False

    def build_ui(self) -> None:
        self._rating: Rating | None = None
        self._submit_response: Callable[[], None] = lambda: None
        self.rating_buttons: dict[Rating, QPushButton] = {}  # empty until the answer is revealed
        self.editor = _AnswerEditor(tabChangesFocus=True)
        self.editor.setAccessibleName("Your answer")
        self.editor.setPlaceholderText("Write your answer, or just recall it.")
        self.editor.setFixedHeight(self.fontMetrics().lineSpacing() * (_EDITOR_LINE_COUNT + 1))
        self.editor.textChanged.connect(self.changed)
        self.body.addWidget(self.editor)

    def get_response(self) -> list[str]:
        return list(filter(None, (self._written_answer, self._rating)))

    def set_response(self, response: Response) -> None:
        self._rating = self.variant.grade_response(response).rating
        self.editor.setPlainText(" ".join(response[:-1] if self._rating else response))

    def restore_draft(self, response: Response) -> None:
        """A draft has no rating, even if its text is "good"."""
        self.editor.setPlainText(response[0])

    def commit_response(self, on_ready: Callable[[], None]) -> None:
        self._submit_response = on_ready
        if self._rating:  # saving it failed, or `set_response` supplied it
            on_ready()
        elif not self.rating_buttons:
            self.set_submit_text("")
            self.setFocus()
            self._reveal_answer()
            self.show_message("How well did you recall it? Keys 1 to 4 rate it.")
            scroll_into_view(self)

    def show_grade(self, grade: GradeResult) -> None:
        if not self.rating_buttons:
            self._reveal_answer()
        self._rating_bar.hide()

    def take_focus(self) -> None:
        (self if self.rating_buttons else self.editor).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rating = dict(zip("1234", RATINGS, strict=True)).get(event.text())
        if rating and self.rating_buttons and not (self.is_locked or event.isAutoRepeat()):
            self._select_rating(rating)
        else:
            event.ignore()

    @property
    def _written_answer(self) -> str:
        return self.editor.toPlainText().strip()

    def _reveal_answer(self) -> None:
        self.editor.hide()
        comparison = widgets.create_row()
        if self._written_answer:
            label = widgets.create_label(self._written_answer, wrap=True)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            label.setMinimumWidth(1)  # so that a long word does not widen the card
            comparison.addWidget(_create_pane("Your answer", label, "quiet"), 1)
        model_answer = RichText(self.variant.answer_markdown)
        comparison.addWidget(_create_pane(self.key_label, model_answer, "accent"), 1)
        for number, rating in enumerate(RATINGS, 1):
            button = self.rating_buttons[rating] = widgets.create_button(
                f"{number}  {rating.title()}", on_click=partial(self._select_rating, rating)
            )
            button.setAccessibleName(rating.title())
            button.setAccessibleDescription(_RATING_DESCRIPTIONS[rating])
            button.setToolTip(_RATING_DESCRIPTIONS[rating])
        self._rating_bar = widgets.wrap_layout(widgets.create_row(*self.rating_buttons.values()))
        self.body.setSpacing(SPACING.m)
        widgets.add_items(self.body, comparison, self._rating_bar)

    def _select_rating(self, rating: Rating) -> None:
        self._rating = rating
        self._submit_response()


def _create_pane(title: str, content: QWidget, tone: str) -> QWidget:
    heading = widgets.create_label(title.upper(), "eyebrow")
    return widgets.CardFrame(
        heading, content, widgets.STRETCH, tone=tone, spacing=SPACING.xs, margin=SPACING.m
    )
