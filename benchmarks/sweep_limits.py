"""What lockstep training gains, and the work that no sweep can share. `sweep` runs both."""

from time import perf_counter

import numpy as np

from engine.data.mnist import PIXEL_COUNT
from engine.optim.optimizers import OPTIMIZERS, Hyperparameters
from engine.simulations import get_simulation_class
from engine.simulations.common.lockstep import LockstepGroup
from engine.utils.arrays import FLOAT, allocate_aligned
from engine.utils.matmul import limit_blas_threads, matmul

HIDDEN_SIZE = 64
EVALUATION_BATCH_SIZE = 240
GROUP_OPTIMIZERS = ("sgd", "sgd", "momentum", "momentum", "adam")
LOCKSTEP_CASES = [
    ("mnist", {"batch_size": 32}, 1000),
    ("mnist", {"batch_size": 128}, 430),
    ("mnist", {"hidden": (16,), "batch_size": 10}, 2000),
    ("mnist", {"hidden": (512, 256)}, 50),
    ("mnist", {"dataset": "fashion", "batch_norm": True, "dropout": 0.2}, 200),
    ("mnist", {"dataset": "fashion", "augmentation": True}, 100),
    ("tabular", {"early_stopping": False, "epochs": 0}, 1000),
]


def allocate_random(*shape):
    array = allocate_aligned(shape, FLOAT)
    array[...] = np.random.default_rng(0).normal(0, 0.1, shape)
    return array


def execute_unshared_work(optimizer_name, batch_size, step_count, evaluated_row_count):
    """Only a run's first-layer products and updates, on data that is already in the CPU cache."""
    limit_blas_threads()
    x, delta = allocate_random(batch_size, PIXEL_COUNT), allocate_random(batch_size, HIDDEN_SIZE)
    weights, grad = (allocate_random(PIXEL_COUNT, HIDDEN_SIZE) for _ in range(2))
    optimizer = OPTIMIZERS[optimizer_name](weights, Hyperparameters())
    for _ in range(step_count):
        matmul(x, weights)
        matmul(x.T, delta, grad)
        optimizer.step(grad)
    x = allocate_random(EVALUATION_BATCH_SIZE, PIXEL_COUNT)
    for _ in range(evaluated_row_count // EVALUATION_BATCH_SIZE):
        matmul(x, weights)


def time_groups(simulation_class, settings_groups, step_count):
    start_time = perf_counter()
    for settings_group in settings_groups:
        group = LockstepGroup(simulation_class)
        runs = [group.create_simulation(settings) for settings in settings_group]
        group.advance(step_count)
        group.evaluate_models()
        for run in runs:
            run.evaluate_metrics()
    return perf_counter() - start_time


def measure_lockstep(is_quick):
    print("| five runs on one core | separately, s | in lockstep, s | ratio |\n|---|--:|--:|--:|")
    for name, changes, step_count in LOCKSTEP_CASES:
        simulation_class = get_simulation_class(name)
        all_settings = [
            simulation_class.settings_type(optimizer=optimizer_name, **changes)
            for optimizer_name in GROUP_OPTIMIZERS
        ]
        groupings = [[settings] for settings in all_settings], [all_settings]
        rounds = [
            [time_groups(simulation_class, g, 2 if is_quick else step_count) for g in groupings]
            for _ in range(1 if is_quick else 4)
        ]
        separate, stacked = np.min(rounds, axis=0)
        print(f"| {name} {changes} | {separate:.2f} | {stacked:.2f} | {separate / stacked:.2f}x |")
