"""Divides the runs of a sweep into groups, each of which one worker trains in lockstep."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from engine.optim.optimizers import OPTIMIZERS
from engine.simulations.common.base import AnySimulation
from engine.simulations.common.lockstep import get_update_rule_settings

_MAX_GROUP_SIZE = 6  # a larger group gains little, and a cancellation discards more work


def group_runs(
    simulation_class: type[AnySimulation],
    run_changes: Sequence[Mapping[str, Any]],
    worker_count: int,
) -> list[list[int]]:
    """Indices into `run_changes`, in enough groups to keep every worker busy until the end."""
    ignored_names = get_update_rule_settings(simulation_class)
    compatible_indices: dict[str, list[int]] = {}
    for index, changes in enumerate(run_changes):
        key = repr([item for item in changes.items() if item[0] not in ignored_names])
        compatible_indices.setdefault(key, []).append(index)
    sizes = {key: len(indices) for key, indices in compatible_indices.items()}
    group_counts = {key: math.ceil(size / _MAX_GROUP_SIZE) for key, size in sizes.items()}
    while (total := sum(group_counts.values())) % worker_count and total < len(run_changes):
        group_counts[max(reversed(sizes), key=lambda key: sizes[key] / group_counts[key])] += 1

    def get_optimizer_cost(index: int) -> int:
        """`OPTIMIZERS` is in ascending order of the cost of an update."""
        return list(OPTIMIZERS).index(run_changes[index].get("optimizer", "sgd"))

    return [
        group
        for key, indices in compatible_indices.items()
        for group in _distribute_items(sorted(indices, key=get_optimizer_cost), group_counts[key])
    ]


def _distribute_items(items: list[int], group_count: int) -> list[list[int]]:
    """Balance `items`, in ascending order of cost, by assigning them in serpentine order."""
    groups: list[list[int]] = [[] for _ in range(group_count)]
    for position, item in enumerate(reversed(items)):
        round_index, offset = divmod(position, group_count)
        groups[-1 - offset if round_index % 2 else offset].append(item)
    return sorted(map(sorted, groups))
