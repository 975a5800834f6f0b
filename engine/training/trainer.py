"""The training loop, one step at a time. It trains every network in the app."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np

from engine.data.dataset import Batch
from engine.nn.losses import Loss
from engine.nn.network import Network
from engine.optim.optimizers import Optimizer
from engine.optim.regularizers import Regularizer, clamp_at_zero, decay_weights, get_allowed_signs
from engine.optim.schedules import Schedule
from engine.utils.arrays import Array
from engine.utils.errors import DIVERGENCE_THRESHOLD, DivergenceError

# The checkpoint interval grows with the parameter count, to bound the copying cost per step.
_PARAMETERS_SAVED_PER_STEP = 2000


class StepMonitor(Protocol):
    """Observes the update of step `next_step`, and then advances `next_step`."""

    next_step: int

    def record_update(self, step_count: int, update_parameters: Callable[[], None]) -> None: ...


class Trainer:
    """`optimizer` holds `network.flat_parameters`. Attributes may be replaced between steps."""

    def __init__(
        self,
        network: Network,
        loss: Loss,
        optimizer: Optimizer,
        batches: Iterator[Batch],
        penalty: Regularizer | None = None,
        max_grad_norm: float | None = None,
    ) -> None:
        self.network = network
        self.loss = loss
        self.optimizer = optimizer
        self.batches = batches
        self.penalty = penalty or Regularizer()
        self.max_grad_norm = max_grad_norm
        self.last_grad_norm = 0.0  # before clipping; computed only with a `max_grad_norm`
        self.schedule: Schedule | None = None  # scales the optimizer's learning rate
        self.weight_decay = 0.0  # decoupled from the gradient, as in AdamW
        self.step_count = 0
        self.monitor: StepMonitor | None = None
        self.last_batch: Batch  # the outputs and the targets of the last step
        self._checkpoint = network.flat_state.copy()
        self._checkpoint_interval = 1 + network.flat_state.size // _PARAMETERS_SAVED_PER_STEP

    def step(self) -> float:
        """Train on the next batch, and return its loss before the update."""
        inputs, targets = next(self.batches)
        outputs = self.network.forward(inputs, training=True)
        loss, grad_output = self.loss.compute_loss_and_grad(outputs, targets)
        self.check_divergence(loss)
        self._backpropagate(grad_output)
        self.apply_gradient()
        self.last_batch = outputs, targets
        return loss

    def apply_gradient(self) -> None:
        """End the step: update the parameters from `network.flat_grad`."""
        if self.monitor and self.step_count >= self.monitor.next_step:
            self.monitor.record_update(self.step_count, self._update_parameters)
        else:
            self._update_parameters()
        self.step_count += 1

    def _backpropagate(self, grad_output: Array) -> None:
        self.network.backward(grad_output, needs_input_grad=False)

    def _update_parameters(self) -> None:
        weights, gradient = self.network.flat_weights, self.network.flat_grad
        if self.max_grad_norm:
            self.last_grad_norm = float(np.linalg.norm(gradient))
            gradient /= max(1.0, self.last_grad_norm / self.max_grad_norm)
        weight_gradient = gradient[: weights.size]
        self.penalty.add_gradient(weights, weight_gradient)
        signs = get_allowed_signs(weights, weight_gradient) if self.penalty.l1 else None
        optimizer, peak = self.optimizer, self.optimizer.hyperparameters
        if self.schedule:
            learning_rate = peak.learning_rate * self.schedule.compute_factor(self.step_count)
            optimizer.hyperparameters = replace(peak, learning_rate=learning_rate)
        if self.weight_decay:
            decay_weights(weights, optimizer.hyperparameters.learning_rate, self.weight_decay)
        optimizer.step(gradient)
        optimizer.hyperparameters = peak
        if signs is not None:
            clamp_at_zero(weights, signs)

    def check_divergence(self, loss: float) -> None:
        """Restore the last checkpoint and raise DivergenceError if `loss` is NaN or too large."""
        if math.isnan(loss) or loss >= DIVERGENCE_THRESHOLD:
            self.network.flat_state[:] = self._checkpoint
            message = f"loss is not below {DIVERGENCE_THRESHOLD:g}"
            raise DivergenceError(message, loss, self.step_count)
        if self.step_count % self._checkpoint_interval == 0:
            self._checkpoint[:] = self.network.flat_state
