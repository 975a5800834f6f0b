"""PDF rows for a question's answer form and its answer key entry."""

from collections.abc import Sequence
from functools import cache
from typing import assert_never

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QImage, QPainter

from engine import simulations
from engine.simulations.common.settings import Settings
from studyapp.common.markdown_code import format_code_block
from studyapp.course import markup
from studyapp.quiz.base import AnyVariant
from studyapp.quiz.description import PartDescription, ResponseDescription
from studyapp.quiz.math_spans import escape_markdown
from studyapp.quiz.options import escape_block_marker
from studyapp.quiz.preset import Preset
from studyapp.ui.printing import pages, rows
from studyapp.ui.printing.rows import MarkerShape, PrintRow

_INDENT = 36
_CONTENT_WIDTH = pages.TEXT_WIDTH - _INDENT
_ANSWER_LINE_WIDTH = 300
_ESSAY_LINE_COUNT = 4
_CELL_WIDTH = 72  # as in `rows.create_grid`
_ROW_LABEL_WIDTH = 96
_PREVIEW_SIZE = QSize(496, 340)
_PREVIEW_SCALE = 0.75
_OPTION_SHAPES: dict[str, MarkerShape] = {
    "single": "circle",
    "multiple": "square",
    "ordering": "box",
}


def create_question_rows(number: int, variant: AnyVariant) -> list[PrintRow]:
    form = [
        rows.create_spacer(4),
        *_create_answer_form(variant.description, _CONTENT_WIDTH),
        rows.create_spacer(8),
    ]
    return _create_labelled_rows(f"{number}.", variant.prompt, form, _CONTENT_WIDTH)


def create_answer_key_rows(number: int, variant: AnyVariant) -> list[PrintRow]:
    explanation_rows = []
    if text := variant.explanation:
        explanation_rows = [rows.create_spacer(2), rows.create_caption(text, _CONTENT_WIDTH)]
    return _create_labelled_rows(
        f"{number}.", variant.printed_key, explanation_rows, _CONTENT_WIDTH
    )


def _create_labelled_rows(
    label: str, markdown: str, trailing_rows: list[PrintRow], width: int
) -> list[PrintRow]:
    first_row, *text_rows = [
        rows.create_text(block, width) for block in markup.split_blocks(markdown) or [""]
    ]
    body_rows = [row for text_row in text_rows for row in (rows.create_spacer(6), text_row)]
    indented_rows = [rows.indent_row(row, _INDENT) for row in body_rows + trailing_rows]
    return [rows.add_label(first_row, _INDENT, label), *indented_rows]


def _create_answer_form(description: ResponseDescription, width: int) -> list[PrintRow]:
    options, labels = description.options, description.option_labels
    form = _create_simulation_preview(description.preset) if description.preset else []
    if description.instruction or not (options or description.parts):
        form.append(_create_instruction(description.instruction))
    match description.interaction:
        case "single" | "multiple" | "ordering" as interaction:
            form += _create_option_rows(width, options, _OPTION_SHAPES[interaction], labels)
        case "matching":
            form += _create_option_rows(width, description.left_items, "box")
            form += [rows.create_spacer(6), *_create_option_rows(width, options, "", labels)]
        case "grid":
            form += [rows.create_spacer(6), *_create_grid_rows(description, width)]
        case "parts":
            form += _create_part_rows(description.parts, width - _INDENT)
        case "entry":
            if not description.preset:
                form.append(rows.create_spacer(16))
            for field_name in description.field_names:
                form += [rows.create_rule(_ANSWER_LINE_WIDTH, 26), _create_instruction(field_name)]
        case "code":
            if description.starter:
                starter = format_code_block(description.starter, "python")
                form += [rows.create_spacer(4), rows.create_text(starter, _CONTENT_WIDTH)]
            form += [rows.create_rule(_CONTENT_WIDTH, 26) for _ in range(description.shape[0])]
        case "essay":
            form += [rows.create_rule(width, 26) for _ in range(_ESSAY_LINE_COUNT)]
        case _:
            assert_never(description.interaction)
    return form


def _create_part_rows(parts: Sequence[PartDescription], width: int) -> list[PrintRow]:
    part_rows = []
    for part in parts:
        form, marks = _create_answer_form(part.response, width), rf"\[{part.marks_text}\]"
        if part.is_inline and part.response.interaction == "entry":  # the stem has its blank
            form = [_create_instruction(text) for text in [part.response.instruction] if text]
        prompt = ("\n\n" if "\n" in part.prompt else " ").join([part.prompt, marks]).strip()
        part_rows += [
            rows.create_spacer(8),
            *_create_labelled_rows(part.label, prompt, form, width),
        ]
    return part_rows


def _create_grid_rows(description: ResponseDescription, width: int) -> list[PrintRow]:
    row_count, column_count = description.shape
    indent = _ROW_LABEL_WIDTH if description.row_labels else 0
    cell_width = min(_CELL_WIDTH, (width - indent) // column_count)
    grid_rows = []
    if description.column_labels:
        labels = [rows.create_caption(text, cell_width, True) for text in description.column_labels]
        grid_rows.append(rows.indent_row(_join_rows(labels, cell_width), indent))
    if not description.row_labels:
        return [*grid_rows, rows.create_grid(row_count, column_count, width)]
    cells = rows.create_grid(1, column_count, width - indent)
    for text in description.row_labels:
        grid_rows.append(_join_rows([rows.create_caption(text, indent - 4), cells], indent))
    return grid_rows


def _join_rows(cells: Sequence[PrintRow], cell_width: int) -> PrintRow:
    """Draw `cells` side by side, each centred vertically."""
    height = max(cell.height for cell in cells)

    def draw(painter: QPainter) -> None:
        for index, cell in enumerate(cells):
            painter.save()
            painter.translate(index * cell_width, (height - cell.height) / 2)
            if cell.draw:
                cell.draw(painter)
            painter.restore()

    return PrintRow(height, draw)


def _create_option_rows(
    width: int, texts: Sequence[str], shape: MarkerShape, labels: Sequence[str] = ()
) -> list[PrintRow]:
    max_label_width = max((12 + 9 * len(label) for label in labels), default=0)
    indent = {"": 0, "box": 28}.get(shape, 20) + max_label_width
    option_rows = []
    for text, label in zip(texts, labels or [""] * len(texts), strict=True):
        row = rows.create_text(escape_block_marker(text), width - indent)
        option_rows += [rows.create_spacer(3), rows.add_label(row, indent, label, shape)]
    return option_rows


def _create_instruction(instruction: str) -> PrintRow:
    return rows.create_caption(escape_markdown(instruction), _CONTENT_WIDTH)


def _create_simulation_preview(preset: Preset) -> list[PrintRow]:
    image = _render_initial_state(preset.sim, preset.resolve_settings(), preset.pane)
    size = QSizeF(_PREVIEW_SIZE) * _PREVIEW_SCALE
    return [rows.create_image(image, size, _CONTENT_WIDTH), rows.create_spacer(4)]


@cache  # all variants share one image, so the PDF embeds it once
def _render_initial_state(name: str, settings: Settings, pane: str | None) -> QImage:
    from studyapp.ui.simulation_panel.offscreen_render import render_snapshot

    snapshot = simulations.get_simulation_class(name)(settings).take_snapshot()
    return render_snapshot(
        name, snapshot, _PREVIEW_SIZE, is_compact=True, pane=pane, show_status=False
    ).toImage()
