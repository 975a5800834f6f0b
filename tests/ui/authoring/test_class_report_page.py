import shutil

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from studyapp.ui.authoring.results_dialog import SaveResultsDialog

LESSON = """\
id: first
title: First
questions:
  - {id: name, type: text, prompt: Name it., answer: sigmoid}
  - {id: bowl, type: true-false, prompt: A bowl is convex., answer: true}
"""
MARKUP = "<b>$x$</b> **ann**"


@pytest.fixture
def window(open_window):
    return open_window(LESSON)


def click_and_wait(qtbot, page, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not page.is_busy, timeout=60_000)


def test_saved_results_reach_report_as_plain_text(
    window, qtbot, trigger_action, stub_file_dialogs, monkeypatch, tmp_path
):
    trigger_action("Save results")
    assert "no results" in window.notice_banner.text()
    tracker = window.context.tracker
    for question_id, text in (("name", MARKUP), ("bowl", "True")):
        variant = tracker.sample_variant(tracker.course.get_question(question_id))
        tracker.record_attempt(variant, [text], variant.grade_response([text]))
    trigger_action("Save results")
    dialog, path = window.findChild(SaveResultsDialog), tmp_path / "ann.json"
    assert [row[-1] for row in dialog.preview.table_model.rows] == [MARKUP, "True"]
    stub_file_dialogs(path)
    dialog.submit_button.click()
    assert "name" in dialog.result_banner.text() and not path.exists()
    qtbot.keyClicks(dialog.name_edit, MARKUP)
    dialog.submit_button.click()
    dialog.reject()

    trigger_action("Class report")
    page, names = window.splitter.page, [str(path), str(tmp_path / "missing.json")]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
    click_and_wait(qtbot, page, page.files_button)
    assert window.context.is_author_mode and "Skipped: 1 file" in page.banner.text()
    model = page.tabs.widget(0).view.table_model
    assert [model.index(0, column).data() for column in range(4)] == [MARKUP, "50%", "2", "50% (2)"]
    assert "<b>" not in model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    pane = page.tabs.widget(1)
    pane.view.setCurrentIndex(pane.view.table_model.index(0, 0))
    assert pane.detail_label.text() == f"name  ·  Name it.  ·  1 gave “{MARKUP}”"
    qtbot.keyClicks(pane.view, "s")
    assert pane.view.get_current_row()[0] == "bowl"

    for name in ("report.csv", "report.pdf"):
        stub_file_dialogs(tmp_path / name)
        click_and_wait(qtbot, page, page.export_button)
    assert "missing.json" in (tmp_path / "report-notes.csv").read_text(encoding="utf-8-sig")
    (pdf_page,) = PdfReader(tmp_path / "report.pdf").pages
    assert MARKUP in pdf_page.extract_text() and "first = First" in pdf_page.extract_text()

    lesson_path = window.context.course.lessons[0].path
    page.tabs.setCurrentIndex(1)
    edited_lesson = LESSON.replace("id: name", "id: renamed, former_ids: [name]")
    lesson_path.write_text(edited_lesson.replace("answer: true", "answer: false"))
    window.authoring.preview.reload_files({lesson_path})
    qtbot.waitUntil(lambda: page.report.students[0].total.score == 0, timeout=60_000)
    assert window.splitter.page is page and page.tabs.currentIndex() == 1

    report, outline_path = page.report, window.context.course.outline.path
    outline_path.write_text(outline_path.read_text().replace("Sample course", "Edited course"))
    window.authoring.preview.reload_files({outline_path})
    assert window.splitter.page is page and window.context.course.title == "Edited course"
    qtbot.waitUntil(lambda: page.report is not report, timeout=60_000)


def test_diff_page_lists_changes(window, qtbot, trigger_action, stub_file_dialogs, tmp_path):
    old_path = shutil.copytree(window.context.course.path, tmp_path / "old")
    (old_path / "lesson-1.yaml").write_text(LESSON.replace("id: name", "id: q1"))
    trigger_action("Compare editions")
    page = window.splitter.page
    stub_file_dialogs(tmp_path / "missing")
    click_and_wait(qtbot, page, page.directory_button)
    assert "cannot be compared" in page.banner.text()
    stub_file_dialogs(old_path)
    click_and_wait(qtbot, page, page.directory_button)
    rows = page.pane.view.table_model.rows
    assert [row[:2] for row in rows] == [("removed", "q1"), ("added", "name")]
