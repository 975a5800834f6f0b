"""The answer widget for `challenge` questions."""

from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from PySide6.QtWidgets import QWidget

from engine.simulations.common.settings import Settings
from studyapp.common.setting_labels import format_settings
from studyapp.quiz.base import GradeResult, Response, ResponseParseError
from studyapp.quiz.runs import AnySnapshot, RunOutcome, extract_outcome
from studyapp.quiz.types.challenge import ChallengeVariant
from studyapp.ui import widgets
from studyapp.ui.questions.answers.base import AnswerWidget
from studyapp.ui.questions.goal import Requirement, parse_requirements
from studyapp.ui.questions.panel_lease import PanelLease, create_progress_bar
from studyapp.ui.richtext import RichText
from studyapp.ui.theme import SPACING

_REFRESH_INTERVAL_SECONDS = 0.15  # throttles the metric labels during a run
_GOAL_NOT_MET_MESSAGE = "Goal not met. Change a control and try again, with no penalty."


class ChallengeWidget(AnswerWidget[ChallengeVariant]):
    """A run that fails the goal records no attempt. Only giving up is graded wrong."""

    help_text = "This opens a simulation, which F6 moves to. Try as many settings as you like."
    submit_text = "Start the challenge"
    give_up_text = "Give up"
    key_label = "One solution"
    asks_confidence = False

    def build_ui(self) -> None:
        self._snapshot: AnySnapshot | None = None
        self._settings: Settings | None = None  # the student's latest, once the challenge has begun
        self._lease = PanelLease(self.context, self)
        self._lease.snapshot_shown.connect(self._on_snapshot_shown)
        self._lease.lost.connect(self._offer_return)
        self._rows: list[_RequirementRow] = []
        self._progress_bar = create_progress_bar()
        self._is_solved, self._last_refresh_time = False, 0.0

    def get_response(self) -> list[str]:
        return self.variant.extract_response(self._snapshot) if self._snapshot else []

    def set_response(self, response: Response) -> None:
        """Do nothing, because the simulation holds the settings."""

    def restore_draft(self, response: Response) -> None:
        with suppress(ResponseParseError):  # the challenge now has other controls
            self._settings = self.variant.parse_settings(response)
            self._offer_return()

    def commit_response(self, on_ready: Callable[[], None]) -> None:
        if self._lease.is_held:
            on_ready()
            return
        preset = self.variant.preset
        if not self._rows:
            self._show_goal()
        if self._settings:
            preset = preset.model_copy(update={"settings": dict(self._settings)})
        self._lease.show_preset(preset, self.variant.step_count, play=False)
        self.set_submit_text("Submit")

    def validate_response(self) -> str:
        snapshot = self._snapshot
        if snapshot is None or snapshot.settings != self.context.simulation_panel.settings:
            return "The simulation is still loading."
        grade = self.variant.grade_snapshot(snapshot)
        if grade.verdict != "correct":
            return _GOAL_NOT_MET_MESSAGE if grade.verdict == "wrong" else grade.message
        run = self.variant.question.create_run(snapshot.settings)
        run.cache_snapshot(snapshot)  # avoids a rerun
        return ""

    def handle_give_up(self) -> None:
        self._play_solution()

    def show_grade(self, grade: GradeResult) -> None:
        self._progress_bar.hide()
        self._is_solved = grade.verdict == "correct"
        if self._is_solved and self._snapshot:
            # The controls stay usable, so the final result names the settings that produced it.
            settings = format_settings(self._snapshot.settings, self.variant.question.controls)
            label = widgets.create_label(f"Submitted with {settings}.", "caption", wrap=True)
            self.body.addWidget(label)
        if not self._is_solved:
            button = widgets.create_button("Watch a solution", "play", on_click=self._play_solution)
            self.body.addLayout(widgets.create_row(button, widgets.STRETCH))

    def _play_solution(self) -> None:
        self._lease.show_preset(self.variant.solution, self.variant.step_count, play=True)

    def _show_goal(self) -> None:
        question, step_count = self.variant.question, self.variant.step_count
        fields = type(self.variant.preset.resolve_settings()).model_fields
        self._rows = [_RequirementRow(item) for item in parse_requirements(question)]
        title = "GOAL" if not step_count else f"GOAL, AT STEP {step_count:,}"
        controls = ", ".join(
            str(fields[name].title) for name in question.controls if name in fields
        )
        heading = widgets.create_label(title, "eyebrow")
        caption = widgets.create_label(f"You may change: {controls}.", "caption", wrap=True)
        items = heading, *self._rows, self._progress_bar, caption
        self.body.addWidget(widgets.CardFrame(*items, tone="formula", margin=SPACING.m))
        self._progress_bar.setMaximum(step_count or 1)
        self._progress_bar.setVisible(bool(step_count))

    def _on_snapshot_shown(self, snapshot: AnySnapshot) -> None:
        if not self.is_locked:
            previous_settings, self._settings = self._settings, snapshot.settings
            self._snapshot = snapshot
            if previous_settings not in (None, snapshot.settings):
                self.changed.emit()
        is_throttled = perf_counter() < self._last_refresh_time + _REFRESH_INTERVAL_SECONDS
        if self._is_solved or (is_throttled and not snapshot.is_evaluated):
            return
        self._last_refresh_time = perf_counter()
        grade = self.variant.grade_snapshot(snapshot)
        has_ended = grade.verdict != "unreadable"
        for row in self._rows:
            row.show_outcome(extract_outcome(snapshot), has_ended=has_ended)
        progress = self._progress_bar.maximum() if has_ended else snapshot.step_count
        self._progress_bar.setValue(progress)
        if not self.is_locked:
            self._update_message(snapshot, grade)

    def _update_message(self, snapshot: AnySnapshot, grade: GradeResult) -> None:
        if grade.verdict == "correct":
            text = "Goal met. Submit it."
        elif snapshot.status == "diverged":
            text = "The run diverged. Change a control and try again, with no penalty."
        elif grade.verdict == "wrong":
            text = _GOAL_NOT_MET_MESSAGE
        else:
            text = grade.message if snapshot.step_count else "Set the controls, then press Play."
        if text != self.message_label.text():
            self.show_message(text, "good" if grade.verdict == "correct" else "")

    def _offer_return(self) -> None:
        if not self.is_locked:
            self.set_submit_text("Back to the challenge")
            self.show_message("Your settings are kept.")


class _RequirementRow(QWidget):
    def __init__(self, requirement: Requirement) -> None:
        super().__init__()
        self._requirement = requirement
        self._icon_label = widgets.IconLabel("circle")
        self._value_label = widgets.create_label(role="strong")
        text_layout = widgets.create_column(RichText(requirement.markdown), spacing=0)
        if description := requirement.description:
            text_layout.addWidget(widgets.create_label(description, "caption", wrap=True))
        row = widgets.create_row(self._icon_label, text_layout, self._value_label, stretch_index=1)
        self.setLayout(row)

    def show_outcome(self, outcome: RunOutcome, *, has_ended: bool) -> None:
        is_met = self._requirement.condition.evaluate_condition(outcome)
        if has_ended:
            icon, tone = ("check-circle-fill", "good") if is_met else ("x-circle", "bad")
            self._icon_label.set_icon(icon, tone)
        else:
            self._icon_label.set_icon("check-circle" if is_met else "circle")
        status = "Met" if is_met else "Not met"
        self._value_label.setText(self._requirement.format_values(outcome) or status.lower())
        self.setAccessibleDescription(status)
