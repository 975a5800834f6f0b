from datetime import timedelta

import pytest
from PySide6.QtCore import Qt

from engine.simulations.playground.settings import PlaygroundSettings
from engine.simulations.playground.simulation import PlaygroundSimulation
from studyapp.services.run_recording import create_run_record
from studyapp.ui.pages.lab.sweep.controller import get_sweep_controller
from studyapp.ui.pages.lab.sweep.page import SweepPage

LESSON = "format: 1\nid: one\ntitle: One\nbody:\n  - text: Text.\n"


@pytest.fixture
def context(make_context):
    context = make_context(LESSON)
    yield context
    get_sweep_controller(context).close()


@pytest.fixture
def open_page(qtbot, context):
    def create_page():
        page = SweepPage(context)
        qtbot.addWidget(page)
        page.set_base_settings("playground", PlaygroundSettings(dataset="xor"))
        page.show()
        return page

    return create_page


def test_sweep_outlives_its_page_and_enters_the_history(qtbot, context, open_page):
    page = open_page()
    values_edit = page.form.rows[1].values_edit
    values_edit.clear()
    qtbot.keyClicks(values_edit, "0.01, 99")
    assert "Learning rate η: This setting cannot be 99" in page.plan_label.text()
    assert not page.start_button.isEnabled()
    qtbot.keyClick(values_edit, Qt.Key.Key_Backspace)
    page.form.length_box.setValue(20)
    assert page.plan_label.text() == "6 runs."
    qtbot.keyClick(values_edit, Qt.Key.Key_Return)
    assert page.cancel_button.isVisible() and not page.form.isVisible()
    assert "optimizer × learning rate η, 1 seed, 20 steps" in page.summary_label.text()
    page.close()

    page = open_page()
    assert page.form.rows[1].values_edit.text() == "0.01, 9"
    qtbot.waitUntil(page.start_button.isVisible, timeout=120_000)
    library = context.run_library
    library.flush_writes()
    runs = library.load_runs(library.store.list_uids())
    assert [(run.settings["dataset"], run.step_count) for run in runs] == [("xor", 20)] * 6
    assert [group.rank is not None for group in page.results.comparison.groups] == [True] * 6

    page.form.search_box.setCurrentText("Random search")
    page.form.length_box.setValue(1_000_000)
    qtbot.mouseClick(page.start_button, Qt.MouseButton.LeftButton)
    assert not {run.uid for run in runs} & {run.uid for run in page.results.comparison.runs}
    rates = {
        run.changes["learning_rate"]
        for run in get_sweep_controller(context).sessions["playground"].runs
    }
    assert len(rates) > 2 and all(0.01 <= rate <= 9 for rate in rates)
    assert context.has_running_sweep
    qtbot.mouseClick(page.cancel_button, Qt.MouseButton.LeftButton)
    assert page.status_label.text() == "Cancelled after 0 of 10 runs."
    qtbot.waitUntil(lambda: "before any run" in page.results.placeholder_label.text())
    qtbot.waitUntil(lambda: not context.has_running_sweep)
    assert not page.form.isVisible()
    qtbot.mouseClick(page.edit_button, Qt.MouseButton.LeftButton)
    assert page.start_button.isVisible() and page.form.isVisible()


def test_latest_stored_sweep_is_shown_after_restart(qtbot, context, open_page):
    runs = []
    for index, sweep_id in enumerate(["older", "newer", None, "newer", None]):
        simulation = PlaygroundSimulation(PlaygroundSettings(learning_rate=(index + 1) / 10))
        simulation.advance(1)
        run = create_run_record(simulation, sweep_id=sweep_id)
        runs.append(run.model_copy(update={"created": run.created + timedelta(minutes=index)}))
    context.run_library.add_runs(runs)
    loaded_runs = context.run_library.load_latest_sweep("playground")
    assert [run.uid for run in loaded_runs] == [runs[1].uid, runs[3].uid]

    page = open_page()
    qtbot.waitUntil(page.collapse_button.isVisible)
    qtbot.mouseClick(page.collapse_button, Qt.MouseButton.LeftButton)
    assert page.status_label.text() == "2 runs from the history." and not page.form.isVisible()
    qtbot.waitUntil(lambda: len(page.results.comparison.groups) == 2)


def test_momentum_convention_is_shown_and_follows_the_simulation(open_page):
    page = open_page()
    assert page.form.convention_box.isVisible()
    assert page.form.create_plan().base_settings.momentum_convention == "pytorch"
    page.form.rows[0].values_edit.setText("SGD, Adam")
    assert not page.form.convention_box.isVisible()
    assert "momentum_convention" not in page.form.create_plan().settings

    page.form.rows[0].values_edit.setText("SGD, momentum")
    page.set_base_settings("playground", PlaygroundSettings(optimizer="momentum"))
    assert page.form.create_plan().base_settings.momentum_convention == "course"
