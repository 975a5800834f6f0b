"""Gradient descent with and without momentum, on a loss of one weight."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.loss_surfaces.minima import SurfaceAnalysis
from engine.loss_surfaces.optimizer_group import CONVERGENCE_TOLERANCE
from engine.loss_surfaces.outcome_maps import CONVERGENCE_RADIUS, SweepResult, sweep_hyperparameters
from engine.optim.optimizers import Hyperparameters
from engine.simulations.ball.settings import BallSettings
from engine.simulations.common.base import Message, Ranking
from engine.simulations.common.surface_descent import SurfaceDescentSimulation, Trajectories
from engine.utils.arrays import Array, copy_readonly

MOMENTUM_INDEX, SGD_INDEX = 0, 1  # columns of the optimizer group
GRADIENT_HISTORY_LENGTH = 30


@dataclass(frozen=True)
class BallViewData:
    analysis: SurfaceAnalysis
    trajectories: Trajectories
    gradient: float  # at the momentum optimizer's position
    velocity: float
    past_gradients: Array  # the newest first
    coefficients: Array  # of each past gradient in the velocity
    sweep: SweepResult


class BallSimulation(SurfaceDescentSimulation[BallSettings, BallViewData]):
    title = "Descent and momentum"
    summary = "Run gradient descent with and without momentum, and see which minimum each reaches."
    settings_type = BallSettings
    metrics: ClassVar = {
        "x": "The weight w, which is the ball's position",
        "loss": "The loss at the ball's position",
        "gradient": "The gradient at the ball's position",
        "velocity": "The velocity v, the moving average of the gradients, or their decayed sum",
        "speed": "The magnitude of the last update",
        "turns": "The number of updates that reversed direction",
        "rises": "The number of updates that increased the loss",
        "settled": "1 if the ball's gradient and update are near zero, else 0",
        "deepest": "1 if the ball is in the basin of the global minimum, else 0",
        "arrived": f"1 if the ball has converged within {CONVERGENCE_RADIUS} "
        "of the global minimum, else 0",
        "plain_x": "The weight of the ball without momentum",
        "plain_loss": "The loss of the ball without momentum",
        "plain_settled": "1 if the ball without momentum has a near-zero gradient, else 0",
        "plain_deepest": "1 if the ball without momentum is in the global minimum's basin, else 0",
        "plain_diverged": "1 if the ball without momentum has diverged, else 0",
    }
    panes: ClassVar = {
        "curve": "Loss",
        "memory": "Past gradients",
        "map": "Outcomes",
        "path": "Trajectory",
    }
    main_controls = ("curve", "formula", "learning_rate", "momentum", "momentum_convention")
    steps_per_second = 15
    ranking = Ranking("loss", "minimize")

    def initialize_state(self) -> None:
        settings = self.settings
        hyperparameters = Hyperparameters(
            settings.learning_rate,
            settings.momentum,
            momentum_convention=settings.momentum_convention,
        )
        self.create_optimizers([("momentum", 1), ("sgd", 1)], hyperparameters)
        self.past_gradients: deque[float] = deque(maxlen=GRADIENT_HISTORY_LENGTH)

    def get_monitored_indices(self) -> list[int]:
        return [MOMENTUM_INDEX, SGD_INDEX]

    def step(self) -> None:
        self.past_gradients.appendleft(self.group.gradient[0, MOMENTUM_INDEX])
        self.apply_gradient(self.group.gradient)

    @property
    def velocity(self) -> float:
        return self.group.optimizers[MOMENTUM_INDEX].first_moment.multiply().item()

    def _is_in_global_basin(self, ball_index: int) -> bool:
        """Whether the loss is non-increasing from the ball to a global minimum."""
        if self.group.is_diverged[ball_index]:
            return False
        (weights,), losses = self.analysis.axes, self.analysis.losses
        start = int(np.abs(weights - self.group.points[0, ball_index]).argmin())
        is_global = self.analysis.is_global_minimum(np.arange(len(self.analysis.minimum_losses)))
        for minimum in self.analysis.minima[0, is_global]:
            end = int(np.abs(weights - minimum).argmin())
            differences = np.diff(losses[min(start, end) : max(start, end) + 1])
            if (differences * np.sign(start - end) >= -1e-9).all():
                return True
        return False

    def get_metrics(self) -> dict[str, float]:
        group = self.group
        is_converged = group.is_stationary(CONVERGENCE_TOLERANCE)
        index, distance = self.analysis.find_nearest_minimum(group.points)
        is_at_optimum = self.analysis.is_global_minimum(index) & (distance < CONVERGENCE_RADIUS)
        values = {
            "x": group.points[0, MOMENTUM_INDEX],
            "loss": group.losses[MOMENTUM_INDEX],
            "gradient": group.gradient[0, MOMENTUM_INDEX],
            "velocity": self.velocity,
            "speed": abs(group.updates[0, MOMENTUM_INDEX]),
            "turns": self.reversal_count,
            "rises": self.increase_count,
            "settled": is_converged[MOMENTUM_INDEX],
            "deepest": self._is_in_global_basin(MOMENTUM_INDEX),
            "arrived": (is_converged & is_at_optimum)[MOMENTUM_INDEX],
            "plain_x": group.points[0, SGD_INDEX],
            "plain_loss": group.losses[SGD_INDEX],
            "plain_settled": is_converged[SGD_INDEX],
            "plain_deepest": self._is_in_global_basin(SGD_INDEX),
            "plain_diverged": group.is_diverged[SGD_INDEX],
        }
        return {name: float(value) for name, value in values.items()}

    def get_view_data(self) -> BallViewData:
        alpha, convention = self.settings.momentum, self.settings.momentum_convention
        newest_coefficient = 1 - alpha if convention == "course" else 1
        return BallViewData(
            self.analysis,
            self.get_trajectories(),
            float(self.group.gradient[0, MOMENTUM_INDEX]),
            self.velocity,
            copy_readonly(self.past_gradients),
            copy_readonly(newest_coefficient * alpha ** np.arange(GRADIENT_HISTORY_LENGTH)),
            sweep_hyperparameters(
                self.group.surface, self.analysis.region, self.settings.start, convention
            ),
        )

    def get_pane_statuses(self, metrics: Mapping[str, float]) -> Mapping[str, Message]:
        if not self.settings.momentum:
            return {"memory": Message("ball.no_velocity")}
        is_average = self.settings.momentum_convention == "course"
        return {"memory": Message("ball.velocity", is_average=is_average)}

    def get_status(self) -> Message:
        if not self.step_count:
            return Message("ball.start")
        metrics = self.get_metrics()
        is_opposed = metrics["gradient"] * metrics["velocity"] < 0
        if state := self._get_convergence_status(MOMENTUM_INDEX):
            has_momentum, weight = self.settings.momentum > 0, round(metrics["x"], 2)
            state = Message("ball.at_rest", has_momentum=has_momentum, state=state, weight=weight)
        elif not self.settings.momentum:
            state = Message("ball.overshot" if is_opposed else "ball.descending")
        elif not is_opposed:
            state = Message("ball.aligned")
        else:
            state = Message("ball.crossed" if self.has_reversed else "ball.opposed")
        sgd_status = self._get_convergence_status(SGD_INDEX)
        if metrics["plain_diverged"]:
            sgd_status = Message("ball.diverged")
        if sgd_status and self.settings.momentum:
            return Message("ball.both", state=state, plain=sgd_status)
        return Message("ball.one", state=state)

    def _get_convergence_status(self, ball_index: int) -> Message | None:
        """Report the type of stationary point that the ball is at, or None while it moves."""
        if not self.group.is_stationary(CONVERGENCE_TOLERANCE)[ball_index]:
            return None
        index, distance = self.analysis.find_nearest_minimum(self.group.points[:, [ball_index]])
        if distance[0] >= CONVERGENCE_RADIUS:
            return Message("ball.plateau")
        if self.analysis.is_global_minimum(index)[0] and not self.analysis.lacks_global_minimum:
            return Message("ball.global_minimum")
        return Message("ball.local_minimum")


SIMULATION = BallSimulation
