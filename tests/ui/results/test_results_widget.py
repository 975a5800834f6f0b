import csv
from itertools import product
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QFileDialog

from engine import simulations
from studyapp.common.errors import UserError
from studyapp.services.comparison import Comparison
from studyapp.services.comparison_table import format_csv
from studyapp.services.run_recording import create_run_record
from studyapp.ui import theme
from studyapp.ui.results.curves import _CurveLine
from studyapp.ui.results.export import get_default_options, save_plot
from studyapp.ui.results.report import save_report
from studyapp.ui.results.styles import assign_styles
from studyapp.ui.results.widget import ResultsWidget

OPTIMIZERS, LEARNING_RATES = ("sgd", "momentum", "adam"), (0.00002, 0.01, 0.1)


@pytest.fixture(scope="module")
def runs():
    simulation_class, records = simulations.get_simulation_class("playground"), []
    for optimizer, learning_rate, seed in product(OPTIMIZERS, LEARNING_RATES, range(2)):
        settings = {"optimizer": optimizer, "learning_rate": learning_rate, "seed": seed}
        simulation = simulation_class(simulation_class.settings_type(**settings))
        simulation.advance(75)
        records.append(create_run_record(simulation))
    return records


@pytest.fixture
def widget(qtbot, runs):
    widget = ResultsWidget()
    qtbot.addWidget(widget)
    widget.resize(1000, 620)
    widget.show()
    widget.set_runs(runs)
    QApplication.processEvents()
    return widget


def vary_runs(run, count):
    return [
        run.model_copy(update={"uid": str(i), "settings": run.settings | {"l2": i / count}})
        for i in range(count)
    ]


def click_header(qtbot, table, title):
    section = [column.title for column in table.table_model.columns].index(title)
    header = table.horizontalHeader()
    position = QPoint(header.sectionViewportPosition(section) + 15, 8)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=position)


def trigger_export(widget, text):
    next(action for action in widget.export_menu.actions() if text in action.text()).trigger()


def test_grid_is_coloured_by_optimizer_and_dashed_by_learning_rate(runs):
    assignment = assign_styles(Comparison(runs))
    styles = [(style.colour, style.style_index) for style in assignment.styles.values()]
    assert styles == list(product(OPTIMIZERS, range(3)))
    labels = [entry.label for entry in assignment.legend]
    assert labels[:5] == ["Optimizer:", "SGD", "Momentum (Course)", "Adam", "Learning rate η:"]


def test_legend_lists_only_the_best_of_many_groups(runs):
    assignment = assign_styles(Comparison(vary_runs(runs[0], 200)))
    assert len({(style.colour, style.style_index) for style in assignment.styles.values()}) == 8
    assert assignment.legend[-1].label == "192 other configurations"


def test_sort_order_and_selection_survive_an_update(qtbot, widget, runs):
    model = widget.table.table_model
    click_header(qtbot, widget.table, "Learning rate η")
    widget.table.selectRow(4)
    selected_label = model.groups[4].label
    widget.set_runs(runs[2:])
    qtbot.waitUntil(lambda: len(model.groups) == 8)
    rates = [group.configuration["learning_rate"] for group in model.groups]
    assert rates == sorted(rates)
    assert [curve.group.label for curve in widget.plot.get_highlighted_curves()] == [selected_label]
    qtbot.keyClick(widget.table, Qt.Key.Key_Escape)
    assert not widget.plot.get_highlighted_curves()


def test_clicking_a_curve_selects_its_row_and_enter_opens_the_run(qtbot, widget):
    curve = min(widget.plot.curves, key=lambda curve: curve.mean[2])
    position = widget.plot.get_frame().to_point(curve.x[2], curve.mean[2]).toPoint()
    qtbot.mouseClick(widget.plot, Qt.MouseButton.LeftButton, pos=position)
    assert widget.table.get_selected_keys() == {curve.group.key}
    with qtbot.waitSignal(widget.run_activated) as signal:
        qtbot.keyClick(widget.table, Qt.Key.Key_Return)
    assert signal.args == [curve.group.runs[0]]


def test_clicking_a_heat_map_cell_selects_its_row(qtbot, widget):
    widget.tabs.setCurrentIndex(1)
    QApplication.processEvents()
    position = widget.heat_map.get_cell_rect(2, 1).center().toPoint()
    qtbot.mouseClick(widget.heat_map, Qt.MouseButton.LeftButton, pos=position)
    row = widget.table.currentIndex().row()
    assert widget.table.table_model.groups[row].label == "Adam, learning rate η = 0.01"


@pytest.mark.parametrize("tab_index", [0, 1])
def test_queued_and_diverged_runs_are_shown(widget, runs, tab_index):
    queued = runs[0].model_copy(update={"metrics": {}, "curves": {}, "step_count": 0})
    widget.tabs.setCurrentIndex(tab_index)
    widget.log_checkbox.click()
    widget.set_runs([queued, runs[-1].model_copy(update={"status": "diverged"})])
    widget.refresh()
    assert not widget.grab().isNull()
    groups = widget.table.table_model.groups
    assert [group.describe_status() for group in groups] == ["no result", "diverged"]
    widget.set_runs([queued], is_final=True, pending_uids={queued.uid})
    assert widget.table.table_model.groups[0].describe_status() == "queued"


def test_figures_are_light_and_vector_under_the_dark_theme(runs, tmp_path):
    theme.apply_theme("dark")
    for suffix in ("png", "svg", "pdf"):
        save_plot(Comparison(runs), tmp_path / f"plot.{suffix}")
    assert theme.get_theme().is_dark
    assert QImage(tmp_path / "plot.png").pixelColor(2, 2) == QColor("white")
    svg = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert not svg.findall(".//{*}image")
    labels = {path.get("aria-label") for path in svg.findall(".//{*}path") if path.get("d")}
    assert {"Adam", "0.01", "validation loss"} <= labels
    assert not svg.findall(".//{*}text")
    assert theme.palette.LIGHT.get_colour("adam") in (tmp_path / "plot.svg").read_text("utf-8")
    (page,) = PdfReader(tmp_path / "plot.pdf").pages
    assert not page.images
    assert "Batch size: 10" in " ".join(page.extract_text().split())


def test_unknown_figure_suffix_writes_nothing(runs, tmp_path):
    with pytest.raises(UserError, match=r"\.png, \.svg or \.pdf"):
        save_plot(Comparison(runs), tmp_path / "plot.jpg")
    assert not (tmp_path / "plot.jpg").exists()


def test_export_menu_saves_and_copies_the_table(widget, tmp_path, monkeypatch):
    selection = str(tmp_path / "rate 0.1"), "Markdown table (*.md)"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: selection)
    trigger_export(widget, "Save table")
    trigger_export(widget, "Copy table as Markdown")
    assert (tmp_path / "rate 0.1.md").read_text("utf-8") == QApplication.clipboard().text()
    assert QApplication.clipboard().text().startswith("| Rank | Optimizer | Learning rate η |")


def test_report_dialog_keeps_notes_after_an_error(widget, tmp_path, monkeypatch):
    path = tmp_path / "report.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    trigger_export(widget, "report")
    dialog = widget.export_menu.report_dialog
    dialog.notes_field.setPlainText("line\n" * 80)
    dialog.save_button.click()
    assert "do not fit on one page" in dialog.error_label.text()
    assert dialog.isVisible()
    assert not path.exists()
    dialog.notes_field.setPlainText("<b>Adam</b> converges first")
    dialog.save_button.click()
    (page,) = PdfReader(path).pages
    for expected in ("<b>Adam</b> converges first", "Momentum", "Batch size: 10", "±"):
        assert expected in " ".join(page.extract_text().split())


def test_report_of_many_runs_has_one_page(runs, tmp_path):
    comparison, path = Comparison(vary_runs(runs[0], 60)), tmp_path / "report.pdf"
    save_report(comparison, get_default_options(comparison), path, title="Penalty", notes="")
    (page,) = PdfReader(path).pages
    assert "of 60 rows" in " ".join(page.extract_text().split())


def test_momentum_convention_is_named_wherever_results_are_shown(widget):
    assert "Momentum (Course)" in [entry.label for entry in widget.plot.build_legend()]
    assert "v ← αv + (1 − α)g" in widget.message_label.text()
    assert "v ← αv + (1 − α)g" in widget.create_figure().caption
    rows = csv.DictReader(format_csv(widget.comparison).splitlines())
    conventions = {(row["optimizer"], row["momentum_convention"]) for row in rows}
    assert conventions == {("sgd", ""), ("momentum", "course"), ("adam", "")}


def test_coinciding_solid_curves_are_both_visible(widget):
    """At the lowest learning rate, the course's momentum follows SGD."""
    plot = widget.plot
    curves = {
        (c.group.configuration["optimizer"], c.group.configuration["learning_rate"]): c
        for c in plot.curves
    }
    widths = {item.curve: item.width for item in plot._base_items if isinstance(item, _CurveLine)}
    assert len({widths[curves[name, LEARNING_RATES[0]]] for name in OPTIMIZERS}) > 1
    assert {widths[curves[name, LEARNING_RATES[1]]] for name in OPTIMIZERS} == {
        min(widths.values())
    }


def test_accuracy_tie_is_broken_by_validation_loss_and_not_by_test_loss(runs):
    tied_runs = [
        run.model_copy(
            update={"metrics": {"validation_accuracy": 1, "validation_loss": x, "test_loss": 1 - x}}
        )
        for run, x in zip(vary_runs(runs[0], 3), (0.3, 0.1, 0.3), strict=True)
    ]
    comparison = Comparison(tied_runs)
    assert [group.rank for group in comparison.groups] == [2, 1, 2]
    assert "ties broken by validation loss" in comparison.describe_ranking()
