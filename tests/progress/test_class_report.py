import csv
import json
import random
import statistics
from datetime import timedelta
from pathlib import Path

import pytest

from studyapp.cli import main
from studyapp.common.tables import escape_csv_cell, format_table
from studyapp.course import load_course
from studyapp.progress import ProgressTracker
from studyapp.progress.records import ResponseDraft
from studyapp.progress.results import collect_results, write_results
from studyapp.progress.store import ProgressStore
from studyapp.quiz import number_parsing
from studyapp.quiz.base import GradeResult
from studyapp.services.class_report import grading
from studyapp.services.class_report import report as report_module
from studyapp.services.class_report.output import build_tables, to_json_data
from studyapp.services.class_report.report import ReportBuilder
from studyapp.services.class_report.wrong_answers import format_authored_text

CHOICE = (
    "type: choice, prompt: Sky?, options: [Blue, {text: Red, misconception: myth}, Green], "
    "answer: Blue"
)
DOUBLE = (
    "type: number, params: {n: {min: 3, max: 99}}, prompt: 'Double {{n}}.', answer: 2 * n, "
    "mistakes: [{answer: n + 2, feedback: 'Multiply {{n}}.'}]"
)
PARTS = (
    "type: parts, params: {n: [3, 4]}, prompt: 'Take {{n}}.', parts: [{id: a, type: number, "
    "prompt: Add 1., answer: n + 1}, {id: b, type: number, prompt: Double it., answer: 2 * a}]"
)
TEXT = "type: text, prompt: Name it., answer: sigmoid"
PREDICT = (
    "type: predict, prompt: Where?, sim: ball, steps: 5, "
    "options: [{text: Low, when: loss < 1000}, {text: High, when: loss >= 1000}]"
)
CHALLENGE = (
    "type: challenge, prompt: Go., sim: ball, steps: 5, goal: loss < 1000, "
    "solution: {momentum: 0.5}"
)
CODE = (
    "type: code, prompt: Write f., starter: 'def f(): ...', answer: 'def f(): return 1', "
    "tests: [{call: f()}]"
)


@pytest.fixture
def save_student(tmp_path, clock):
    """`save_student(course, name, {id: response or function of the variant})` returns a path."""
    paths = []

    def save_file(course, name, *rounds, grade=None):
        store = ProgressStore.open_in_memory(tmp_path, is_empty=True)
        tracker = ProgressTracker(store, course, clock, seed=len(paths))
        for question_id, response in (item for answers in rounds for item in answers.items()):
            variant = tracker.sample_variant(course.get_question(question_id))
            response = response(variant) if callable(response) else [response]
            tracker.record_attempt(variant, response, grade or variant.grade_response(response))
        paths.append(tmp_path / "class" / f"{len(paths)}.json")
        write_results(collect_results(tracker), name, paths[-1], overwrite=False)
        store.close()
        return paths[-1]

    return save_file


def get_key(variant):
    return variant.correct_response


def create_report(course, *paths, **options):
    with ReportBuilder(paths, **options) as builder:
        return to_json_data(builder.build_report(course))


def edit_file(path, edit, target=None):
    data = json.loads(path.read_text(encoding="utf-8"))
    edit(data)
    (target or path).write_text(json.dumps(data))
    return target or path


def test_students_are_in_natural_order(make_course, save_student):
    course, names = make_course(), ["student 10", "Student 2", "Ann"]
    paths = [save_student(course, name, {"a-truth": get_key}) for name in names]
    assert [student["name"] for student in create_report(course, *paths)["students"]] == names[::-1]


def test_results_file_holds_only_allowed_fields(
    tracker, record_answer, write_questions, tmp_path, capsys
):
    course = write_questions(DOUBLE, "type: flashcard, prompt: Why?, answer: Because")
    record_answer("a-colour", "Red")
    tracker.course = course
    record_answer("q0", sure=True, session="SECRET", uid="SECRET")
    record_answer("q1", "SECRET recall", "good")
    tracker.save_note("lesson-1", "SECRET note", previous_text="")
    tracker.save_entry(ResponseDraft(response=("SECRET draft",)), "q0")
    path = tmp_path / "results.json"
    command = ["progress", str(course.path), "--results", str(path), "--student", " Zoë  Li "]
    assert main(command) == 0
    assert "1 answer to 1 question" in capsys.readouterr().out
    text = path.read_text(encoding="utf-8")
    assert not any(word in text for word in ("SECRET", "a-colour", "sample", tmp_path.name, "q1"))
    data = json.loads(text)
    assert data["student"] == "Zoë Li"
    assert " ".join(data) == "studyapp_results student saved course title fingerprints attempts"
    fields = "uid day mode response score key_digest seed stem_digest params"
    assert " ".join(data["attempts"]["q0"][0]) == fields
    assert [main(command), main([*command, "--force"]), main(command[:-2])] == [2, 0, 2]


def test_statistics_match_independent_computation(write_questions, save_student):
    course, rng = write_questions(*[f"{CHOICE}, why: '{i}'" for i in range(6)]), random.Random(1)
    rows = []
    for index in range(26):
        ids = rng.sample([f"q{i}" for i in range(5)], 4 + (index % 5 > 0)) + ["q5"] * (index < 4)
        rows.append({id_: float(rng.random() < (index + 8) / 36) for id_ in ids})
    paths = [
        save_student(
            course,
            f"S{index:02}",
            {id_: "Blue" if score else "Red" for id_, score in row.items()},
            {"q0": "Blue"} if "q0" in row else {},  # a later attempt must not count
        )
        for index, row in enumerate(rows)
    ]
    report = create_report(course, *paths)
    for question in report["questions"][:5]:
        answered = [row for row in rows if question["id"] in row]
        scores = [row[question["id"]] for row in answered]
        rests = [
            statistics.mean(score for id_, score in row.items() if id_ != question["id"])
            for row in answered
        ]
        assert question["difficulty"] == pytest.approx(statistics.mean(scores))
        assert question["discrimination"] == pytest.approx(statistics.correlation(scores, rests))
        assert question["wrong_answers"] == [{"answer": "Red", "students": scores.count(0)}]
        assert question["suspect_key"] is None
    rare = report["questions"][5]
    assert (rare["students"], rare["difficulty"], rare["discrimination"]) == (4, None, None)
    means = [student["lessons"]["lesson-1"]["score"] for student in report["students"]]
    assert means == pytest.approx([statistics.mean(row.values()) for row in rows])
    assert report["misconceptions"][0]["students"] == sum(0 in row.values() for row in rows)


def test_wrong_key_is_suspect_until_corrected(write_questions, save_student):
    others = [f"type: number, prompt: Say {i}., answer: {i}" for i in range(3)]
    course = write_questions(CHOICE.replace("answer: Blue", "answer: Green"), *others)
    strong = {"q0": "Blue", "q1": get_key, "q2": get_key, "q3": get_key}
    weak = {"q0": "Green", "q1": "9", "q2": get_key, "q3": "9"}
    paths = [save_student(course, str(i), strong if i < 8 else weak) for i in range(11)]
    questions = create_report(course, *paths)["questions"]
    assert [bool(question["suspect_key"]) for question in questions] == [True, False, False, False]
    assert "“Blue”" in questions[0]["suspect_key"]
    report = create_report(write_questions(CHOICE, *others), *paths)
    assert report["questions"][0]["difficulty"] == pytest.approx(8 / 11)
    assert report["questions"][0]["suspect_key"] is None
    assert not any(student["corrected"] for student in report["students"])


def test_stored_scores_are_regraded_or_declared(write_questions, save_student, tmp_path):
    course, marker = write_questions(CHOICE, DOUBLE, PREDICT, CHALLENGE, CODE), tmp_path / "ran"
    answers = {"q0": "Red", "q1": "0", "q2": "High", "q3": "momentum=7"}
    answers["q4"] = f"open({str(marker)!r}, 'w')"
    path = save_student(course, "A", answers, grade=GradeResult("correct", 1.0))
    report = create_report(course, path)
    assert report["first_attempts"] == {"regraded": 4, "metrics": 0, "code": 1, "simulation": 0}
    assert report["students"][0]["score"] == pytest.approx(1 / 5)
    assert report["students"][0]["corrected"] == 4
    assert not marker.exists()


def test_rerun_budget_selects_commonest_settings_in_any_file_order(write_questions, save_student):
    course = write_questions(CHALLENGE)
    values = [*range(10, 25), 24]
    paths = [save_student(course, f"S{x}", {"q0": f"momentum=0.{x}"}) for x in values]
    report = create_report(course, *paths)
    assert report == create_report(course, *reversed(paths))
    names = [student["name"] for student in report["students"] if student["from_metrics"]]
    assert names == [f"S{x}" for x in range(18, 24)]
    assert report["questions"][0]["from_metrics"] == report["first_attempts"]["metrics"] == 6


def test_costly_challenge_is_graded_from_recorded_metrics(
    write_questions, save_student, monkeypatch, capsys
):
    monkeypatch.setattr(grading, "RERUN_BUDGET", 0)
    course = write_questions(CHALLENGE.replace("loss < 1000", "loss < -1000"), PREDICT)
    path = save_student(course, "Ann", {"q0": "momentum=0.5", "q1": "High"})

    def grade_file(course, **fields):
        edit_file(path, lambda data: data["attempts"]["q0"][0].update(fields))
        report = create_report(course, path)
        [student] = report["students"]
        sources = [source for source, count in report["first_attempts"].items() if count]
        return student["score"], student["corrected"], sources

    assert grade_file(course, score=1) == (0, 1, ["regraded", "metrics"])
    assert grade_file(course, metrics={}) == (0.5, 0, ["regraded", "simulation"])
    metrics = {"loss": -2000, "diverged": 0}
    assert grade_file(course, metrics=metrics) == (0.5, 0, ["regraded", "metrics"])
    command = ["report", str(course.path), str(path)]
    assert main(command) == 0
    assert "recorded metrics, with no rerun: 1" in capsys.readouterr().out
    assert main([*command, "--rerun-all"]) == 0
    assert "2 regraded from the responses. Regrading contradicts 1" in capsys.readouterr().out

    course = write_questions(CHALLENGE.replace("loss < 1000", "loss < -3000"), PREDICT)
    assert grade_file(course) == (0, 0, ["regraded", "metrics"])
    assert grade_file(write_questions(CHALLENGE, PREDICT), metrics={}) == (0.5, 0, ["regraded"])


def test_equivalent_wrong_answers_are_grouped(write_questions, save_student):
    course = write_questions(DOUBLE, "type: number, prompt: One?, answer: 1", TEXT, PARTS)
    paths = [
        save_student(
            course,
            number,
            {
                "q0": lambda variant: [str(variant.values["n"] + 2)],
                "q1": number,
                "q2": word,
                "q3": lambda variant: [variant.correct_response[0], ""],
            },
        )
        for number, word in (("1/2", "ReLU"), (".50", " relu"))
    ]
    labels = ["n + 2 (a listed mistake)", "0.5", "relu", "(b) (no answer)"]
    questions = create_report(course, *paths)["questions"]
    assert [q["wrong_answers"] for q in questions] == [
        [{"answer": x, "students": 2}] for x in labels
    ]


def test_other_editions_and_locales_are_regraded(write_questions, save_student, monkeypatch):
    decimal = "type: number, prompt: Which?, answer: 1.25"
    with monkeypatch.context() as patch:
        separators = number_parsing.Separators(",", ".")
        patch.setattr(number_parsing, "get_locale_separators", lambda: separators)
        answers = {"q0": get_key, "q1": "1,250", "q2": "sigmoid"}
        path = save_student(write_questions(DOUBLE, decimal, TEXT), "A", answers)
    replaced = "type: text, prompt: Name another., answer: tanh"
    course = write_questions(DOUBLE.replace("max: 99", "max: 4"), decimal, replaced)
    lesson = course.lessons[0].path
    lesson.write_text(lesson.read_text().replace("id: q0", "id: double, former_ids: [q0]"))
    report = create_report(load_course(course.path), path)
    assert [question["id"] for question in report["questions"]] == ["double", "q1"]
    assert (report["students"][0]["score"], report["students"][0]["outdated"]) == (1, 1)


def test_bad_files_are_named_and_skipped(write_questions, save_student, clock, tmp_path, capsys):
    course = write_questions(DOUBLE, TEXT)
    path = save_student(course, "Ann", {"q0": get_key, "q1": "tanh"})
    directory, later = path.parent, (clock() + timedelta(1)).isoformat()
    edits = {
        "copy": lambda data: data.update(student="Bob", saved=later),
        "earlier": lambda data: data["attempts"].pop("q1"),
        "newer": lambda data: data.update(studyapp_results=2),
        "params": lambda data: data["attempts"]["q0"][0].update(params={"n": ["x"]}),
        "score": lambda data: data["attempts"]["q0"][0].update(score=7),
    }
    for name, edit in edits.items():
        edit_file(path, edit, directory / f"{name}.json")
    (directory / "truncated.json").write_bytes(path.read_bytes()[:-30])
    save_student(write_questions(TEXT, directory="a", course_id="other"), "C", {"q0": "x"})
    save_student(write_questions(CHOICE, directory="b"), "D", {"q0": "Red"})
    save_student(course, "E")
    assert main(["report", str(course.path), str(directory), "missing.json", "--json"]) == 0
    captured = capsys.readouterr()
    report = json.loads(captured.out)
    assert [(row["name"], row["answered"]) for row in report["students"]] == [("Ann", 2)]
    assert {Path(row["file"]).stem: row["reason"] for row in report["skipped"]} == {
        **dict.fromkeys(["copy", "earlier"], "duplicate"),
        **dict.fromkeys(["newer", "params", "score", "truncated", "missing"], "damaged"),
        **{"1": "foreign", "2": "foreign", "3": "empty"},
    }
    assert len(captured.err.splitlines()) == 10
    assert main(["report", str(course.path), str(directory / "truncated.json")]) == 2


def test_student_text_is_inert_in_terminal_and_csv(write_questions, save_student, tmp_path, capsys):
    course = write_questions(TEXT)
    path = save_student(course, "=1+1\x1b[2J\u202e", {"q0": "@sum(a1);=2\x1b]0;x\x07"})
    command = ["report", str(course.path), str(path)]
    assert main(command) == 0
    text = capsys.readouterr().out
    assert "@sum(a1);=2" in text and not set("\x1b\x07\u202e") & set(text)
    command += ["-o", str(tmp_path / "out.csv")]
    assert [main(command), main(command)] == [0, 2]
    students, questions = (
        list(csv.reader((tmp_path / name).read_text(encoding="utf-8-sig").splitlines()))
        for name in ("out.csv", "out-questions.csv")
    )
    assert students[1] == ["'=1+1\ufffd[2J\ufffd", "0.0", "1", "0.0", "1"]
    assert questions[1][4].startswith("'1 gave “@sum(a1);=2")


@pytest.mark.parametrize("text", ["=A1", "+1", "-x", "@x", "\t=1", "1/2", "May 1", "SEPT2", "true"])
def test_csv_escapes_formulas_numbers_and_dates(text):
    assert escape_csv_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["s1234567", "Lesson 1", "Mark Lee"])
def test_csv_keeps_identifiers(text):
    assert escape_csv_cell(text) == text


def test_prompt_keeps_macro_braces():
    prompt = r"In $\newcommand{\R}{\mathbb{R}}\R$, double {{n:.1f}}."
    assert format_authored_text(prompt) == "In R, double ⟨n⟩."


def test_tables_distinguish_files_and_long_names(write_questions, save_student, tmp_path):
    course, name = write_questions(TEXT), "Maximiliana Featherstonehaugh"
    content = save_student(course, name, {"q0": get_key}).read_bytes()
    for directory_name, data in {"a": content, "b": content, "c": content[:-9]}.items():
        (tmp_path / "all" / directory_name).mkdir(parents=True)
        (tmp_path / "all" / directory_name / "results.json").write_bytes(data)
    with ReportBuilder([tmp_path / "all"]) as builder:
        students, *_, notes = build_tables(builder.build_report(course))
    assert name in format_table(students)
    assert [row[0] for row in notes.rows] == ["c/results.json", "b/results.json"]
    assert "attempts of a/results.json" in notes.rows[1][2]


def test_process_pool_gives_same_grades(write_questions, save_student, monkeypatch):
    course = write_questions(DOUBLE, PARTS, CHALLENGE, CODE)
    answers = ({"q0": str(i), "q1": get_key, "q2": f"momentum=0.{i}"} for i in range(6))
    paths = [save_student(course, str(i), row) for i, row in enumerate(answers)]
    expected = create_report(course, *paths)
    monkeypatch.setattr(report_module, "count_available_cores", lambda: 2)
    assert create_report(course, *paths, should_rerun_all=True) == expected


def test_edited_mistake_that_excludes_params_keeps_file(write_questions, save_student):
    course = write_questions(DOUBLE.replace("{min: 3, max: 99}", "[5]"), TEXT)
    path = save_student(course, "Ann", {"q0": "1", "q1": get_key})
    course = write_questions(DOUBLE.replace("n + 2", "1 / (n - 5)"), TEXT)
    report = create_report(course, path)
    assert not report["skipped"] and report["students"][0]["score"] == 0.5


def test_unusable_params_are_sampled_from_seed(write_questions, save_student):
    course = write_questions(DOUBLE)
    path = save_student(course, "Ann", {"q0": get_key})
    edit_file(path, lambda data: data["attempts"]["q0"][0].update(params={"n": "x"}))
    assert create_report(course, path)["students"][0]["score"] == 1
