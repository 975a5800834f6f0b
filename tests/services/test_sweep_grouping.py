import pytest

from studyapp.services.sweep.grouping import group_runs
from studyapp.services.sweep.plan import SweepPlan

HOMEWORK_AXES = {"optimizer": ("adam", "sgd", "momentum"), "learning_rate": (0.001, 0.01, 0.1)}


def create_groups(simulation, axes, worker_count, **options):
    plan = SweepPlan(simulation, axes, 5, **options)
    run_changes = plan.create_run_changes()
    groups = group_runs(plan.simulation_class, run_changes, worker_count)
    assert sorted(index for group in groups for index in group) == list(range(plan.run_count))
    return [[run_changes[index] for index in group] for group in groups]


@pytest.mark.parametrize(
    ("worker_count", "expected_sizes"),
    [(1, [4, 5]), (2, [4, 5]), (4, [2, 2, 2, 3]), (8, [1] * 7 + [2]), (16, [1] * 9)],
)
def test_groups_occupy_every_worker(worker_count, expected_sizes):
    assert sorted(map(len, create_groups("mnist", HOMEWORK_AXES, worker_count))) == expected_sizes


def test_costly_optimizers_are_spread_over_the_groups():
    for group in create_groups("mnist", HOMEWORK_AXES, 3):
        assert sorted(run["optimizer"] for run in group) == ["adam", "momentum", "sgd"]


def test_group_has_one_seed_architecture_and_batch_size():
    axes = {"hidden": ((8,), (16,)), "learning_rate": (0.01, 0.1), "batch_size": (8, 16)}
    groups = create_groups("mnist", axes, 2, seed_count=2)
    assert [group[0]["seed"] for group in groups] == [0] * 4 + [1] * 4
    for first_run, second_run in groups:
        assert first_run | {"learning_rate": 0.1} == second_run


def test_other_simulations_run_singly_in_plan_order():
    plan = SweepPlan("playground", HOMEWORK_AXES, 5)
    groups = create_groups("playground", HOMEWORK_AXES, 2)
    assert groups == [[changes] for changes in plan.create_run_changes()]
