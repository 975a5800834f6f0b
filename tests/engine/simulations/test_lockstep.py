import pytest

from engine.nn.network_stack import NetworkStack
from engine.simulations import get_simulation_class
from engine.simulations.common.lockstep import LockstepGroup, get_update_rule_settings

STEP_COUNT = 24
UPDATE_RULES = [
    {"optimizer": "sgd", "learning_rate": 0.05, "l1": 1e-4},
    {"optimizer": "momentum", "momentum": 0.8, "momentum_convention": "nesterov", "l2": 1e-3},
    {"optimizer": "adam", "beta1": 0.8, "beta2": 0.9, "weight_decay": 0.1, "warmup_steps": 5},
    {"optimizer": "rmsprop", "rho": 0.5, "schedule": "cosine", "total_steps": 15},
]
DIVERGING_RULE = {"optimizer": "sgd", "learning_rate": 10, "l2": 1}
SMALL_MNIST = {"dataset": "fashion", "digits": (0, 1, 2), "training_size": 300}


def get_state(simulation):
    metrics = simulation.evaluate_metrics()
    curves = {c.name: (c.x.tolist(), c.y.tolist()) for c in simulation.get_learning_curves()}
    parameters = simulation.network.flat_state.tobytes()
    return simulation.status, simulation.step_count, metrics, curves, parameters


def assert_group_equals_separate_runs(name, shared_settings, update_rules):
    simulation_class = get_simulation_class(name)
    group, pairs = LockstepGroup(simulation_class), []
    for update_rule in update_rules:
        settings = simulation_class.settings_type(**shared_settings, **update_rule)
        pairs.append((group.create_simulation(settings), simulation_class(settings)))
    group.advance(1)
    group.advance(STEP_COUNT - 1)
    group.evaluate_models()
    for member, separate_run in pairs:
        separate_run.advance(STEP_COUNT)
        assert get_state(member) == get_state(separate_run)
    return [member for member, _ in pairs]


def test_update_rules_cover_every_setting_that_may_differ():
    varied_names = {name for update_rule in UPDATE_RULES for name in update_rule}
    assert get_update_rule_settings(get_simulation_class("mnist")) == varied_names
    assert not get_update_rule_settings(get_simulation_class("playground"))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"batch_size": 1},
        {"batch_size": 23, "hidden": ()},
        {"batch_size": 150, "hidden": (130, 70), "activation": "tanh"},
        {"batch_size": 7, "hidden": (1, 3), "activation": "swish"},
        {"batch_size": 32, "dropout": 0.3, "batch_norm": True, "augmentation": True},
        {"batch_size": 100, "early_stopping": True, "patience": 1, "epochs": 6},
        {"omitted_lines": ("shuffle",), "sort_by_class": True},
        {"omitted_lines": ("zero_grad",)},
        {"omitted_lines": ("eval",), "dropout": 0.5},
    ],
    ids=str,
)
def test_mnist_runs_are_bit_identical(settings):
    assert_group_equals_separate_runs("mnist", SMALL_MNIST | settings, UPDATE_RULES)


@pytest.mark.parametrize("fault_case", range(7))
@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_tabular_runs_are_bit_identical(target, fault_case):
    settings = {"target": target, "fault_case": fault_case}
    assert_group_equals_separate_runs("tabular", settings, UPDATE_RULES)


@pytest.mark.parametrize("index", [0, 2])
def test_diverged_run_leaves_the_others_unchanged(index):
    update_rules = UPDATE_RULES[:2]
    update_rules.insert(index, DIVERGING_RULE)
    settings = SMALL_MNIST | {"dropout": 0.2, "batch_norm": True}
    members = assert_group_equals_separate_runs("mnist", settings, update_rules)
    assert [member.status == "diverged" for member in members] == [i == index for i in range(3)]


def test_group_makes_one_backward_pass_per_step(monkeypatch):
    output_shapes, backward = [], NetworkStack.backward

    def record_backward(stack, grad_output, needs_input_grad):
        output_shapes.append(grad_output.shape)
        return backward(stack, grad_output, needs_input_grad)

    monkeypatch.setattr(NetworkStack, "backward", record_backward)
    assert_group_equals_separate_runs("mnist", SMALL_MNIST | {"batch_size": 50}, UPDATE_RULES)
    assert output_shapes == [(4, 50, 3)] * 15 + [(3, 50, 3)] * (STEP_COUNT - 15)


def test_reset_does_not_reuse_the_initial_scores():
    simulation_class = get_simulation_class("tabular")
    group, settings_type = LockstepGroup(simulation_class), simulation_class.settings_type
    _, member = (group.create_simulation(settings_type()) for _ in range(2))
    member.apply_settings(settings_type(seed=1))
    assert get_state(member) == get_state(simulation_class(settings_type(seed=1)))
