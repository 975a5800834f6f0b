"""Builds a `ClassReport` from a course and its students' results files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from studyapp.common.cores import count_available_cores
from studyapp.common.errors import UserError
from studyapp.common.formatting import get_natural_sort_key
from studyapp.common.tables import sanitize_text
from studyapp.course import Course, Lesson
from studyapp.course.blocks import MisconceptionBlock
from studyapp.services.class_report.pool import GradingPool
from studyapp.services.class_report.reading import FileProblem, StudentResults, grade_files
from studyapp.services.class_report.statistics import (
    ItemStatistics,
    analyze_item,
    compute_rest_scores,
)
from studyapp.services.class_report.wrong_answers import format_authored_text

_MIN_FILES_PER_PROCESS = 25  # fewer do not repay a process's start-up
_MAX_PROCESSES = 8
MAX_FILE_COUNT = 5000


class MeanScore(NamedTuple):
    score: float
    answered_count: int


class StudentSummary(NamedTuple):
    name: str
    file: str
    total: MeanScore
    lessons: dict[str, MeanScore]  # by lesson id
    corrected_count: int  # scores in the file that regrading with the same key contradicts
    unverified_count: int
    metrics_question_ids: list[str]  # the challenges that were graded from recorded metrics
    outdated_count: int


class QuestionSummary(NamedTuple):
    id: str
    lesson_id: str
    prompt: str
    statistics: ItemStatistics
    metrics_count: int
    unverified_count: int


class ClassMisconception(NamedTuple):
    id: str
    belief: str
    lesson_id: str
    student_count: int


@dataclass(frozen=True)
class ClassReport:
    """Plain data. Every text is one line, and safe to print."""

    course_id: str
    title: str
    lessons: dict[str, tuple[str, str]]  # the number and title of each answered lesson, by id
    students: list[StudentSummary]
    questions: list[QuestionSummary]
    misconceptions: list[ClassMisconception]
    problems: list[FileProblem]
    source_counts: Counter[str]  # first attempts, by `GradeSource`
    directory: Path  # the innermost one that contains every file

    @property
    def corrected_count(self) -> int:
        return sum(student.corrected_count for student in self.students)

    def format_path(self, path: str | Path) -> str:
        return _format_relative_path(path, self.directory)


class ReportBuilder:
    """A context manager. Its workers start at once, so create it before loading the course.

    A directory in `paths` stands for its JSON files. `is_background` leaves the GIL free.
    """

    def __init__(
        self, paths: Sequence[Path], *, should_rerun_all: bool = False, is_background: bool = False
    ) -> None:
        self._paths = [file for path in paths for file in _list_files(path)]
        if (count := len(self._paths)) > MAX_FILE_COUNT:
            raise UserError(f"A report reads up to {MAX_FILE_COUNT:,} files, not {count:,}.")
        self._should_rerun_all = should_rerun_all
        useful_count = count if should_rerun_all else count // _MIN_FILES_PER_PROCESS
        process_count = min(count_available_cores(), _MAX_PROCESSES, useful_count)
        self._pool = GradingPool(process_count, should_share_work=not is_background)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def build_report(
        self, course: Course, is_cancelled: Callable[[], bool] = lambda: False
    ) -> ClassReport:
        items = grade_files(
            course,
            self._paths,
            self._pool,
            should_rerun_all=self._should_rerun_all,
            is_cancelled=is_cancelled,
        )
        return _summarize_files(course, items)


def _summarize_files(course: Course, items: Sequence[StudentResults | FileProblem]) -> ClassReport:
    directory = _find_common_directory([item.path for item in items])
    students = [item for item in items if isinstance(item, StudentResults)]
    students, duplicates = _remove_duplicates(students, directory)
    problems = [*(item for item in items if isinstance(item, FileProblem)), *duplicates]
    students.sort(key=lambda student: (get_natural_sort_key(student.name), student.path))
    questions = _summarize_questions(course, students)
    lessons = map(course.get_lesson, dict.fromkeys(question.lesson_id for question in questions))
    return ClassReport(
        course.id,
        sanitize_text(course.title),
        {lesson.id: (lesson.number, sanitize_text(lesson.title)) for lesson in lessons},
        _summarize_students(course, students),
        questions,
        _count_misconceptions(course.lessons, students),
        problems,
        Counter(grade.source for student in students for grade in student.grades.values()),
        directory,
    )


def _find_common_directory(paths: Sequence[Path]) -> Path:
    """Unlike `os.path.commonpath`, this accepts no paths, and paths on different drives."""
    levels = zip(*(path.absolute().parent.parts for path in paths), strict=False)
    return Path(*(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)))


def _format_relative_path(path: str | Path, directory: Path) -> str:
    """The name alone is ambiguous if each student has a subdirectory."""
    return sanitize_text("/".join(Path(path).absolute().parts[len(directory.parts) :]))


def _list_files(path: Path) -> list[Path]:
    """Search subdirectories too, as a learning platform downloads one for each student."""
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.suffix.lower() == ".json")
    return sorted(file for file in files if not file.name.startswith(".")) or [path]


def _remove_duplicates(
    students: Sequence[StudentResults], directory: Path
) -> tuple[list[StudentResults], list[FileProblem]]:
    """Of the files that share an attempt, keep the fullest, and then the earliest saved."""
    owners: dict[str, StudentResults] = {}
    kept, problems = [], []
    for student in sorted(students, key=lambda student: (-student.attempt_count, student.saved)):
        if shared_uids := student.uids & owners.keys():
            owner = owners[min(shared_uids)]
            names = f"{owner.name}, and this one {student.name}"
            detail = "" if owner.name == student.name else f" That file names {names}."
            owner_file = _format_relative_path(owner.path, directory)
            message = f"It repeats attempts of {owner_file}, which was used instead.{detail}"
            problems.append(FileProblem(student.path, "duplicate", sanitize_text(message, 1000)))
        else:
            owners.update(dict.fromkeys(student.uids, student))
            kept.append(student)
    return kept, problems


def _summarize_questions(
    course: Course, students: Sequence[StudentResults]
) -> list[QuestionSummary]:
    questions, summaries = course.questions, []
    indices = {question.id: index for index, question in enumerate(questions)}
    scores = np.full((len(students), len(questions)), np.nan)
    for row, student in zip(scores, students, strict=True):
        row[[indices[id_] for id_ in student.grades]] = [g.score for g in student.grades.values()]
    rest_scores = compute_rest_scores(scores)
    grades_by_id = defaultdict(list)
    for student in students:
        for question_id, grade in student.grades.items():
            grades_by_id[question_id].append(grade)
    for index, question in enumerate(questions):
        if grades := grades_by_id[question.id]:
            sources = Counter(grade.source for grade in grades)
            summary = QuestionSummary(
                question.id,
                course.get_question_lesson(question.id).id,
                format_authored_text(question.list_prompts()[0]),
                analyze_item(grades, rest_scores[np.isfinite(scores[:, index]), index]),
                sources["metrics"],
                sources["code"] + sources["simulation"],
            )
            summaries.append(summary)
    return summaries


def _summarize_students(course: Course, students: Sequence[StudentResults]) -> list[StudentSummary]:
    def compute_mean(scores: Sequence[float]) -> MeanScore:
        return MeanScore(sum(scores) / max(1, len(scores)), len(scores))

    lesson_ids = {q.id: lesson.id for lesson in course.lessons for q in lesson.questions}
    summaries = []
    for student in students:
        scores = defaultdict(list)
        for question_id, grade in student.grades.items():
            scores[lesson_ids[question_id]].append(grade.score)
        sources = Counter(grade.source for grade in student.grades.values())
        summary = StudentSummary(
            student.name,
            sanitize_text(str(student.path), 1000),
            compute_mean([grade.score for grade in student.grades.values()]),
            {lesson_id: compute_mean(values) for lesson_id, values in scores.items()},
            sum(grade.is_corrected for grade in student.grades.values()),
            sources["code"] + sources["simulation"],
            sorted(id_ for id_, grade in student.grades.items() if grade.source == "metrics"),
            student.outdated_count,
        )
        summaries.append(summary)
    return summaries


def _count_misconceptions(
    lessons: Sequence[Lesson], students: Sequence[StudentResults]
) -> list[ClassMisconception]:
    counts: Counter[str] = Counter()
    for student in students:
        counts.update({id_ for grade in student.grades.values() for id_ in grade.misconceptions})
    rows = {
        id_: ClassMisconception(id_, format_authored_text(block.belief), lesson.id, counts[id_])
        for lesson in lessons
        for block in lesson.body
        if isinstance(block, MisconceptionBlock) and counts[id_ := block.misconception]
    }
    return sorted(rows.values(), key=lambda row: -row.student_count)
