"""`Simulation`, the base class that runs steps from settings and returns immutable snapshots."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args

import numpy as np

from engine.simulations.common.commands import RunCommand, create_settings_command
from engine.simulations.common.diagnostics import DiagnosticsCollector, NetworkDiagnostics, Probe
from engine.simulations.common.history import LearningCurve, find_learning_curves
from engine.simulations.common.message import Message as Message
from engine.simulations.common.settings import Remedy, Settings
from engine.training.training_setup import TrainingSetup
from engine.utils.errors import DivergenceError
from engine.utils.matmul import limit_blas_threads

S = TypeVar("S", bound=Settings)
P = TypeVar("P")

RunStatus = Literal["running", "finished", "diverged"]

# Only these settings can cause a divergence that occurs before the first update.
_INITIAL_STATE_SETTINGS = ("initializer", "gain", "weights", "inputs")


@dataclass(frozen=True)
class Ranking:
    """The metric that orders the runs of a sweep. It is never computed on test data."""

    metric: str
    direction: Literal["maximize", "minimize"]


@dataclass(frozen=True)
class LiveChange:
    """The first change to a live setting during a run."""

    step: int
    initial_value: Any


@dataclass(frozen=True)
class Snapshot(Generic[S, P]):
    """The state of a run at one step. It is immutable, so any thread may read it."""

    settings: S
    status: RunStatus
    step_count: int
    metrics: Mapping[str, float]
    message: Message
    pane_messages: Mapping[str, Message]  # overrides `message`, by pane name
    view_data: P
    is_evaluated: bool  # the metrics were computed at exactly this step
    # By setting name. If there are any, a new run with `settings` would give another result.
    live_changes: Mapping[str, LiveChange]
    initial_settings: S
    commands: tuple[RunCommand, ...]
    diagnostics: Sequence[NetworkDiagnostics] = ()  # one per `Probe`
    diagnosis: Message | None = None  # replaces `message`, except in a locked question


class Simulation(ABC, Generic[S, P]):
    """A seeded, steppable experiment.

    The same settings and step count give the same result however the steps are grouped, and
    with or without snapshots: `evaluate_model`, `get_metrics`, `get_view_data` and `get_status`
    have no effect on the run.
    """

    title: ClassVar[str]
    summary: ClassVar[str]
    settings_type: ClassVar[type[Settings]]
    metrics: ClassVar[Mapping[str, str]]  # name -> description
    # The metrics that `get_metrics` omits where they do not apply, like accuracy in regression.
    conditional_metrics: ClassVar[frozenset[str]] = frozenset()
    panes: ClassVar[Mapping[str, str]]  # name -> title
    main_controls: ClassVar[tuple[str, ...]]  # the controls shown if a lesson specifies none
    # At normal speed. math.inf is unthrottled, and 0 means that the simulation has no steps.
    steps_per_second: ClassVar[float] = 0
    ranking: ClassVar[Ranking | None] = None  # required if the simulation has steps
    default_sweep_epochs: ClassVar[int] = 0  # the suggested length of a sweep; 0 suggests steps
    max_replay_steps: ClassVar[int] = sys.maxsize  # bounds the latency of a drag
    # The methods without arguments that a view or a saved run may call through `run_action`.
    actions: ClassVar[tuple[str, ...]] = ("reset",)

    def __init__(self, settings: S, needs_curves: bool = True) -> None:
        """Without `needs_curves`, a simulation may skip evaluations that affect no metric."""
        limit_blas_threads()
        self.needs_curves = needs_curves
        self.settings = settings
        self.reset_count = 0
        self.reset()

    @abstractmethod
    def initialize_state(self) -> None:
        """Build the state at step 0 from `self.settings`, using `self.rng`."""

    def step(self) -> None:
        """Apply one update. `self.step_count` is incremented afterwards.

        Set `self.status` to "finished" at the end. On divergence, keep the last finite state
        and raise `DivergenceError`.
        """
        raise NotImplementedError(f"{self.title} sets steps_per_second but does not implement step")

    def can_finish(self) -> bool:
        """Whether a run with these settings can ever set "finished"."""
        return self.status == "finished"

    def has_passed_stop_criterion(self, name: str) -> bool:
        """Whether the "stop" setting `name` would have ended this run at an earlier step."""
        return False

    def apply_live_settings(self, changed_names: set[str]) -> None:
        """Update the state derived from the live settings in `changed_names`."""

    def evaluate_model(self) -> None:
        """Recompute the metrics that are too expensive to compute on every frame."""

    def evaluate_chunk(self) -> bool:
        """Run one short chunk of `evaluate_model`, and return whether it is complete."""
        self.evaluate_model()
        return True

    @abstractmethod
    def get_metrics(self) -> dict[str, float]:
        """A finite number for each name in `metrics` that applies to this run."""

    @abstractmethod
    def get_view_data(self) -> P:
        """The input of the view: a frozen dataclass of numbers and read-only arrays."""

    @abstractmethod
    def get_status(self) -> Message:
        """The status message for the current state of the run."""

    def get_interim_metrics(self) -> dict[str, float]:
        """The metrics of a sweep's unfinished run. Override it to omit the expensive ones."""
        return self.get_metrics()

    def get_epoch_count(self) -> float:
        """The `epochs` metric, if declared. Override it where `get_metrics` is expensive."""
        return self.get_metrics()["epochs"]

    def get_text_output(self) -> str:
        """Text that the model has generated, for the command line to print."""
        return ""

    def get_learning_curves(self) -> list[LearningCurve]:
        """The curves that are saved with the run: by default, each `History` with a quantity."""
        return find_learning_curves(self)

    def get_probes(self) -> Sequence[Probe]:
        """The networks of the Diagnostics page. Add `DIAGNOSTICS_PANE` to `panes` as well."""
        return ()

    def can_show_diagnosis(self) -> bool:
        """Whether a fault may replace `get_status`, which can have a better explanation."""
        return True

    def get_training_setup(self) -> TrainingSetup:
        """The network and its data. Overriding it adds the PyTorch script to the Export menu."""
        raise NotImplementedError(f"{self.title} does not export a network")

    def get_pane_statuses(self, metrics: Mapping[str, float]) -> Mapping[str, Message]:
        """The status message of each pane that `get_status` does not describe."""
        return {}

    def get_divergence_status(self, error: DivergenceError) -> Message:
        """The cause of `error`, with the settings that can prevent it."""
        remedies = self.get_remedy_messages(error.step_count)
        if error.step_count == 0:
            return Message("common.initial_loss_too_large", remedies=remedies)
        return Message("common.weights_too_large", remedies=remedies)

    def get_remedy_messages(
        self, step_count: int | None = None, **extra_remedies: Remedy
    ) -> list[Message]:
        """One clause per `Remedy`, with the settings that can cause divergence at `step_count`."""
        labels: dict[Remedy, list[Message]] = {remedy: [] for remedy in get_args(Remedy)}
        for name, remedy in (self.settings.get_divergence_remedies() | extra_remedies).items():
            if step_count != 0 or name in _INITIAL_STATE_SETTINGS:
                title = type(self.settings).model_fields[name].title
                value = getattr(self.settings, name)
                labels[remedy].append(
                    Message("common.numeric_setting", title=title, value=value)
                    if isinstance(value, int | float)
                    else Message("common.setting", title=title)
                )
        return [
            Message("common.remedy", direction=remedy, labels=items)
            for remedy, items in labels.items()
            if items
        ]

    @classmethod
    def describe_metric(
        cls, name: str, settings: S, metrics: Mapping[str, float]
    ) -> Message | None:
        """A clause for the metric `name`, if its bare value would mislead as evidence."""
        return None

    def reset(self) -> None:
        self.step_count = 0
        self.reset_count += 1
        # A new run with `initial_settings`, and `commands` at their steps, reproduces this one.
        self.initial_settings = self.settings
        self.commands: tuple[RunCommand, ...] = ()
        self.status: RunStatus = "running" if self.steps_per_second else "finished"
        self.rng = np.random.default_rng(self.settings.seed)
        self._divergence_status: Message | None = None
        self._live_changes: dict[str, LiveChange] = {}
        with np.errstate(all="ignore"):
            self.initialize_state()
            self._diagnostics = DiagnosticsCollector(self.get_probes(), self.steps_per_second)

    def advance(self, step_count: int = 1) -> None:
        """Run up to `step_count` steps, stopping early if the run ends."""
        with np.errstate(all="ignore"):
            try:
                for _ in range(step_count):
                    if self.status != "running":
                        break
                    self.step()
                    self.step_count += 1
            except DivergenceError as error:
                self.record_divergence(error)

    def record_divergence(self, error: DivergenceError) -> None:
        self.status, self._divergence_status = "diverged", self.get_divergence_status(error)
        self._diagnostics.invalidate()

    def apply_settings(self, settings: S) -> None:
        """Switch to `settings`, restarting or replaying only if a changed `Effect` requires it."""
        changed_names = settings.get_changed_names(self.settings)
        effects = {settings.get_control(name).effect for name in changed_names}
        previous_settings, previous_step_count = self.settings, self.step_count
        self.settings = settings
        if "restart" in effects or (effects == {"live"} and self._needs_new_run(changed_names)):
            self.reset()
        elif "replay" in effects:
            self.reset()
            self.advance(min(previous_step_count, self.max_replay_steps))
        elif changed_names:
            self._log_settings_change(previous_settings, changed_names)
            for name in sorted(changed_names):
                self._record_live_change(name, getattr(previous_settings, name))
            with np.errstate(all="ignore"):
                self.apply_live_settings(changed_names)
            if any(settings.get_control(name).scope != "view" for name in changed_names):
                self._diagnostics.invalidate()

    def _log_settings_change(self, previous_settings: S, changed_names: set[str]) -> None:
        if self.step_count or self.commands:
            step, settings = self.step_count, self.settings
            command = create_settings_command(step, previous_settings, settings, changed_names)
            self.commands += (command,)
        else:
            self.initial_settings = self.settings

    def run_action(self, name: str) -> None:
        """Call the method `name`, which must be in `actions`, and log it for replay."""
        if name not in self.actions:
            raise ValueError(f"action={name!r} is not one of {', '.join(self.actions)}")
        self.commands += (RunCommand(step=self.step_count, action=name),)
        with np.errstate(all="ignore"):
            getattr(self, name)()
        self._diagnostics.invalidate()

    def _needs_new_run(self, changed_names: set[str]) -> bool:
        """Whether a change to the live settings `changed_names` must restart an idle run."""
        scopes = {self.settings.get_control(name).scope for name in changed_names}
        if self.status == "diverged":
            return True
        if self.step_count == 0:
            return bool(scopes & {"update", "state"})
        return self.status == "finished" and "update" in scopes

    def _record_live_change(self, name: str, previous_value: Any) -> None:
        scope = self.settings.get_control(name).scope
        first = self._live_changes.setdefault(name, LiveChange(self.step_count, previous_value))
        is_reverted = first == LiveChange(self.step_count, getattr(self.settings, name))
        if (
            scope == "view"
            or (scope == "update" and is_reverted)
            or (scope == "stop" and not self.has_passed_stop_criterion(name))
        ):
            del self._live_changes[name]

    def evaluate_metrics(self) -> dict[str, float]:
        """Evaluate the model and return the metrics at exactly this step."""
        with np.errstate(all="ignore"):
            self.evaluate_model()
            return self.get_metrics()

    def take_snapshot(self, evaluate: bool = True, inspect: bool = True) -> Snapshot[S, P]:
        """Without `inspect`, the diagnostics may be those of an earlier step."""
        with np.errstate(all="ignore"):
            metrics = self.evaluate_metrics() if evaluate else self.get_metrics()
            diagnostics = self._diagnostics.collect(
                self.get_probes, evaluate, allow_stale=not inspect
            )
            return Snapshot(
                self.settings,
                self.status,
                self.step_count,
                metrics,
                self._divergence_status or self.get_status(),
                {} if self._divergence_status else self.get_pane_statuses(metrics),
                self.get_view_data(),
                evaluate,
                dict(self._live_changes),
                self.initial_settings,
                self.commands,
                diagnostics,
                self._select_diagnosis(diagnostics),
            )

    def _select_diagnosis(self, diagnostics: Sequence[NetworkDiagnostics]) -> Message | None:
        if status := self._divergence_status:
            if status.code != "common.weights_too_large":
                return None
            cause = self._diagnostics.diagnose_divergence()
            remedies = status.values["remedies"]
            return cause and Message("common.diverged", cause=cause, remedies=remedies)
        faults = [network.fault for network in diagnostics if network.is_primary and network.fault]
        return faults[0] if faults and self.can_show_diagnosis() else None


AnySimulation = Simulation[Any, Any]
