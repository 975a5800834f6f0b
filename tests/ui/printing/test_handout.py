import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from studyapp.cli import main
from studyapp.course import load_course
from studyapp.quiz import QUESTION_TYPES
from studyapp.ui import theme

LESSON_PATH = Path(__file__).with_name("every-type.yaml")


@pytest.fixture(autouse=True)
def temporary_cwd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_export(*options, source=LESSON_PATH):
    return main(["export", str(source), "-o", "out.pdf", *options])


def extract_page_texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def write_lesson(body):
    Path("lesson.yaml").write_text(f"id: a\ntitle: A\nbody:\n{body}", encoding="utf-8")
    return "lesson.yaml"


def test_lesson_pdf_contains_all_blocks_and_only_inline_questions():
    assert run_export() == 0
    (text,) = extract_page_texts("out.pdf")
    expected = ["Every <type> & *more*", "$5 and $6", "Bottom", "A valley.", "Raise the momentum."]
    expected += ["What is twice", "It averages gradients.", "Follow the average."]
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "A bowl is convex" not in text


def test_blank_in_the_stem_has_no_second_answer_line():
    lesson = write_lesson(
        "  - ask: p\nquestions:\n  - id: p\n    type: parts\n    prompt: Twice 3 is [[z]].\n"
        "    parts:\n      - {id: z, type: number, answer: 6}\n"
        "      - {id: square, type: number, prompt: Square it., answer: z^2}\n"
    )
    assert run_export("--quiz", source=lesson) == 0
    (text,) = extract_page_texts("out.pdf")
    assert text.count("Answer") == 1 and text.index("Square it.") < text.index("Answer")


def test_formulas_and_figures_are_vector_graphics():
    run_export()
    objects = PdfReader("out.pdf").pages[0]["/Resources"]["/XObject"].values()
    # The only raster image is a tall formula's strut.
    assert all(xobject.get_object()["/Width"] == 1 for xobject in objects)
    assert PdfReader("out.pdf").pages[0].get_contents().get_data().count(b" c\n") > 100


def test_quiz_pdf_covers_all_types_and_matches_answer_key():
    assert {question.type for question in load_course(LESSON_PATH).lessons[0].questions} == set(
        QUESTION_TYPES
    )
    assert run_export("--quiz", "--seed", "5") == 0
    quiz_text, key_text = (
        " ".join(extract_page_texts("out.pdf")),
        " ".join(extract_page_texts("out-key.pdf")),
    )
    assert all(f"{number}. " in text for number in range(1, 13) for text in (quiz_text, key_text))
    assert all(
        key_only_text in key_text and key_only_text not in quiz_text
        for key_only_text in ("Secret reason", "logistic")
    )
    for correct_option in (
        "Gradients",
        "Adam",
        "RMSprop",
        "Unit interval",
        "Half line",
        "It creeps",
    ):
        assert re.search(rf"[A-D] {correct_option}", quiz_text)[0] in key_text
    displayed_items = re.findall("Forward|Backward|Update", quiz_text)
    expected_ranks = ", ".join(
        str(["Forward", "Backward", "Update"].index(item) + 1) for item in displayed_items
    )
    assert expected_ranks in key_text and "I and III" in key_text


def test_each_variant_is_numbered_and_has_answer_key():
    run_export("--quiz", "--variants", "3", "--seed", "7")
    param_values = re.findall(r"twice (\d+)", " ".join(extract_page_texts("out.pdf")))
    question = load_course(LESSON_PATH).get_question("step")
    assert param_values == [
        str(int(question.create_variant(seed).values["v"])) for seed in (7, 8, 9)
    ]
    for number, (key_text, value) in enumerate(
        zip(extract_page_texts("out-key.pdf"), param_values, strict=True), 1
    ):
        assert f"Variant {number}" in key_text and f"{2 * int(value)}.0" in key_text


def test_multi_page_list_preserves_all_lines():
    items = "".join(f"      - Item {number}.\n" for number in range(120))
    run_export(source=write_lesson(f"  - text: |\n{items}"))
    page_texts = extract_page_texts("out.pdf")
    assert len(page_texts) > 2 and "Item 119." not in page_texts[0]
    assert all(any(f"Item {number}." in page for page in page_texts) for number in range(120))
    assert not Path("out-key.pdf").exists()


def test_export_always_uses_light_theme():
    run_export()
    light_contents = PdfReader("out.pdf").pages[0].get_contents().get_data()
    theme.apply_theme("dark")
    run_export("--force")
    assert PdfReader("out.pdf").pages[0].get_contents().get_data() == light_contents


@pytest.mark.parametrize("existing_name", ["out.pdf", "out-key.pdf"])
def test_existing_files_are_not_overwritten_without_force(existing_name):
    Path(existing_name).write_text("mine")
    assert run_export() == 2
    assert [path.name for path in Path().glob("*.pdf")] == [existing_name]
    assert Path(existing_name).read_text() == "mine"
    assert run_export("--force") == 0 and extract_page_texts(existing_name)


@pytest.mark.parametrize(
    ("body", "options", "expected_message"),
    [
        ("  - sim: bal", [], "Did you mean 'ball'?"),
        ("  - text: $\\alpah$", [], "cannot be typeset"),
        ("  - text: Hi", ["--quiz"], "no questions"),
        ("  - text: Hi", ["--lesson", "b"], "no lesson 'b'"),
        ("  - text: Hi", ["--variants", "0"], "from 1 to 100"),
        ("  - text: Hi", ["--quiz", "-o", "out.zip"], "--quiz applies only to a PDF"),
    ],
)
def test_user_error_writes_no_files(capsys, body, options, expected_message):
    assert run_export(*options, source=write_lesson(body)) == 2
    assert expected_message in capsys.readouterr().err and not list(Path().glob("out*"))


def test_export_runs_without_display():
    display_variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {
        name: value for name, value in os.environ.items() if name not in display_variables
    }
    command = [sys.executable, "-m", "studyapp", "export", LESSON_PATH, "--quiz", "-o", "out.pdf"]
    assert subprocess.run(command, env=environment, capture_output=True).stderr == b""
    assert "A bowl is convex" in extract_page_texts("out.pdf")[0]


def test_repeated_lesson_option_prints_each_lesson_once_in_given_order():
    for name in "abc":
        text = f"id: {name}\ntitle: T\nbody:\n  - text: Body of {name}.\n"
        Path(f"{name}.yaml").write_text(text, encoding="utf-8")
    outline = "id: x\ntitle: X\nunits:\n  - {title: U, lessons: [a.yaml, b.yaml, c.yaml]}\n"
    Path("course.yaml").write_text(outline, encoding="utf-8")
    assert run_export("--lesson", "c", "--lesson", "a", "--lesson", "c", source=".") == 0
    assert re.findall(r"Body of (\w)", " ".join(extract_page_texts("out.pdf"))) == ["c", "a"]
