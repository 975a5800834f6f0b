import multiprocessing
import subprocess
import sys

import psutil
import pytest

from engine.simulations import get_simulation_class
from studyapp.services.sweep.execution import RunRequest, execute_request
from studyapp.services.sweep.plan import SweepPlan
from studyapp.services.sweep.pool import WorkerPool
from studyapp.services.sweep.session import SweepSession

UNREACHABLE_STEP_COUNT = 10**9
# The worker inherits stdout, so that pipe closes only once both processes have exited.
ORPHAN_SCRIPT = """
import os
from studyapp.services.sweep.plan import SweepPlan
from studyapp.services.sweep.pool import WorkerPool
from studyapp.services.sweep.session import SweepSession

session = SweepSession(SweepPlan("playground", {}, 10**9), WorkerPool(1))
assert session.poll_updates(120)[0].record.step_count
print("running", flush=True)
os._exit(0)
"""


@pytest.fixture
def pool():
    pool = WorkerPool(1)
    yield pool
    pool.close()
    assert not multiprocessing.active_children()


def poll_until(session, condition):
    while not condition():
        assert session.poll_updates(120)


def execute_group(simulation, settings_by_uid, length, unit="steps"):
    updates = []
    execute_request(RunRequest("sweep", simulation, settings_by_uid, length, unit), updates.extend)
    final_updates = [update for update in updates if update.is_final]
    assert sorted(update.uid for update in final_updates) == sorted(settings_by_uid)
    return {update.uid: update for update in final_updates}


def execute_in_process(simulation, settings, length, unit="steps"):
    return execute_group(simulation, {"run": settings}, length, unit)["run"]


@pytest.mark.parametrize(("batch_size", "step_count"), [(10, 50), (7, 72), (256, 2)])
def test_length_in_epochs_equals_the_simulation_at_that_step(batch_size, step_count):
    record = execute_in_process("playground", {"batch_size": batch_size}, 2, "epochs").record
    simulation_class = get_simulation_class("playground")
    simulation = simulation_class(simulation_class.settings_type(batch_size=batch_size))
    simulation.advance(step_count)
    assert record.step_count == step_count and record.metrics["epochs"] == 2
    assert record.metrics == simulation.evaluate_metrics()


def test_divergence_and_invalid_settings_are_results():
    diverged = execute_in_process("regularization", {"optimizer": "sgd", "learning_rate": 10}, 500)
    assert diverged.is_final and diverged.record.status == "diverged"
    invalid = execute_in_process("playground", {"seed": -1}, 5)
    assert invalid.is_final and "'seed' cannot be -1" in invalid.error


def test_each_run_of_a_group_has_the_result_of_that_run_alone():
    settings_by_uid = {
        "invalid": {"learning_rate": -1},
        "diverged": {"optimizer": "sgd", "learning_rate": 10, "l2": 1},
        "finished": {"schedule": "linear", "total_steps": 10},
        "adam": {},
        "sgd": {"optimizer": "sgd"},
    }
    updates = execute_group("tabular", settings_by_uid, 9, "epochs")
    assert "'learning_rate' cannot be -1" in updates.pop("invalid").error
    assert all(updates[status].record.status == status for status in ("diverged", "finished"))
    for uid, update in updates.items():
        expected = execute_in_process("tabular", settings_by_uid[uid], 9, "epochs").record
        ignored_fields = {"uid", "created"}
        assert update.record.model_dump(exclude=ignored_fields) == expected.model_dump(
            exclude=ignored_fields
        )


def test_error_in_a_group_ends_each_run_once():
    updates = execute_group("tabular", {key: {"target": "no such column"} for key in "ab"}, 5)
    assert all("no such column" in update.error for update in updates.values())


def test_crash_fails_the_unfinished_runs_of_a_group(pool):
    axes = {"schedule": ("linear", "constant"), "optimizer": ("sgd", "adam")}
    settings = {"total_steps": 10, "training_size": 100}
    session = SweepSession(
        SweepPlan("mnist", axes, UNREACHABLE_STEP_COUNT, "steps", settings), pool
    )
    finished_runs, crashed_runs = session.runs[:2], session.runs[2:]
    poll_until(session, lambda: session.ended_count and all(run.progress for run in crashed_runs))
    assert all("validation_accuracy" in run.record.metrics for run in crashed_runs)

    multiprocessing.active_children()[0].kill()
    poll_until(session, lambda: not session.is_running)
    assert all(run.record.status == "finished" and not run.error for run in finished_runs)
    assert all("crashed" in run.error for run in crashed_runs)


def test_crash_fails_one_run_and_cancel_keeps_finished_runs(pool):
    plan = SweepPlan("playground", {"max_epochs": (0, 1)}, UNREACHABLE_STEP_COUNT, seed_count=2)
    session = SweepSession(plan, pool)
    crashed_run, finished_run, cancelled_run, _ = session.runs
    poll_until(session, lambda: crashed_run.record.curves)
    assert not crashed_run.has_ended

    multiprocessing.active_children()[0].kill()
    poll_until(session, lambda: cancelled_run.record.curves)
    assert "crashed" in crashed_run.error and not crashed_run.record.metrics
    assert finished_run.record.status == "finished"

    (worker,) = multiprocessing.active_children()
    priority = psutil.Process(worker.pid).nice()
    assert priority == psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else priority >= 10
    session.cancel()
    assert session.runs == [crashed_run, finished_run] and not session.is_running
    assert multiprocessing.connection.wait([worker.sentinel], 120)


def test_worker_exits_with_its_parent():
    result = subprocess.run([sys.executable, "-c", ORPHAN_SCRIPT], capture_output=True, timeout=120)
    assert result.stdout.strip() == b"running", result.stderr
