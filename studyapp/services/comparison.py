"""Groups runs over their seeds, labels the groups by what differs, and ranks them."""

import math
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from engine import simulations
from engine.optim.optimizers import MOMENTUM_RULES
from engine.simulations.common.base import Ranking
from engine.simulations.common.training_settings import describe_momentum
from studyapp.common.formatting import format_count, format_metric_name
from studyapp.common.setting_labels import format_value
from studyapp.progress.run_records import RunRecord
from studyapp.services.setting_differences import (
    Configuration,
    build_configuration,
    collect_factors,
    describe_configuration,
    format_shared_settings,
    freeze_value,
    get_run_controls,
    get_setting_title,
    lowercase_title,
)

_VALIDATION_RANKINGS = (
    Ranking("validation_accuracy", "maximize"),
    Ranking("validation_loss", "minimize"),
)
_TIEBREAK_METRIC = "validation_loss"  # lower is better
_RANKING_DIGITS = 12  # equal means of different values can differ by rounding error
_MAX_LISTED_CHANGES = 2


class MetricSummary(NamedTuple):
    mean: float
    std: float | None  # the sample standard deviation; None for a single seed


@dataclass(eq=False)
class RunGroup:
    """Runs that differ only in their seed. `key` identifies the group while its runs progress."""

    key: Hashable
    configuration: Configuration
    runs: list[RunRecord] = field(default_factory=list)
    label: str = ""
    rank: int | None = None  # None if any run diverged, or none has the ranking metric
    is_pending: bool = False  # one of its runs has not ended

    @cached_property
    def distinct_runs(self) -> list[RunRecord]:
        """The longest run of each seed: a repeated run would understate the standard deviation."""
        runs = sorted(self.runs, key=lambda run: run.step_count)
        return list({run.seed: run for run in runs}.values())

    @cached_property
    def diverged_runs(self) -> list[RunRecord]:
        return [run for run in self.distinct_runs if run.status == "diverged"]

    @cached_property
    def scored_runs(self) -> list[RunRecord]:
        """The runs that are averaged: those that neither diverged nor lag behind another seed."""
        runs = [run for run in self.distinct_runs if run.metrics and run.status != "diverged"]
        max_step_count = max((run.step_count for run in runs), default=0)
        return [run for run in runs if run.status == "finished" or run.step_count == max_step_count]

    @property
    def step_count(self) -> int:
        return max(run.step_count for run in self.scored_runs or self.runs)

    @property
    def note(self) -> str:
        return "\n".join(dict.fromkeys(run.note for run in self.runs if run.note))

    @cached_property
    def live_changes(self) -> str:
        return describe_live_changes(self.runs[0])

    def describe_status(self) -> str:
        """Return the exceptions to a complete result, or an empty string."""
        run_count, diverged_count = len(self.distinct_runs), len(self.diverged_runs)
        if diverged_count:
            return (
                "diverged"
                if diverged_count == run_count
                else f"{diverged_count} of {run_count} diverged"
            )
        if not self.scored_runs:
            return "queued" if self.is_pending else "no result"
        missing_count = run_count - len(self.scored_runs)
        return f"{missing_count} of {run_count} incomplete" if missing_count else ""

    def summarize_metric(self, name: str) -> MetricSummary | None:
        values = [run.metrics[name] for run in self.scored_runs if name in run.metrics]
        if not values:
            return None
        mean = math.fsum(values) / len(values)
        if len(values) == 1:
            return MetricSummary(mean, None)
        deviation_norm = math.hypot(*(value - mean for value in values))
        return MetricSummary(mean, deviation_norm / math.sqrt(len(values) - 1))


def _list_live_changes(run: RunRecord) -> list[tuple[int, str, object]]:
    """Return (step, name, value) for each action and each change that can affect the results."""
    controls = get_run_controls(run.simulation)
    changes: list[tuple[int, str, object]] = []
    for command in run.commands:
        values = {**command.changes, **command.splices}.items()
        changes += [(command.step, name, freeze_value(v)) for name, v in values if name in controls]
        if command.action:
            changes.append((command.step, command.action, None))
    return changes


def describe_live_changes(run: RunRecord) -> str:
    """Return text such as "learning rate η → 0.01 at step 200", with each setting's last change."""
    changes, descriptions = _list_live_changes(run), {}
    counts = Counter(name for _, name, _ in changes)
    for step, name, value in changes:
        if name not in get_run_controls(run.simulation):
            change = name.replace("_", " ")
        else:
            title = lowercase_title(get_setting_title(run.simulation, name))
            is_list = isinstance(value, tuple)
            change = f"{title} edited" if is_list else f"{title} → {format_value(value)}"
        suffix = f" (last of {counts[name]:,} changes)" if counts[name] > 1 else ""
        descriptions[name] = f"{change} at step {step:,}{suffix}"
    omitted_count = len(descriptions) - _MAX_LISTED_CHANGES
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(list(descriptions.values())[:_MAX_LISTED_CHANGES]) + suffix


def _group_runs(runs: Iterable[RunRecord], average_seeds: bool) -> list[RunGroup]:
    groups: dict[Hashable, RunGroup] = {}
    for run in runs:
        configuration = build_configuration(run.simulation, run.settings)
        key: Hashable = run.uid
        if average_seeds:
            configuration.pop("seed", None)
            # Outside a sweep, a run is stopped by hand, so its length is one of its settings.
            length = run.sweep_id or (run.step_count if run.status == "running" else None)
            key = tuple(configuration.items()), tuple(_list_live_changes(run)), run.name, length
        groups.setdefault(key, RunGroup(key, configuration)).runs.append(run)
    return list(groups.values())


def _select_ranking(runs: Sequence[RunRecord]) -> Ranking | None:
    """Return the declared ranking or, across simulations, a validation metric that all have."""
    classes = [simulations.get_simulation_class(name) for name in {run.simulation for run in runs}]
    rankings = {simulation.ranking for simulation in classes}
    if len(rankings) <= 1:
        return next(iter(rankings), None)
    for ranking in _VALIDATION_RANKINGS:
        if all(ranking.metric in simulation.metrics for simulation in classes):
            return ranking
    return None


def format_metric_title(name: str) -> str:
    return format_metric_name(name).capitalize()


class Comparison:
    """`groups` are in the order of `runs`, and `ranked_groups` from best to worst.

    `factors` are the settings that differ. Without `average_seeds`, each run is its own group.
    `pending_uids` are the runs that a sweep has yet to finish.
    """

    def __init__(
        self,
        runs: Iterable[RunRecord],
        average_seeds: bool = True,
        pending_uids: Container[str] = (),
    ) -> None:
        self.runs = tuple(runs)
        self.groups = _group_runs(self.runs, average_seeds)
        for group in self.groups:
            group.is_pending = any(run.uid in pending_uids for run in group.runs)
        self._configurations = [group.configuration for group in self.groups]
        factors = collect_factors(self._configurations)
        self.factors = [factor for factor in factors if len(factor.values) > 1]
        conventions = next((f.values for f in factors if f.name == "momentum_convention"), ())
        # That of every run with momentum. If they differ, the convention is a factor instead.
        self.momentum_convention = conventions[0] if len(conventions) == 1 else None
        if self.momentum_convention:
            labels = {"momentum": f"Momentum ({format_value(self.momentum_convention)})"}
            self.factors = [
                replace(f, labels=labels) if f.name == "optimizer" else f for f in self.factors
            ]
        self.ranking = _select_ranking(self.runs)
        self._has_broken_tie = False
        self._label_groups()
        self.ranked_groups = self._rank_groups()

    def _label_groups(self) -> None:
        for group in self.groups:
            parts = describe_configuration(group.configuration, self.factors)
            differences = ", ".join(filter(None, [*parts, group.live_changes]))
            group.label = ": ".join(filter(None, [group.runs[0].name, differences]))
        for duplicates in self._find_duplicate_labels():
            if len({group.step_count for group in duplicates}) > 1:
                for group in duplicates:
                    length = format_count(group.step_count, "step")
                    group.label = ", ".join(filter(None, [group.label, length]))
        for duplicates in self._find_duplicate_labels():
            for number, group in enumerate(duplicates, 1):
                group.label = f"{group.label or 'run'} #{number}"
        for group in self.groups:
            group.label = group.label or (
                "other settings" if self.factors else "unchanged settings"
            )

    def _find_duplicate_labels(self) -> list[list[RunGroup]]:
        groups_by_label: dict[str, list[RunGroup]] = {}
        for group in self.groups:
            groups_by_label.setdefault(group.label, []).append(group)
        return [groups for groups in groups_by_label.values() if len(groups) > 1]

    def _compute_costs(self, group: RunGroup) -> tuple[float, float]:
        """Return the ranking metric and its tiebreak, both to be minimized, or else infinity."""
        if not (self.ranking and (summary := group.summarize_metric(self.ranking.metric))):
            return math.inf, math.inf
        sign = -1 if self.ranking.direction == "maximize" else 1
        tiebreak = group.summarize_metric(_TIEBREAK_METRIC)
        mean = float(f"{summary.mean:.{_RANKING_DIGITS}g}")
        return sign * mean, tiebreak.mean if tiebreak else math.inf

    def _rank_groups(self) -> list[RunGroup]:
        costs = {group: self._compute_costs(group) for group in self.groups}
        groups = sorted(self.groups, key=lambda group: (bool(group.diverged_runs), costs[group]))
        rank, previous_costs = 0, (math.nan, math.nan)
        for position, group in enumerate(groups, 1):
            if not group.diverged_runs and math.isfinite(costs[group][0]):
                if costs[group] != previous_costs:
                    rank = position
                    self._has_broken_tie |= costs[group][0] == previous_costs[0]
                group.rank, previous_costs = rank, costs[group]
        return groups

    @property
    def has_multiple_seeds(self) -> bool:
        return any(len(group.distinct_runs) > 1 for group in self.groups)

    def get_default_title(self) -> str:
        names = dict.fromkeys(run.simulation for run in self.runs)
        title = " and ".join(simulations.get_simulation_class(name).title for name in names)
        titles = [lowercase_title(f.title) for f in self.factors if f.name != "simulation"]
        return f"{title}: comparison by {' and '.join(titles)}" if 0 < len(titles) <= 3 else title

    def describe_ranking(self) -> str:
        text = "Not ranked: these runs have no validation metric in common."
        if self.ranking:
            text = f"Ranked by {format_metric_title(self.ranking.metric).lower()}"
            text += ", with ties broken by validation loss." if self._has_broken_tie else "."
        if self.has_multiple_seeds:
            text += " Values are the mean ± sample standard deviation over seeds."
        return text

    def describe_momentum_rule(self) -> str:
        """Return the update rule that all runs with momentum share, or an empty string."""
        if self.momentum_convention not in MOMENTUM_RULES:
            return ""
        return describe_momentum(self.momentum_convention).replace("\n", " ") + "."

    def describe_settings(self) -> str:
        """List the settings that all runs share, their seeds and the rule of momentum."""
        parts = [format_shared_settings(self._configurations)]
        if not any("seed" in configuration for configuration in self._configurations):
            seeds = collect_factors(
                [{"simulation": run.simulation, "seed": run.seed} for run in self.runs]
            )[-1].values
            parts.append(
                f"{'Seeds' if len(seeds) > 1 else 'Seed'}: {format_value(seeds).strip('[]')}"
            )
        return f"{'; '.join(filter(None, parts))}. {self.describe_momentum_rule()}".rstrip()
