"""Creates the `RunRecord` of a simulation."""

from datetime import datetime
from math import isfinite
from typing import Any
from uuid import uuid4

import numpy as np

from engine import simulations
from engine.data import imported_files
from engine.simulations.common.base import AnySimulation, RunStatus, Snapshot
from engine.simulations.common.commands import RunCommand
from engine.simulations.common.history import LearningCurve
from engine.simulations.common.settings import Settings
from studyapp.progress.run_records import CurveRecord, RunInputs, RunRecord

_CURVE_DIGITS = 7  # significant digits, about the precision of float32


def get_simulation_name(simulation_class: type[AnySimulation]) -> str:
    """The name in `SIMULATION_NAMES`, from the module path engine.simulations.NAME.simulation."""
    return simulation_class.__module__.removeprefix(f"{simulations.__name__}.").partition(".")[0]


def _create_curve_record(curve: LearningCurve) -> CurveRecord:
    is_finite = np.isfinite(curve.y)
    return CurveRecord(
        quantity=curve.quantity,
        series=curve.series,
        x_label=curve.x_label,
        x=curve.x[is_finite].tolist(),
        y=tuple(float(f"{y:.{_CURVE_DIGITS}g}") for y in curve.y[is_finite].tolist()),
    )


def create_run_inputs(
    simulation_name: str,
    initial_settings: Settings,
    commands: tuple[RunCommand, ...] = (),
    step_count: int = 0,
    status: RunStatus = "running",
) -> RunInputs:
    settings = initial_settings.model_dump(mode="json")
    changed_values = (value for command in commands for value in command.changes.values())
    references = imported_files.find_references([*settings.values(), *changed_values])
    return RunInputs(
        simulation=simulation_name,
        settings=settings,
        commands=commands,
        step_count=step_count,
        status=status,
        data_references=tuple(dict.fromkeys(references)),
    )


def get_run_inputs(simulation_name: str, run: AnySimulation | Snapshot[Any, Any]) -> RunInputs:
    return create_run_inputs(
        simulation_name, run.initial_settings, run.commands, run.step_count, run.status
    )


def create_run_record(
    simulation: AnySimulation,
    *,
    uid: str | None = None,
    sweep_id: str | None = None,
    evaluate: bool = True,
) -> RunRecord:
    """Record `simulation` at its current step, without affecting the run.

    If `evaluate` is false, the expensive metrics are omitted, or from the latest evaluation.
    """
    with np.errstate(all="ignore"):
        metrics = simulation.evaluate_metrics() if evaluate else simulation.get_interim_metrics()
    return RunRecord(
        **dict(get_run_inputs(get_simulation_name(type(simulation)), simulation)),
        uid=uid or uuid4().hex,
        metrics={name: float(value) for name, value in metrics.items() if isfinite(value)},
        curves={c.name: _create_curve_record(c) for c in simulation.get_learning_curves()},
        created=datetime.now().astimezone(),
        sweep_id=sweep_id,
    )
