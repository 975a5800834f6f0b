"""Exports a widget's canvases as a figure: PNG, SVG or PDF, always in the light colours."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from studyapp.common.atomic_write import write_file
from studyapp.common.errors import UserError
from studyapp.ui import theme
from studyapp.ui.plotting.canvas import Canvas
from studyapp.ui.plotting.paint import get_font, get_text_size, to_qcolour
from studyapp.ui.plotting.svg_text import convert_text_to_outlines

FIGURE_FILTERS = ("PNG image (*.png)", "SVG image (*.svg)", "PDF document (*.pdf)")

_MARGIN, _SPACING = 16, 8  # pixels
_PIXELS_PER_INCH = 96
_PNG_SCALE = 3
_TEXT_FLAGS = Qt.TextFlag.TextWordWrap.value


def find_canvases(widget: QWidget) -> list[Canvas]:
    """Return `widget` if it is a canvas, and the canvases that it shows."""
    children = [child for child in widget.findChildren(Canvas) if child.isVisibleTo(widget)]
    return [widget, *children] if isinstance(widget, Canvas) else children


def paint_canvases(painter: QPainter, widget: QWidget, size: QSize) -> None:
    """Paint the canvases of `widget` at the origin, laid out for `size`. Controls are omitted."""
    previous_size = widget.size()
    widget.resize(size)
    try:
        with theme.use_light_palette():
            for canvas in find_canvases(widget):
                painter.save()
                painter.translate(canvas.mapTo(widget, QPoint()))
                canvas.paint_for_export(painter)
                painter.restore()
    finally:
        widget.resize(previous_size)
        widget.update()


@dataclass(frozen=True)
class Figure:
    """The canvases of `widget` at `plot_size`, between a title and a caption."""

    widget: QWidget
    plot_size: QSize
    title: str
    caption: str

    @property
    def _display_caption(self) -> str:
        """A line does not break between a setting's name and its value."""
        return self.caption.replace(": ", ":\N{NO-BREAK SPACE}")

    def _compute_rects(self) -> tuple[QRectF, QRectF]:
        """Return the rectangles of the title and the caption."""
        bounds = QRectF(_MARGIN, _MARGIN, self.plot_size.width(), 0)
        title_metrics = QFontMetricsF(get_font(get_text_size() + 4, bold=True))
        title_height = title_metrics.boundingRect(bounds, _TEXT_FLAGS, self.title).height()
        caption_bounds = QFontMetricsF(get_font()).boundingRect(
            bounds, _TEXT_FLAGS, self._display_caption
        )
        top = title_height + self.plot_size.height() + 2 * _SPACING
        return (
            bounds.adjusted(0, 0, 0, title_height),
            bounds.adjusted(0, top, 0, top + caption_bounds.height()),
        )

    def compute_size(self) -> QSize:
        corner = self._compute_rects()[1].bottomRight().toPoint()
        return QSize(corner.x() + _MARGIN, corner.y() + _MARGIN)

    def paint(self, painter: QPainter) -> None:
        title_rect, caption_rect = self._compute_rects()
        flags = _TEXT_FLAGS | Qt.TextFlag.TextDontClip.value
        with theme.use_light_palette():
            painter.fillRect(QRect(QPoint(), self.compute_size()), to_qcolour("surface"))
            painter.setFont(get_font(get_text_size() + 4, bold=True))
            painter.setPen(to_qcolour("text"))
            painter.drawText(title_rect, flags, self.title)
            painter.setFont(get_font())
            painter.setPen(to_qcolour("muted"))
            painter.drawText(caption_rect, flags, self._display_caption)
        painter.translate(_MARGIN, round(title_rect.bottom()) + _SPACING)
        paint_canvases(painter, self.widget, self.plot_size)


def render_image(figure: Figure) -> QImage:
    image = QImage(figure.compute_size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    with QPainter(image) as painter:
        figure.paint(painter)
    return image


def _write_png(figure: Figure, buffer: QBuffer) -> None:
    image = render_image(figure)
    dots_per_metre = round(_PNG_SCALE * _PIXELS_PER_INCH / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    QImageWriter(buffer, b"png").write(image)


def _write_svg(figure: Figure, buffer: QBuffer) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny has no clip paths
    generator.setOutputDevice(buffer)
    generator.setResolution(_PIXELS_PER_INCH)
    generator.setSize(figure.compute_size())
    generator.setViewBox(QRect(QPoint(), figure.compute_size()))
    generator.setTitle(figure.title)
    generator.setDescription(figure.caption)
    with QPainter(generator) as painter:
        figure.paint(painter)
    buffer.close()
    buffer.setData(convert_text_to_outlines(bytes(buffer.data().data())))


def _write_pdf(figure: Figure, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setTitle(figure.title)
    writer.setCreator("studyapp")
    writer.setResolution(_PIXELS_PER_INCH)
    size = QSizeF(figure.compute_size()) / _PIXELS_PER_INCH
    match_policy = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Inch, "", match_policy))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        figure.paint(painter)


_WRITERS: dict[str, Callable[[Figure, QBuffer], None]] = {
    ".png": _write_png,
    ".svg": _write_svg,
    ".pdf": _write_pdf,
}


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` atomically, in the format of the suffix of `path`. Raises `UserError`."""
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise UserError(f"{path.name} was not saved: its suffix must be .png, .svg or .pdf.")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(figure, buffer)
    write_file(path, bytes(buffer.data().data()), overwrite=True)
