"""The results of several runs: curves or a heat map above a table. Compare and Sweep show it."""

from collections.abc import Container, Iterable, Mapping
from time import perf_counter

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QSplitter, QStackedWidget, QTabBar, QWidget

from studyapp.progress.run_records import RunRecord
from studyapp.services.comparison import Comparison, RunGroup
from studyapp.services.comparison_curves import list_curve_names, list_x_labels
from studyapp.ui import theme, widgets
from studyapp.ui.plotting.figure import Figure
from studyapp.ui.results import export
from studyapp.ui.results.curves import ComparisonPlot, CurveOptions
from studyapp.ui.results.export_menu import ResultsExportMenu
from studyapp.ui.results.heat_map import ComparisonHeatMap
from studyapp.ui.results.table import ComparisonTable
from studyapp.ui.theme import SPACING

_MIN_UPDATE_INTERVAL_MS = 200
# The pause after an update, as a multiple of its duration. The repaint that follows takes about
# three times as long, and a sweep's workers lose that time.
_IDLE_FACTOR = 40


class _OptionCombo(widgets.ComboBox):
    """Shows the user's last choice whenever it is offered, and otherwise the first item."""

    def __init__(self, accessible_name: str) -> None:
        super().__init__(accessible_name)
        self.setToolTip(accessible_name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self._items: list[tuple[str, str]] = []
        self._chosen_value: str | None = None
        self.activated.connect(self._record_choice)

    def _record_choice(self) -> None:
        self._chosen_value = self.currentData()

    def set_items(self, labels: Mapping[str, str]) -> None:
        if list(labels.items()) != self._items:
            self._items = list(labels.items())
            self.clear()
            for value, label in self._items:
                self.addItem(label, value)
            self.setCurrentIndex(max(self.findData(self._chosen_value), 0))
            self.setEnabled(len(labels) > 1)

    def get_value(self) -> str:
        return self.currentData() or ""


class ResultsWidget(QStackedWidget):
    run_activated = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.comparison = Comparison(())
        self._runs: tuple[RunRecord, ...] = ()
        self._pending_uids: Container[str] = ()
        self._is_stale = False
        self._update_timer = QTimer(self, singleShot=True)
        self.plot, self.heat_map, self.table = (
            ComparisonPlot(),
            ComparisonHeatMap(),
            ComparisonTable(),
        )
        self.placeholder_label = widgets.create_label("No runs yet.", "muted", wrap=True)
        self.placeholder_label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self._build_chart_card())
        splitter.addWidget(self.table)
        splitter.setSizes([590, 410])
        self.addWidget(self.placeholder_label)
        layout = widgets.create_column(splitter, self._build_footer(), stretch_index=0)
        self.addWidget(widgets.wrap_layout(layout))
        self._connect_signals()
        self._show_chart()

    def _build_chart_card(self) -> QWidget:
        self.tabs = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Chart")
        self.tabs.addTab("Curves")
        self.tabs.addTab("Heat map")
        self.curve_combo, self.x_combo = _OptionCombo("Curve"), _OptionCombo("Horizontal axis")
        self.row_combo, self.column_combo = _OptionCombo("Rows"), _OptionCombo("Columns")
        self.log_checkbox = QCheckBox("Log scale")
        self._curve_widgets = self.curve_combo, self.x_combo, self.log_checkbox, self.plot
        self._heat_map_widgets = self.row_combo, self.column_combo, self.heat_map
        options = *self._curve_widgets[:-1], *self._heat_map_widgets[:-1]
        toolbar = widgets.create_row(self.tabs, widgets.STRETCH, *options)
        card = widgets.CardFrame(toolbar, self.plot, self.heat_map, margin=SPACING.s)
        card.setObjectName("controls")
        card.setMinimumHeight(220)
        layout = widgets.create_column(card)
        layout.setContentsMargins(0, 0, 0, SPACING.xs)
        return widgets.wrap_layout(layout)

    def _build_footer(self) -> QWidget:
        self.message_label = widgets.create_label(role="caption", wrap=True)
        self.average_checkbox = QCheckBox("Average over seeds")
        self.average_checkbox.setChecked(True)
        self.export_menu = ResultsExportMenu(
            self, lambda: self.comparison, self.get_curve_options, self.create_figure
        )
        self.export_button = widgets.create_button("Export", "export")
        self.export_button.setMenu(self.export_menu)
        items = self.message_label, self.average_checkbox, self.export_button
        return widgets.wrap_layout(widgets.create_row(*items, stretch_index=0))

    def _connect_signals(self) -> None:
        self._update_timer.timeout.connect(self._refresh_if_stale)
        self.tabs.currentChanged.connect(self._show_chart)
        for combo in (self.curve_combo, self.x_combo, self.row_combo, self.column_combo):
            combo.activated.connect(self._show_chart)
        self.log_checkbox.toggled.connect(self._show_chart)
        self.average_checkbox.toggled.connect(self.refresh)
        self.table.selection_changed.connect(self._show_selection)
        self.table.group_activated.connect(self._activate_group)
        self.plot.group_clicked.connect(self.table.select_group)
        self.heat_map.group_clicked.connect(self.table.select_group)
        self.export_menu.aboutToShow.connect(self._refresh_if_stale)
        self.export_menu.message_posted.connect(self._show_message)
        theme.signals.changed.connect(self._on_theme_changed)

    def set_placeholder(self, text: str) -> None:
        self.placeholder_label.setText(text)

    def set_runs(
        self,
        runs: Iterable[RunRecord],
        *,
        is_final: bool = False,
        pending_uids: Container[str] = (),
    ) -> None:
        """Show `runs`. Unless `is_final`, wait for the end of a running throttling interval."""
        self._runs, self._pending_uids, self._is_stale = tuple(runs), pending_uids, True
        if is_final or not (self._update_timer.isActive() and self._runs and self.comparison.runs):
            self.refresh()

    def _refresh_if_stale(self) -> None:
        if self._is_stale:
            self.refresh()

    def refresh(self) -> None:
        """Show the latest runs without throttling."""
        start_time, self._is_stale = perf_counter(), False
        self.comparison = Comparison(
            self._runs, self.average_checkbox.isChecked(), self._pending_uids
        )
        self.setCurrentIndex(int(bool(self._runs)))
        self.average_checkbox.setVisible(len({run.seed for run in self._runs}) > 1)
        self.table.show_comparison(self.comparison)
        self._show_chart()
        caption = self.comparison.describe_ranking(), self.comparison.describe_momentum_rule()
        self._show_message(" ".join(caption).rstrip(), "")
        pause_ms = round(1000 * _IDLE_FACTOR * (perf_counter() - start_time))
        self._update_timer.start(min(max(pause_ms, _MIN_UPDATE_INTERVAL_MS), 2000))

    def get_curve_options(self) -> CurveOptions:
        self.curve_combo.set_items({name: name for name in list_curve_names(self.comparison)})
        name = self.curve_combo.get_value()
        self.x_combo.set_items({x: f"by {x}" for x in list_x_labels(self.comparison, name)})
        return CurveOptions(name, self.x_combo.get_value(), self.log_checkbox.isChecked())

    def _get_pivot_names(self) -> tuple[str, str]:
        titles = {factor.name: factor.title for factor in self.comparison.factors}
        self.row_combo.set_items({name: f"Rows: {title}" for name, title in titles.items()})
        titles.pop(self.row_combo.get_value(), None)
        labels = {name: f"Columns: {title}" for name, title in titles.items()}
        self.column_combo.set_items(labels or {"": "One column"})
        return self.row_combo.get_value(), self.column_combo.get_value()

    def create_figure(self) -> Figure:
        """Return the chart of the current tab as a figure."""
        if self.tabs.currentIndex():
            return export.create_heat_map_figure(self.comparison, *self._get_pivot_names())
        return export.create_curves_figure(self.comparison, self.get_curve_options())

    def _show_chart(self) -> None:
        is_heat_map = bool(self.tabs.currentIndex())
        for widget in (*self._curve_widgets, *self._heat_map_widgets):
            widget.setVisible((widget in self._heat_map_widgets) == is_heat_map)
        if is_heat_map:
            self.heat_map.show_comparison(self.comparison, *self._get_pivot_names())
        else:
            self.plot.show_comparison(self.comparison, self.get_curve_options())
        self._show_selection()

    def _show_selection(self) -> None:
        keys = self.table.get_selected_keys()
        self.plot.set_selected_keys(keys)
        self.heat_map.set_selected_keys(keys)

    def _show_message(self, text: str, tone: str) -> None:
        if text != self.message_label.text():
            self.message_label.setText(text)
            widgets.set_tone(self.message_label, tone)

    def _activate_group(self, group: RunGroup) -> None:
        self.run_activated.emit((group.scored_runs or group.runs)[0])

    def _on_theme_changed(self) -> None:
        self.plot.clear_cache()
        self.refresh()
