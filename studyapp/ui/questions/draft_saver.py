"""Saves the unsubmitted response to a lesson's question while the student enters it."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QTimer

from studyapp.progress.errors import StorageError
from studyapp.progress.tracker import ProgressTracker
from studyapp.ui.questions.answers import AnyAnswerWidget

_SAVE_DELAY_MS = 400


class DraftSaver(QObject):
    """Restores the draft of `answer`, and saves it after each change and when it is hidden."""

    def __init__(self, tracker: ProgressTracker, answer: AnyAnswerWidget) -> None:
        super().__init__(answer)
        self._tracker, self._answer = tracker, answer
        self._response: list[str] = []
        self.hint_count = 0
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_DELAY_MS)
        self._timer.timeout.connect(self._save_draft)
        try:
            if draft := tracker.get_lesson_draft(answer.variant):
                self._response, self.hint_count = list(draft.response), draft.hint_count
        except StorageError as error:
            answer.show_message(f"Your draft could not be loaded. {error}", "bad")
        if self._response:
            answer.restore_draft(self._response)
        if not answer.saves_own_draft:
            answer.changed.connect(self._record_response)
        answer.committed.connect(self._clear_draft)
        answer.installEventFilter(self)

    def set_hint_count(self, hint_count: int) -> None:
        self.hint_count = hint_count
        self._save_draft()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() == QEvent.Type.Hide and self._timer.isActive():
            self._save_draft()
        return False

    def _clear_draft(self) -> None:
        with suppress(StorageError):  # recording the attempt retries, and reports the error
            self._tracker.clear_lesson_draft(self._answer.variant.question)

    def _record_response(self) -> None:
        self._response = self._answer.get_response()
        self._timer.start()

    def _save_draft(self) -> None:
        self._timer.stop()
        if not self._answer.is_locked:  # it has been submitted, which clears the draft
            try:
                self._tracker.save_lesson_draft(
                    self._answer.variant, self._response, self.hint_count
                )
            except StorageError as error:
                self._answer.show_message(f"Your draft could not be saved. {error}", "bad")
