"""Moves stored progress from a question's former ids to the id that the open edition uses."""

from collections.abc import Mapping

from studyapp.progress.editions import map_question_ids
from studyapp.progress.merging import merge_entries
from studyapp.progress.records import (
    LESSON_DRAFT_SUFFIX,
    QUIZ_DRAFT_SUFFIX,
    Edition,
    ExamSession,
    PendingResponse,
    ResponseDraft,
)
from studyapp.progress.store import ProgressStore, StoredEntry


def apply_renames(store: ProgressStore, progress_key: str, edition: Edition) -> None:
    """Rename the questions in attempts, drafts, pending responses and exams. It is idempotent."""
    current_ids = map_question_ids(edition, store.get_editions(progress_key).values())
    if not current_ids:
        return

    def list_stale_records() -> tuple[set[str], list[tuple[StoredEntry, StoredEntry]]]:
        pairs = (
            (row, _rename_row(row, current_ids)) for row in store.list_entry_rows(progress_key)
        )
        question_ids = current_ids.keys() & store.get_cards(progress_key).keys()
        return question_ids, [(old, new) for old, new in pairs if old != new]

    if not any(list_stale_records()):  # so that opening a course needs no write lock
        return
    with store.transaction():
        question_ids, row_pairs = list_stale_records()
        for question_id in question_ids:
            store.rename_question(progress_key, question_id, current_ids[question_id])
        entries = []
        for old, new in row_pairs:
            entry_class = _ENTRY_CLASSES[old.kind]
            store.remove_entry(progress_key, entry_class, old.key)
            entries.append(
                (new.course, new.key, entry_class.model_validate(new.value), new.changed)
            )
        merge_entries(store, sorted(entries, key=lambda entry: entry[3]))


_ENTRY_CLASSES = {entry.kind: entry for entry in (ResponseDraft, PendingResponse, ExamSession)}


def _rename_row(row: StoredEntry, current_ids: Mapping[str, str]) -> StoredEntry:
    if row.kind == ResponseDraft.kind:
        old_id = row.key.removesuffix(QUIZ_DRAFT_SUFFIX).removesuffix(LESSON_DRAFT_SUFFIX)
        return row._replace(key=current_ids.get(old_id, old_id) + row.key[len(old_id) :])
    if row.kind == PendingResponse.kind and row.value["question"] in current_ids:
        return row._replace(value=row.value | {"question": current_ids[row.value["question"]]})
    if row.kind == ExamSession.kind:
        items, used_ids = [], {item["question"] for item in row.value["items"]}
        for item in row.value["items"]:
            new_id = current_ids.get(item["question"], item["question"])
            # If two of an exam's questions were merged, one counts as removed.
            items.append(item if new_id in used_ids else item | {"question": new_id})
            used_ids.add(new_id)
        return row._replace(value=row.value | {"items": items})
    return row
