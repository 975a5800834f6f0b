"""The base classes of the answer widgets."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar
from uuid import uuid4

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from studyapp.progress.records import QuizMode
from studyapp.quiz.base import AnyVariant, GradeResult, Response
from studyapp.ui import widgets
from studyapp.ui.context import Context
from studyapp.ui.questions.tile import OptionTile

V = TypeVar("V", bound=AnyVariant)

_FOCUS_OFFSETS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class AnswerWidget(QWidget, Generic[V]):
    """Collects a response and shows its grade. `GradingService` grades and records it."""

    changed = Signal()  # by the student
    submit_text_changed = Signal()
    submit_requested = Signal()  # by a shortcut
    cancel_requested = Signal()  # for a submission that is being graded
    committed = Signal()  # the response is final, but grading is deferred

    help_text = ""  # shown below the input
    submit_text = "Check"  # empty hides the submit button
    give_up_text = "I don't know"  # empty hides the give-up button
    shows_prompt = False  # whether it displays the prompt itself
    shows_key = False  # whether `show_grade` highlights the correct answer
    key_label = "Correct answer"
    asks_confidence = True
    is_wide = False  # whether a quiz widens the card
    saves_own_draft = False

    def __init__(self, context: Context, variant: V) -> None:
        super().__init__()
        self.context, self.variant = context, variant
        self.uid = uuid4().hex  # identifies the attempt, if one is recorded
        self.is_locked = False
        self.body = widgets.create_column(spacing=6)
        self.message_label = widgets.create_label(role="caption", wrap=True)
        self.footer_layout = widgets.create_row()  # the card may append widgets
        self.footer_layout.addWidget(self.message_label, 1)
        self.setLayout(widgets.create_column(self.body, self.footer_layout))
        self.build_ui()
        self.show_message(self.help_text)
        self.changed.connect(self._show_help)

    def build_ui(self) -> None:
        raise NotImplementedError

    def set_mode(self, mode: QuizMode) -> None:
        """Called before the student answers, and never on a result page."""

    def get_response(self) -> list[str]:
        """Return the current response, even if incomplete, in the format of `set_response`."""
        raise NotImplementedError

    def set_response(self, response: Response) -> None:
        raise NotImplementedError

    def restore_draft(self, response: Response) -> None:
        """Show a `response` that was entered but not submitted."""
        self.set_response(response)

    def show_grade(self, grade: GradeResult) -> None:
        """Called after `lock_input`. `grade.part_results` is empty if the student gave up."""

    def show_unreadable_grade(self, grade: GradeResult) -> None:
        """Show why a submission was not an attempt."""
        self.show_message(grade.message, "warning")

    def handle_grading_error(self) -> None:
        """Called if a submission could not be saved, so that it can be submitted again."""

    def commit_response(self, on_ready: Callable[[], None]) -> None:
        """Handle the submit button. Call `on_ready` to submit the response."""
        on_ready()

    def validate_response(self) -> str:
        """Return why the response cannot be submitted yet, or "" if it can."""
        return ""

    def handle_give_up(self) -> None:
        """Called after a give-up has been recorded."""

    def show_as_part(self, label: str) -> None:
        """Adapt to being the part `label` of a larger question."""
        self.setAccessibleName(f"Part {label}")
        self._show_help()

    def take_focus(self) -> None:
        self.setFocus()

    def lock_input(self) -> None:
        self.is_locked = True
        self.show_message("")

    def show_message(self, text: str, tone: str = "") -> None:
        self.message_label.setText(text)
        self.message_label.setVisible(bool(text))
        widgets.set_tone(self.message_label, tone)

    def set_submit_text(self, text: str) -> None:
        self.submit_text = text
        self.submit_text_changed.emit()

    def _show_help(self) -> None:
        self.show_message(self.help_text)


AnyAnswerWidget = AnswerWidget[Any]


class TileAnswerWidget(AnswerWidget[V]):
    """A column of tiles. The arrow keys move between them, and digits call `activate_index`."""

    tiles: list[OptionTile]

    def activate_index(self, index: int) -> None:
        """Handle a digit key, where key 1 is `index` 0. `index` may be out of range."""
        raise NotImplementedError

    @property
    def focused_index(self) -> int | None:
        focus_widget = self.window().focusWidget()
        return next((i for i, tile in enumerate(self.tiles) if tile is focus_widget), None)

    def focus_tile(self, index: int) -> None:
        self.tiles[min(max(index, 0), len(self.tiles) - 1)].setFocus()

    def take_focus(self) -> None:
        self.focus_tile(0)

    def lock_input(self) -> None:
        super().lock_input()
        for tile in self.findChildren(OptionTile):
            tile.lock_input()

    def handle_key(self, event: QKeyEvent) -> bool:
        """Return whether the key was handled."""
        if offset := _FOCUS_OFFSETS.get(event.key()):
            self.focus_tile(0 if self.focused_index is None else self.focused_index + offset)
        elif len(digit := event.text()) == 1 and digit in "123456789":
            self.activate_index(int(digit) - 1)
        else:
            return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(not self.is_locked and self.handle_key(event))
