"""Stored models. Field names and `kind` values are part of the database and export formats."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from studyapp.progress.days import get_study_day
from studyapp.quiz.grading import Rating

OWN_CARD_PREFIX = "my-card:"
# A draft's entry key is the question id plus one of these suffixes, or none for code in a lesson.
QUIZ_DRAFT_SUFFIX, LESSON_DRAFT_SUFFIX = " (quiz)", " (lesson)"

QuizMode = Literal["lesson", "test", "course-test", "review", "custom", "placement", "exam"]
Verdict = Literal["correct", "partial", "wrong"]
UnitFloat = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**62)]
Seconds = Annotated[float, Field(ge=0, le=1e9)]
Timestamp = Annotated[
    AwareDatetime, Field(gt=datetime(1900, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]


class Record(BaseModel):
    # Setting `str_max_length` makes pydantic reject invalid Unicode, as SQLite does.
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_max_length=10**9, defer_build=True
    )


class Presentation(Record):
    """The properties of a displayed variant that regrading requires."""

    stem_digest: str  # of the prompt, options and simulation settings as shown
    label_digests: tuple[str, ...] = ()  # of the texts that the response refers to by index
    param_values: dict[str, float | str | tuple[tuple[float, ...], ...]] = Field({})
    key_response: tuple[str, ...] = ()  # the correct response to a numeric question
    decimal_separator: str = "."
    metrics: dict[str, float] = Field({})  # the finite ones at the end of a challenge's run


class AttemptGrade(Record):
    """The fields of an attempt that regrading replaces."""

    digest: str
    verdict: Verdict
    score: UnitFloat
    misconceptions: tuple[str, ...] = ()


class Attempt(Record):
    """One graded response."""

    uid: str
    course: str
    question: str
    digest: str  # of the answer key used for grading
    at: Timestamp
    # Orders a question's attempts: Unix time in ms, increased if needed to be monotonic.
    turn: Count = 0
    seed: Count
    response: tuple[str, ...]
    verdict: Verdict
    score: UnitFloat
    guess_chance: UnitFloat
    hints: Count = 0
    sure: bool | None = None
    misconceptions: tuple[str, ...] = ()
    mode: QuizMode
    session: str | None = None
    presentation: Presentation | None = None  # schema 1 did not store it
    checked_digest: str = ""  # of the last key that it was graded or compared against
    original_grade: AttemptGrade | None = None  # set while a regrade has replaced it
    rating: Rating | None = None  # if set, `verdict` and `score` count towards no statistic

    @property
    def day(self) -> date:
        return get_study_day(self.at)

    @property
    def grade(self) -> AttemptGrade:
        return AttemptGrade(**{name: getattr(self, name) for name in AttemptGrade.model_fields})


class Edition(Record):
    """A fingerprint of a course as it was last opened at one location."""

    title: str
    questions: dict[str, tuple[str, str]]  # the prompt digest and the key digest, by question id
    lessons: dict[str, str]  # the digest of the title and text, by lesson id
    distinct_keys: tuple[str, ...] = ()  # progress keys that belong to other courses
    former_ids: dict[str, str] = Field({})  # the id that replaced each former question id


class Entry(Record):
    """A value stored under (progress key, `kind`, entry key)."""

    kind: ClassVar[str]


class ReadingPosition(Entry):
    kind = "position"
    lesson: str
    scroll: UnitFloat = 0.0


class Note(Entry):
    kind = "note"
    text: str

    def merge(self, other: "Note") -> "Note":
        """Concatenate conflicting texts, unless one contains the other."""
        if other.text in self.text:
            return self
        return other if self.text in other.text else Note(text=f"{self.text}\n\n{other.text}")


class TextAnchor(Record):
    """A passage of a lesson's rendered text, in which each formula is its LaTeX."""

    quote: str = Field(min_length=1)
    prefix: str = ""
    suffix: str = ""
    start: Count = 0  # its offset when it was selected, which only breaks ties and orders entries


class NotebookEntry(Entry):
    """Something that the student wrote, or its tombstone."""

    text_fields: ClassVar[tuple[str, ...]]
    lesson: str = ""
    lesson_title: str = ""  # shown if the course no longer has `lesson`
    anchor: TextAnchor | None = None
    is_deleted: bool = False
    changed: float = 0.0  # Unix time of the last save or deletion
    versions: dict[str, Count] = Field({})  # a version vector: the number of saves by each writer

    @property
    def texts(self) -> list[str]:
        return [getattr(self, name) for name in self.text_fields]

    @property
    def is_empty(self) -> bool:
        return not any(map(str.strip, self.texts))

    def merge_versions(self, other: Self) -> dict[str, int]:
        return {
            writer: max(self.versions.get(writer, 0), other.versions.get(writer, 0))
            for writer in self.versions | other.versions
        }

    def merge(self, other: Self) -> Self:
        """The later version wins. Concurrent edits are concatenated.

        Of a concurrent edit and deletion, the later `changed` wins, and a tie keeps the text.
        """
        versions = self.merge_versions(other)
        if self.versions != other.versions and versions in (self.versions, other.versions):
            return self if versions == self.versions else other
        latest = max(self, other, key=lambda entry: (entry.changed, not entry.is_deleted))
        if self.is_deleted or other.is_deleted:
            return latest.model_copy(update={"versions": versions})
        pairs = map(sorted, zip(self.texts, other.texts, strict=True))
        texts = (Note(text=first).merge(Note(text=second)).text for first, second in pairs)
        update = dict(zip(self.text_fields, texts, strict=True))
        return latest.model_copy(update={**update, "versions": versions})


class Annotation(NotebookEntry):
    """A highlight, with a note unless `text` is empty."""

    kind = "annotation"
    text_fields = ("text",)
    text: str = ""


class OwnCard(NotebookEntry):
    """A flashcard. Its entry key is its question id, which starts with `OWN_CARD_PREFIX`."""

    kind = "card"
    text_fields = ("front", "back")
    front: str = ""
    back: str = ""

    @property
    def is_complete(self) -> bool:
        return all(map(str.strip, self.texts))


class Bookmark(Entry):
    kind = "bookmark"
    marked: bool


class ExamGoal(Entry):
    """The exam's date and scope, the study time, and the target recall on that date."""

    kind = "goal"
    exam: date | None = None
    chosen_on: date | None = None
    recall: float = Field(0.95, ge=0.8, le=0.99)
    lessons: tuple[str, ...] | None = None  # ids; version 0.2.0 stored none, see `scope.py`
    daily_minutes: int | None = Field(None, ge=1, le=24 * 60)  # None is unlimited


class PaceSample(Record):
    """The measured duration of some work, and the prior estimate of the same work."""

    seconds: Seconds = 0.0
    prior_seconds: Seconds = 0.0

    def add(self, other: "PaceSample") -> "PaceSample":
        return PaceSample.model_construct(
            seconds=self.seconds + other.seconds,
            prior_seconds=self.prior_seconds + other.prior_seconds,
        )


class StudyTime(Entry):
    """The time studied in one session on one study day. Its entry key is "DAY:SESSION_ID"."""

    kind = "time"
    seconds: Seconds = 0.0
    samples: dict[str, PaceSample] = Field({})  # by activity name


class ReadingProgress(Entry):
    """The fraction of a lesson that has been read. Its entry key is the lesson's id."""

    kind = "reading"
    fraction: UnitFloat


class QuizScore(Entry):
    """The score of a finished quiz."""

    kind = "result"
    title: str
    mode: QuizMode
    at: Timestamp
    score: float = Field(ge=0)
    out_of: int = Field(ge=1)

    @property
    def day(self) -> date:
        return get_study_day(self.at)


class QuizItem(Record):
    """One question of a quiz or exam session, with its response state."""

    question: str
    seed: Count
    response: tuple[str, ...] = ()
    sure: bool | None = None
    flagged: bool = False
    seconds: Seconds | None = None  # on screen in a mock exam; version 0.2.0 stored none
    digest: str = ""  # of the key when `response` was given
    presentation: Presentation | None = None


class ExamSession(Entry):
    """The state of a mock exam. `deadline` is absolute, so closing the app does not pause it."""

    kind = "sitting"
    id: str
    title: str
    started: Timestamp
    deadline: Timestamp
    items: tuple[QuizItem, ...]
    current: Count = 0
    finished: bool = False

    @model_validator(mode="after")
    def _validate_current_index(self) -> Self:
        if self.current >= len(self.items):
            raise ValueError(f"current={self.current} is out of range for {len(self.items)} items")
        return self


class PendingResponse(Entry):
    """A submitted response that is not yet graded. Its entry key is the future attempt's uid."""

    kind = "prediction"
    question: str
    digest: str
    at: Timestamp
    seed: Count
    response: tuple[str, ...]
    hints: Count = 0
    sure: bool | None = None
    mode: QuizMode = "lesson"
    session: str | None = None
    presentation: Presentation | None = None


class SweepAxisState(Record):
    setting: str
    text: str  # the values as typed
    distribution: Literal["choice", "uniform", "loguniform", "randint"] = "choice"


class SweepFormState(Entry):
    """The Sweep form as it was left. Its entry key is the simulation's name."""

    kind = "sweep"
    axes: tuple[SweepAxisState, ...]
    is_random: bool = False
    sample_count: int = Field(10, ge=1, lt=2**31)
    seed_count: int = Field(1, ge=1, lt=2**31)
    length: int = Field(ge=1, lt=2**31)
    unit: Literal["steps", "epochs"]
    momentum_convention: Literal["course", "pytorch", "nesterov"] = "pytorch"


class ResponseDraft(Entry):
    """A response that is being written. Its entry key starts with the question's id."""

    kind = "draft"
    response: tuple[str, ...]
    seed: Count | None = None  # of the variant that a lesson showed; None for source code
    stem_digest: str = ""  # of that variant's `Presentation`
    hint_count: Count = 0


class TrustedCode(Entry):
    """The user's permission to run a course's code. Its entry key is the digest of that code."""

    kind = "trust"
    at: Timestamp


class LocalResponse(Entry):
    """Marks code as entered on this computer, and not imported. Its entry key is the attempt's uid.

    Only such code is run without the user asking, by regrading or at an exam's deadline.
    """

    kind = "local-response"
    digest: str

    @classmethod
    def create(cls, response: Sequence[str]) -> Self:
        return cls(digest=hashlib.sha256(json.dumps(list(response)).encode()).hexdigest())


# These are never exported, and an import rejects them.
LOCAL_ENTRY_CLASSES: dict[str, type[Entry]] = {
    entry.kind: entry for entry in (PendingResponse, TrustedCode, LocalResponse)
}
EXPORTED_ENTRY_CLASSES: dict[str, type[Entry]] = {
    entry.kind: entry
    for entry in (
        ReadingPosition,
        Note,
        Annotation,
        OwnCard,
        Bookmark,
        ExamGoal,
        StudyTime,
        ReadingProgress,
        QuizScore,
        ExamSession,
        ResponseDraft,
        SweepFormState,
    )
}
