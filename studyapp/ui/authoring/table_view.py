"""A sortable, read-only view of a `ReportTable`. Cells and tooltips are plain text."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView

from studyapp.common.formatting import get_natural_sort_key
from studyapp.common.tables import Cell, NumberCell, ReportTable, format_cell
from studyapp.ui import widgets

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT_INDEX = QModelIndex()
_COLUMN_PADDING = 20


def _get_sort_key(cell: Cell) -> float | str:
    value = cell.value if isinstance(cell, NumberCell) else cell
    return get_natural_sort_key(value) if isinstance(value, str) else value


class ReportTableModel(QAbstractTableModel):
    def __init__(self, table: ReportTable) -> None:
        super().__init__()
        self.columns, self.rows = table.columns, list(table.rows)
        self._sort_section, self._is_descending = -1, False

    def toggle_sort_order(self, section: int) -> None:
        """Sort by the values in `section`. Empty cells come last in either direction."""
        self._is_descending = section == self._sort_section and not self._is_descending
        self._sort_section = section
        rows = [row for row in self.rows if row[section] != ""]
        rows.sort(key=lambda row: _get_sort_key(row[section]), reverse=self._is_descending)
        self.rows = rows + [row for row in self.rows if row[section] == ""]
        last_section = len(self.columns) - 1
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last_section)
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, last_section))

    def rowCount(self, parent: _Index = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        if role == _Role.DisplayRole:
            arrow = " ↓" if self._is_descending else " ↑"
            return column.title + (arrow if section == self._sort_section else "")
        if role == _Role.ToolTipRole:
            return widgets.format_plain_tooltip(column.description or column.title)
        return self._get_alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return format_cell(self.rows[index.row()][index.column()])
        if role == _Role.ToolTipRole:
            row, column = self.rows[index.row()], self.columns[index.column()]
            prefix = f"{format_cell(row[0])}, {column.description}: " if column.description else ""
            return widgets.format_plain_tooltip(prefix + format_cell(row[index.column()]))
        return self._get_alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def _get_alignment(self, section: int) -> Qt.AlignmentFlag:
        is_numeric = self.columns[section].is_numeric
        flag = Qt.AlignmentFlag.AlignRight if is_numeric else Qt.AlignmentFlag.AlignLeft
        return flag | Qt.AlignmentFlag.AlignVCenter


class ReportTableView(QTableView):
    def __init__(self, table: ReportTable) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QTableView::item { padding: 0 5px; }")
        self.setAccessibleName(table.title)
        self.setAccessibleDescription("S sorts by the current column.")
        self.table_model = ReportTableModel(table)
        self.table_model.setParent(self)
        self.setModel(self.table_model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        metrics, header = self.fontMetrics(), self.horizontalHeader()
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        header.setHighlightSections(False)
        header.setStretchLastSection(not table.columns[-1].is_numeric)
        header.sectionClicked.connect(self.table_model.toggle_sort_order)
        for section, column in enumerate(table.columns):
            width = column.width * metrics.horizontalAdvance("n") + _COLUMN_PADDING // 2
            if header.stretchLastSection() and section == len(table.columns) - 1:
                width //= 2
            width = max(width, metrics.horizontalAdvance(f"{column.title} ↓") + _COLUMN_PADDING)
            self.setColumnWidth(section, width)

    def get_current_row(self) -> list[str]:
        index = self.currentIndex()
        return list(map(format_cell, self.table_model.rows[index.row()])) if index.isValid() else []

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.currentIndex().isValid() and event.text().lower() == "s":
            self.table_model.toggle_sort_order(self.currentIndex().column())
        else:
            super().keyPressEvent(event)


class ReportTablePane(widgets.CardFrame):
    """A table under its caption, and above the full text of its current row."""

    def __init__(self, table: ReportTable, descriptions: dict[str, str] | None = None) -> None:
        """`descriptions` maps the text of a row's first cell to more text about that row."""
        self.view = ReportTableView(table)
        self.detail_label = widgets.create_label(wrap=True)
        self.detail_label.hide()
        caption = widgets.create_label(table.caption, "muted", wrap=True)
        super().__init__(caption, self.view, self.detail_label)
        caption.setVisible(bool(table.caption))
        if not table.rows:
            self.view.hide()
            widgets.add_items(self.body, widgets.create_label("None."), widgets.STRETCH)
        self._descriptions = descriptions or {}
        self.view.selectionModel().currentChanged.connect(self._update_detail)
        self.view.table_model.dataChanged.connect(self._update_detail)

    def _update_detail(self) -> None:
        if row := self.view.get_current_row():
            columns, section = self.view.table_model.columns, self.view.currentIndex().column()
            texts = [
                text for text, column in zip(row, columns, strict=True) if not column.is_numeric
            ]
            texts.insert(1, self._descriptions.get(row[0], ""))
            if columns[section].description:
                texts.append(f"{columns[section].description}: {row[section] or 'no answers'}")
            self.detail_label.setText("  ·  ".join(filter(None, texts)))
            self.detail_label.show()
