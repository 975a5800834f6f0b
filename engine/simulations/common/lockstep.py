"""Advances runs that differ only in their update rule together, on one stream of batches."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.data.dataset import Dataset
from engine.nn.network_stack import NetworkStack, can_stack
from engine.simulations.common.base import AnySimulation
from engine.simulations.common.epoch_simulation import EpochSimulation
from engine.simulations.common.schedule_settings import ScheduleSettings
from engine.simulations.common.settings import Settings
from engine.simulations.common.training_run import Scores
from engine.training.evaluation import evaluate_stack
from engine.training.trainer import Trainer
from engine.utils.errors import DivergenceError

_Member = EpochSimulation[Any, Any]

# They change neither the initial network, the batches nor the random numbers that a run draws.
_UPDATE_RULE_SETTINGS = frozenset(
    {*ScheduleSettings.model_fields.keys() - Settings.model_fields.keys(), "l1", "l2"}
)


def get_update_rule_settings(simulation_class: type[AnySimulation]) -> frozenset[str]:
    """The settings in which the runs of a `LockstepGroup` may differ."""
    return _UPDATE_RULE_SETTINGS if issubclass(simulation_class, EpochSimulation) else frozenset()


class LockstepGroup:
    """Each run reaches exactly the state that it would reach on its own.

    The runs share each batch, and a `NetworkStack` computes their gradients and scores. A run that
    has ended leaves the stack, and networks that cannot be stacked advance one after another.
    """

    def __init__(self, simulation_class: type[AnySimulation]) -> None:
        self._simulation_class = simulation_class
        self._simulations: list[AnySimulation] = []
        self._members: list[_Member] = []  # in the order of the stack's networks
        self._stack: NetworkStack

    def create_simulation(self, settings: Settings) -> AnySimulation:
        """Add a run, before any step. Only `get_update_rule_settings` may differ from the first."""
        first = next(iter(self._simulations), None)
        if isinstance(first, EpochSimulation):
            self._simulations.append(type(first)(settings, initial_scores=first.run.scores))
        else:
            self._simulations.append(self._simulation_class(settings))
        return self._simulations[-1]

    def advance(self, step_count: int) -> None:
        """Run up to `step_count` steps of each simulation that has not ended."""
        with np.errstate(all="ignore"):
            while step_count and self._update_stack():
                self._step_members()
                step_count -= 1
        for simulation in self._simulations:
            simulation.advance(step_count)

    def evaluate_models(self) -> None:
        """Score the stacked runs together, which saves each the work of `evaluate_metrics`."""
        if self._update_stack():
            with np.errstate(all="ignore"):
                all_scores = self._compute_scores(self._members[0].get_scored_sets())
                for member, scores in zip(self._members, all_scores, strict=True):
                    member.run.evaluate_model(scores)

    def _update_stack(self) -> bool:
        """Stack the running simulations, and return whether there are several."""
        if not self._members or any(member.status != "running" for member in self._members):
            self._members = [
                simulation
                for simulation in self._simulations
                if isinstance(simulation, EpochSimulation)
                and simulation.status == "running"
                and type(simulation.run.trainer) is Trainer
                and can_stack(simulation.network)
            ]
            if len(self._members) > 1:
                self._stack = NetworkStack([member.network for member in self._members])
                for member in self._members:
                    member.run.trainer.optimizer.parameters = member.network.flat_parameters
        return len(self._members) > 1

    def _step_members(self) -> None:
        updated_members = {}
        for index, loss in enumerate(self._compute_gradients()):
            member = self._members[index]
            try:
                member.run.apply_gradient(loss)
                updated_members[index] = member
            except DivergenceError as error:
                member.record_divergence(error)
        if any(member.run.is_evaluation_due() for member in updated_members.values()):
            all_scores = self._compute_scores(self._members[0].run.evaluation_sets)
            for index, member in updated_members.items():
                member.run.record_scores(all_scores[index])
        for member in updated_members.values():
            member.check_stop_criteria()
            member.step_count += 1

    def _compute_gradients(self) -> list[float]:
        """Backpropagate the next batch through every network, and return each one's loss."""
        leader, *followers = self._members
        inputs, targets = next(leader.batches)
        for follower in followers:
            follower.batches.skip_batch(leader.batches)
        outputs = self._stack.forward(inputs, training=True)
        losses, grad = leader.run.trainer.loss.compute_stacked_loss_and_grad(outputs, targets)
        self._stack.backward(grad, needs_input_grad=False)
        return losses

    def _compute_scores(self, datasets: Mapping[str, Dataset]) -> list[Scores]:
        loss = self._members[0].run.trainer.loss
        results = (evaluate_stack(self._stack, loss, dataset) for dataset in datasets.values())
        return [dict(zip(datasets, row, strict=True)) for row in zip(*results, strict=True)]
