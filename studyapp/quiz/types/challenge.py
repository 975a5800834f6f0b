"""The `challenge` question type: find simulation settings that meet a goal."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field, model_validator

from engine.formulas import Formula
from engine.simulations.common.settings import Settings
from engine.utils.suggestions import format_suggestion
from studyapp.common.formatting import format_setting_value
from studyapp.quiz.authoring import InvalidQuestionError, NonEmptyText, TextList, ValidationIssue
from studyapp.quiz.base import NormalizeName, Response, Variant
from studyapp.quiz.description import ResponseDescription
from studyapp.quiz.grading import GradeResult, ResponseParseError, create_grade
from studyapp.quiz.math_spans import escape_markdown
from studyapp.quiz.options import format_bullet_list
from studyapp.quiz.preset import Preset, apply_setting_changes
from studyapp.quiz.runs import (
    AnySnapshot,
    RunOutcome,
    SimulationRun,
    compute_max_steps,
    describe_instability,
    extract_outcome,
    format_outcome,
    list_outcome_names,
)
from studyapp.quiz.simulation_question import (
    SimulationQuestion,
    StepCount,
    canonicalize_settings,
    format_setup,
    parse_conditions,
)


@lru_cache(maxsize=256)
def _parse_goal_text(goal: str, simulation_name: str) -> Formula:
    return parse_conditions({("goal",): goal}, list_outcome_names(simulation_name))[0]


class ChallengeQuestion(SimulationQuestion):
    type: Annotated[Literal["challenge"], NormalizeName] = "challenge"
    controls: TextList = Field(
        (), description="The settings the student may change; by default, those in 'solution'."
    )
    goal: NonEmptyText = Field(description="The condition on the metrics to meet, like loss < 0.1.")
    original_goal: NonEmptyText | None = Field(
        None, description="The goal as first published, so that restating it keeps progress."
    )
    steps: StepCount | None = Field(None, description="The step at which the goal is evaluated.")
    solution: dict[str, Any] = Field(
        description="Settings that meet the goal, like {momentum: 0.9}."
    )

    @model_validator(mode="before")
    @classmethod
    def _set_default_controls(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("solution"), dict):
            return {"controls": list(data["solution"])} | data
        return data

    @property
    def preset(self) -> Preset:
        return self._create_preset({}, self.controls)

    def create_solution_preset(self) -> Preset:
        return self._create_preset(dict(self.resolve_solution_settings()), self.controls)

    def create_run(self, settings: Settings) -> SimulationRun:
        step_count = compute_max_steps(settings) if self.steps is None else self.steps
        return SimulationRun(self.sim, settings, step_count)

    def create_runs(self) -> list[SimulationRun]:
        run_settings = self.preset.resolve_settings(), self.resolve_solution_settings()
        return [self.create_run(settings).validate_cost() for settings in run_settings]

    def resolve_solution_settings(self) -> Settings:
        return apply_setting_changes(self.preset.resolve_settings(), self.solution, "solution")

    def is_goal_met(self, outcome: RunOutcome) -> bool:
        """A diverged run has stale metrics, so it meets only a goal that names `diverged`."""
        goal = self._parse_goal()
        is_gradable = "diverged" in goal.variable_names or not outcome["diverged"]
        return goal.evaluate_condition(outcome) and is_gradable

    def has_goal_metrics(self, outcome: RunOutcome) -> bool:
        return outcome.keys() >= self._parse_goal().variable_names | {"diverged"}

    def format_goal_metrics(self, outcome: RunOutcome) -> str:
        names = self._parse_goal().variable_names | ({"diverged"} if outcome["diverged"] else set())
        return format_outcome(outcome, names)

    def _parse_goal(self) -> Formula:
        return _parse_goal_text(self.goal, self.sim)

    def _get_key_data(self) -> object:
        settings = canonicalize_settings(self.settings)
        goal = "".join((self.original_goal or self.goal).split())
        return self.sim, settings, sorted(self.controls), goal, self.steps

    def _find_field_issues(self) -> Iterator[ValidationIssue]:
        yield from super()._find_field_issues()
        if not self.controls:
            message = "Name at least one setting that the student may change."
            yield ValidationIssue(("controls",), message)
        for name in self.solution:
            if name not in self.controls:
                advice = f"Add it to 'controls'. {format_suggestion(name, self.controls)}"
                message = f"The student cannot change '{name}'. {advice}"
                yield ValidationIssue(("solution", name), message)

    def _find_type_issues(self) -> Iterator[ValidationIssue]:
        names = self._parse_goal().variable_names
        initial_run, solution_run = runs = self.create_runs()
        for run in runs:
            run.validate_metrics(names)
        if self.steps is None and not all(run.is_self_terminating() for run in runs):
            advice = "This simulation does not end by itself. Add 'steps' to limit the run."
            raise InvalidQuestionError(ValidationIssue((), advice))
        for run in runs:
            field, run_name = ("goal", "start") if run is initial_run else ("solution", "solution")
            outcome = run.get_outcome()
            is_met, metrics = self.is_goal_met(outcome), self.format_goal_metrics(outcome)
            if run is initial_run and is_met:
                message = f"The goal is met at the start ({metrics})."
                yield ValidationIssue((field,), f"{message} Tighten it, or change 'settings'.")
            elif run is solution_run and not is_met:
                message = f"The solution misses the goal ({metrics}). Change one of them."
                raise InvalidQuestionError(ValidationIssue((field,), message))
            elif reason := describe_instability(
                self.is_goal_met, names, outcome, run.perturb_settings().get_outcome()
            ):
                advice = f"Move the goal, or the {run_name} away from it."
                yield ValidationIssue((field,), f"{reason} {advice}")


class ChallengeVariant(Variant[ChallengeQuestion, Settings]):
    """A response is `KEY=VALUE` for each setting changed. Grading runs the simulation."""

    def _initialize_state(self, rng: Random) -> None:
        self.preset, self.step_count = self.question.preset, self.question.steps

    @property
    def solution(self) -> Preset:
        return self.question.create_solution_preset()

    @property
    def correct_response(self) -> list[str]:
        return self._format_assignments(self.question.resolve_solution_settings())

    @property
    def answer_markdown(self) -> str:
        return self._format_response(self.question.resolve_solution_settings())

    @property
    def description(self) -> ResponseDescription:
        fields = type(self.preset.resolve_settings()).model_fields
        controls = (name for name in self.question.controls if name in fields)
        return ResponseDescription(
            "entry",
            f"{format_setup(self.preset, self.step_count)} Write the settings you would use.",
            field_names=tuple(fields[name].title or name for name in controls),
            preset=self.preset,
        )

    @property
    def printed_key(self) -> str:
        goal = escape_markdown(self.question.goal)
        return f"Any settings that give {goal}, such as:\n\n{self.answer_markdown}"

    def extract_response(self, snapshot: AnySnapshot) -> list[str]:
        return self._format_assignments(snapshot.settings)

    def parse_settings(self, response: Response) -> Settings:
        """The inverse of `extract_response`. Raises `ResponseParseError`."""
        return self._parse_response(response)

    def grade_snapshot(self, snapshot: AnySnapshot) -> GradeResult:
        """Grade the live simulation. Until its run has ended, the verdict is "unreadable"."""
        try:
            self._validate_changes(snapshot.settings)
            if self.step_count is not None and snapshot.step_count > self.step_count:
                raise ResponseParseError(
                    f"The goal is graded at step {self.step_count}. Reset and run again."
                )
            if not self.question.create_run(snapshot.settings).is_final_snapshot(snapshot):
                end_text = "its end" if self.step_count is None else f"step {self.step_count}"
                raise ResponseParseError(f"Let the simulation run to {end_text}.")
        except ResponseParseError as error:
            return GradeResult("unreadable", 0.0, message=str(error))
        return self._grade_outcome(extract_outcome(snapshot))

    def _parse_response(self, response: Response) -> Settings:
        if not response:
            raise ResponseParseError(self._syntax_hint)
        initial = self.preset.resolve_settings()
        changes = dict(map(self._parse_assignment, response))
        try:
            settings = apply_setting_changes(initial, changes, "settings")
        except InvalidQuestionError as error:
            raise ResponseParseError(str(error)) from None
        self._validate_changes(settings)
        return settings

    def _parse_assignment(self, text: str) -> tuple[str, Any]:
        name, separator, value = text.partition("=")
        try:
            if separator and "&" not in value:  # YAML anchors allow exponential expansion
                return name.strip(), yaml.load(value, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            pass
        raise ResponseParseError(self._syntax_hint)

    @property
    def _syntax_hint(self) -> str:
        return f"Give settings as KEY=VALUE, choosing from {', '.join(self.question.controls)}."

    def _validate_changes(self, settings: Settings) -> None:
        initial, controls = self.preset.resolve_settings(), self.question.controls
        if type(settings) is not type(initial):
            raise ResponseParseError("Another simulation is open. Go back to the challenge.")
        # A control may change dependent settings: `curve` resets the start position, for example.
        locked_names = settings.get_changed_names(initial) - set(controls)
        if locked_names and settings != _copy_settings(initial, settings, controls):
            allowed, locked = ", ".join(controls), ", ".join(sorted(locked_names))
            raise ResponseParseError(f"Only {allowed} may be changed here, not {locked}.")

    def _find_changed_controls(self, settings: Settings) -> tuple[str, ...]:
        """Return the controls to assign to turn the initial settings into `settings`."""
        initial, controls = self.preset.resolve_settings(), self.question.controls
        names = tuple(name for name in controls if name in settings.get_changed_names(initial))
        is_sufficient = names and settings == _copy_settings(initial, settings, names)
        return names if is_sufficient else controls

    def _format_assignments(self, settings: Settings) -> list[str]:
        values, names = settings.model_dump(mode="json"), self._find_changed_controls(settings)
        return [f"{name}={_to_yaml(values.get(name))}" for name in names]

    def _format_response(self, settings: Settings) -> str:
        fields = type(settings).model_fields
        values = settings.model_dump(mode="json")
        names = (name for name in self._find_changed_controls(settings) if name in fields)
        lines = [f"{fields[name].title}: {format_setting_value(values[name])}" for name in names]
        return format_bullet_list([escape_markdown(line) for line in lines])

    def create_grading_runs(self, response: Response) -> list[SimulationRun]:
        return [self.question.create_run(self._parse_response(response))]

    def _is_slow_to_grade(self, settings: Settings) -> bool:
        return not self.question.create_run(settings).is_cached

    def _compute_grade(self, settings: Settings) -> GradeResult:
        run = self.question.create_run(settings)
        try:
            if not run.is_cached:
                run.validate_cost()
        except InvalidQuestionError as error:
            raise ResponseParseError(str(error)) from None
        return self._grade_outcome(run.get_outcome())

    def grade_metrics(self, metrics: RunOutcome) -> GradeResult | None:
        return self._grade_outcome(metrics) if self.question.has_goal_metrics(metrics) else None

    def _grade_outcome(self, outcome: RunOutcome) -> GradeResult:
        message = f"At the end of the run, {self.question.format_goal_metrics(outcome)}."
        grade = create_grade(self.question.is_goal_met(outcome))
        return replace(grade, message=message, metrics=tuple(outcome.items()))


def _copy_settings(base: Settings, source: Settings, names: tuple[str, ...]) -> Settings | None:
    """Return `base` with the settings `names` copied from `source`, or None if that is invalid."""
    changes = {name: value for name, value in source if name in names}
    try:
        return apply_setting_changes(base, changes, "settings")
    except InvalidQuestionError:
        return None


def _to_yaml(value: Any) -> str:
    is_word = isinstance(value, str) and value.isidentifier()
    return value if is_word else json.dumps(value, ensure_ascii=False)
