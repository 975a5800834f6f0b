"""The source that a code question's editor opens with: a draft, a solution or the starter."""

import ast
from collections.abc import Iterable, Sequence

from studyapp.progress.records import QUIZ_DRAFT_SUFFIX, ResponseDraft
from studyapp.progress.tracker import ProgressTracker

_DEFINITION_TYPES = ast.FunctionDef | ast.ClassDef


def find_solution(tracker: ProgressTracker, question_id: str) -> str:
    """Return the student's latest correct source, or "". Raises `StorageError`."""
    attempts = tracker.store.get_attempts(tracker.progress_key, question_id)
    responses = (a.response for a in reversed(attempts) if a.verdict == "correct")
    return "\n".join(next(responses, ()))


def merge_solutions(starter: str, solutions: Iterable[str]) -> str:
    """Replace the top-level definitions of `starter` with the `solutions` that define them.

    Each solution is inserted whole, with its helpers, except for imports that `starter` has.
    """
    lines = starter.split("\n")
    nodes = _parse_statements(starter)
    imports = {lines[node.lineno - 1] for node in nodes if isinstance(node, ast.Import)}
    definitions = [node for node in nodes if isinstance(node, _DEFINITION_TYPES)]
    replacements: dict[int, list[str]] = {}  # by line index
    for solution in solutions:
        names = {n.name for n in _parse_statements(solution) if isinstance(n, _DEFINITION_TYPES)}
        text = "\n".join(line for line in solution.split("\n") if line not in imports).strip("\n")
        for position, node in enumerate(n for n in definitions if n.name in names):
            start = min(item.lineno for item in (node, *node.decorator_list)) - 1
            replacements |= {index: [] for index in range(start, node.end_lineno or start)}
            while position and not lines[start - 1].strip():
                replacements[start := start - 1] = []
            if not position:
                replacements[start] = [text]
        definitions = [node for node in definitions if node.name not in names]
    return "\n".join(text for i, line in enumerate(lines) for text in replacements.get(i, [line]))


def _parse_statements(source: str) -> Sequence[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()


class CodeDraftStore:
    """A quiz has its own draft, so that it never opens on the lesson's solution.

    Every method raises `StorageError`.
    """

    def __init__(self, tracker: ProgressTracker, question_id: str, *, is_in_lesson: bool) -> None:
        self._tracker, self._progress_key = tracker, tracker.progress_key
        self._question_id, self._is_in_lesson = question_id, is_in_lesson
        self._key = question_id if is_in_lesson else question_id + QUIZ_DRAFT_SUFFIX

    def load_source(self) -> str:
        """Return the draft or, in a lesson, the latest solution; "" if there is neither."""
        draft = self._tracker.store.get_entry(self._progress_key, ResponseDraft, self._key)
        if draft and draft.response:
            return "\n".join(draft.response)
        return find_solution(self._tracker, self._question_id) if self._is_in_lesson else ""

    def save_source(self, source: str) -> None:
        """An empty `source` clears the draft."""
        draft = ResponseDraft(response=(source,) if source else ())
        self._tracker.store.put_entry(self._progress_key, draft, self._key)
