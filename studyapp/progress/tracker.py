"""The progress API for one course, used by the UI and the CLI."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from uuid import uuid4

from studyapp.course import Course, Lesson
from studyapp.progress.days import Clock, get_local_time, get_study_day
from studyapp.progress.errors import StorageError
from studyapp.progress.identity import ProgressCandidate, identify_course
from studyapp.progress.overview import ProgressOverview
from studyapp.progress.presentation import create_presentation
from studyapp.progress.records import (
    LESSON_DRAFT_SUFFIX,
    Attempt,
    Bookmark,
    Entry,
    ExamGoal,
    Note,
    PendingResponse,
    QuizMode,
    QuizScore,
    ReadingPosition,
    ResponseDraft,
)
from studyapp.progress.regrading import regrade_questions, to_attempt_grade
from studyapp.progress.scope import list_scope_lessons, migrate_goal_scope
from studyapp.progress.store import ProgressStore
from studyapp.quiz.base import AnyVariant, GradeResult, Question

SEED_LIMIT = 2**31
MAX_RESAMPLE_COUNT = 8


@dataclass(frozen=True)
class Quiz:
    """Get each variant from `sample_variant`, and record its attempt with `session=id`."""

    mode: QuizMode
    title: str
    questions: tuple[Question, ...]
    id: str = field(default_factory=lambda: uuid4().hex)


class ProgressTracker:
    """Reads all progress from `store`, so it is always consistent with other windows.

    `course` may be replaced. Methods that save raise `StorageError`, with a user-facing
    message. All writes fail while `candidate` is set.
    """

    def __init__(
        self,
        store: ProgressStore,
        course: Course,
        clock: Clock = get_local_time,
        seed: int | None = None,
    ) -> None:
        self.store = store
        self.clock = clock
        self.rng = random.Random(seed)
        self.session_id = uuid4().hex  # separates the study time of windows and computers
        self._unanswered_seeds: dict[str, int] = {}  # of the questions in lessons, by question id
        self.set_course(course)

    @property
    def course(self) -> Course:
        return self._course

    @course.setter
    def course(self, course: Course) -> None:
        self.set_course(course)

    def set_course(self, course: Course, *, is_live_edit: bool = False) -> None:
        """Resolve the progress key. `is_live_edit` means `course` is the open course, edited."""
        self._is_live_edit = is_live_edit and self.candidate is None
        self._course = course
        self._decisions: dict[str, bool] = {}
        self.update_identity()

    def update_identity(self) -> None:
        """Resolve the progress key again, for example after an import."""
        self._identity = identify_course(
            self.store, self.course, self._decisions, is_live_edit=self._is_live_edit
        )
        if self._identity.is_saved:
            with suppress(StorageError):  # it is repeated when the course is next opened
                migrate_goal_scope(self.store, self.progress_key, self.course)

    @property
    def progress_key(self) -> str:
        """The key under which this course's progress is stored."""
        return self._identity.key

    @property
    def candidate(self) -> ProgressCandidate | None:
        """Stored progress that may belong to this course, until `resolve_candidate` is called."""
        return self._identity.candidate

    def resolve_candidate(self, *, is_same_course: bool) -> None:
        if self.candidate:
            self._decisions[self.candidate.key] = is_same_course
            self.update_identity()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Open a store transaction in which `progress_key` may be written to."""
        if not self._identity.is_saved:
            self.update_identity()
        if self.candidate:
            raise StorageError(
                "First choose whether this course is a new edition of one that you have studied."
            )
        if self._identity.error:
            raise self._identity.error
        with self.store.transaction():
            yield

    def save_entry(self, entry: Entry, key: str = "") -> None:
        with self.transaction():
            self.store.put_entry(self.progress_key, entry, key)

    def regrade_stale_questions(self) -> None:
        """Regrade the attempts whose key has changed. It can run simulations, so it is slow."""
        regrade_questions(self.store, self.progress_key, self.find_stale_questions())

    def find_stale_questions(self) -> list[Question]:
        """Return the questions with an attempt not yet checked against the current key."""
        cards = self.store.get_cards(self.progress_key)
        return [
            question
            for question in self.course.questions
            if (card := cards.get(question.id)) and card.checked_digest != question.key_digest
        ]

    @property
    def today(self) -> date:
        return get_study_day(self.clock())

    def get_overview(self, goal: ExamGoal | None = None) -> ProgressOverview:
        """Return the current mastery, due questions and plan for `goal` or the saved goal."""
        goal = goal or self.goal
        return ProgressOverview(self.store, self.progress_key, self.course, self.today, goal)

    def sample_variant(self, question: Question) -> AnyVariant:
        """Sample a shuffled variant, with param values that differ from the last attempt's."""
        variant = question.create_variant(self.rng.randrange(SEED_LIMIT))
        if question.params and (card := self.store.get_card(self.progress_key, question.id)):
            last_prompt = question.create_variant(card.seed).prompt
            for _ in range(MAX_RESAMPLE_COUNT):
                if variant.prompt != last_prompt:
                    break
                variant = question.create_variant(self.rng.randrange(SEED_LIMIT))
        return variant

    def get_lesson_variant(self, question: Question, *, resample: bool = False) -> AnyVariant:
        """Return the same variant on each call, until an attempt is recorded or `resample`.

        A variant with a draft is also kept across a restart.
        """
        if resample:
            self.clear_lesson_draft(question)
        elif (draft := self._load_lesson_draft(question)) and draft.seed is not None:
            return question.create_variant(draft.seed)
        elif (seed := self._unanswered_seeds.get(question.id)) is not None:
            return question.create_variant(seed)
        variant = self.sample_variant(question)
        self._unanswered_seeds[question.id] = variant.seed
        return variant

    def get_lesson_draft(self, variant: AnyVariant) -> ResponseDraft | None:
        """Return the draft for exactly `variant`, and not for other numbers or another wording."""
        draft = self._load_lesson_draft(variant.question)
        if draft is None or draft.seed != variant.seed:
            return None
        return draft if draft.stem_digest == create_presentation(variant).stem_digest else None

    def save_lesson_draft(
        self, variant: AnyVariant, response: Sequence[str], hint_count: int
    ) -> None:
        """Keep an unsubmitted `response` until its question is answered in a lesson."""
        digest = create_presentation(variant).stem_digest
        draft = ResponseDraft(
            response=tuple(response), seed=variant.seed, stem_digest=digest, hint_count=hint_count
        )
        self.save_entry(draft, variant.question.id + LESSON_DRAFT_SUFFIX)

    def clear_lesson_draft(self, question: Question) -> None:
        """Store an empty draft, which unlike a deletion prevails over an older export's draft."""
        if (draft := self._load_lesson_draft(question)) and draft.seed is not None:
            self.save_entry(ResponseDraft(response=()), question.id + LESSON_DRAFT_SUFFIX)

    def _load_lesson_draft(self, question: Question) -> ResponseDraft | None:
        key = question.id + LESSON_DRAFT_SUFFIX
        return self.store.get_entry(self.progress_key, ResponseDraft, key)

    def record_attempt(
        self,
        variant: AnyVariant,
        response: Sequence[str],
        grade: GradeResult,
        *,
        hints: int = 0,
        sure: bool | None = None,
        mode: QuizMode = "lesson",
        session: str | None = None,
        uid: str | None = None,
        at: datetime | None = None,
    ) -> None:
        """Save an attempt, unless it is unreadable. Display `grade` only after this returns."""
        if grade.verdict == "unreadable":
            return
        with self.transaction():
            attempt = Attempt(
                uid=uid or uuid4().hex,
                course=self.progress_key,
                question=variant.question.id,
                at=at or self.clock(),
                seed=variant.seed,
                response=tuple(response),
                guess_chance=variant.guess_probability,
                hints=hints,
                sure=sure,
                rating=grade.rating,
                mode=mode,
                session=session,
                presentation=create_presentation(variant, grade.metrics),
                checked_digest=variant.question.key_digest,
                **dict(to_attempt_grade(variant, grade)),
            )
            self.store.add_attempt(attempt)
            self.remove_pending_response(attempt.uid)
            if mode == "lesson":
                self.clear_lesson_draft(variant.question)
        self._unanswered_seeds.pop(variant.question.id, None)

    def save_pending_response(self, uid: str, response: PendingResponse) -> None:
        """Store `response` for crash recovery until `record_attempt` gets `uid`. Never raises."""
        with suppress(StorageError):  # `record_attempt` reports a full disk later
            if self.store.get_entry(self.progress_key, PendingResponse, uid) is None:
                self.save_entry(response, uid)

    def get_pending_responses(self) -> dict[str, PendingResponse]:
        """Return them by uid. Responses to removed questions are omitted but stay stored."""
        responses = self.store.get_entries(self.progress_key, PendingResponse)
        return {
            uid: response
            for uid, response in responses.items()
            if self.course.has_question(response.question)
        }

    def remove_pending_response(self, uid: str) -> None:
        self.store.remove_entry(self.progress_key, PendingResponse, uid)

    def get_results(self) -> list[QuizScore]:
        """Return the scores of finished quizzes, oldest first, adjusted for regrading."""
        return list(self.get_results_by_id().values())

    def get_results_by_id(self) -> dict[str, QuizScore]:
        """Like `get_results`, keyed by quiz id."""
        results = self.store.get_entries(self.progress_key, QuizScore)
        for quiz_id, change in self.store.get_score_changes(self.progress_key).items():
            if result := results.get(quiz_id):
                score = max(0.0, result.score + change)
                results[quiz_id] = result.model_copy(update={"score": score})
        return results

    @property
    def position(self) -> ReadingPosition | None:
        return self.store.get_entry(self.progress_key, ReadingPosition)

    def save_position(self, lesson_id: str, scroll_fraction: float = 0.0) -> None:
        """Save the reading position, with `scroll_fraction` clamped to [0, 1]. Never raises."""
        position = ReadingPosition(lesson=lesson_id, scroll=min(max(scroll_fraction, 0), 1))
        # A full disk must not interrupt reading. The next `record_attempt` reports it.
        with suppress(StorageError):
            self.save_entry(position)

    @property
    def goal(self) -> ExamGoal:
        return self.store.get_entry(self.progress_key, ExamGoal) or ExamGoal()

    def set_goal(
        self,
        exam_date: date | None,
        target_recall: float,
        lesson_ids: Sequence[str] | None = None,
        daily_minutes: int | None = None,
    ) -> None:
        """`lesson_ids` defaults to every current lesson, and `daily_minutes` to no limit."""
        if lesson_ids is None:
            lesson_ids = [lesson.id for lesson in self.course.lessons]
        goal = ExamGoal(
            exam=exam_date,
            chosen_on=self.today,
            recall=target_recall,
            lessons=tuple(lesson_ids),
            daily_minutes=daily_minutes,
        )
        self.save_entry(goal)

    @property
    def scope_lessons(self) -> list[Lesson]:
        """The lessons of the upcoming exam or, without one, of the whole course."""
        return list_scope_lessons(self.course, self.goal, self.today)

    def get_notes(self) -> dict[str, str]:
        """Return the text of each non-empty note, by lesson id."""
        notes = self.store.get_entries(self.progress_key, Note)
        return {lesson_id: note.text for lesson_id, note in notes.items() if note.text.strip()}

    def save_note(self, lesson_id: str, text: str, *, previous_text: str) -> str:
        """Save `text`, merged with concurrent edits since `previous_text`. Return the result."""
        note = Note(text=text)
        with self.transaction():
            stored_note = self.store.get_entry(self.progress_key, Note, lesson_id)
            if stored_note and stored_note.text.strip() and stored_note.text != previous_text:
                note = note.merge(stored_note)
            self.save_entry(note, lesson_id)
        return note.text

    def get_bookmarks(self) -> set[str]:
        bookmarks = self.store.get_entries(self.progress_key, Bookmark)
        return {lesson_id for lesson_id, bookmark in bookmarks.items() if bookmark.marked}

    def set_bookmark(self, lesson_id: str, is_bookmarked: bool) -> None:
        self.save_entry(Bookmark(marked=is_bookmarked), lesson_id)
