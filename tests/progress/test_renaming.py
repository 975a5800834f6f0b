import re

import pytest

from studyapp.course import load_course
from studyapp.progress import ProgressTracker, transfer
from studyapp.progress.quizzes import create_lesson_test
from studyapp.progress.records import PendingResponse
from studyapp.services.code_drafts import CodeDraftStore
from studyapp.services.exam import Exam


def rename_all(text):
    return re.sub(r"- id: (\S+)", r"- id: new-\1\n    former_ids: [\1]", text)


def get_cards(tracker):
    return tracker.store.get_cards(tracker.progress_key)


@pytest.mark.parametrize("directory", ["course", "second-edition"])
def test_cards_follow_rename_and_return_to_old_edition(
    tracker, record_answer, make_course, directory
):
    record_answer("a-double")
    record_answer("b-colour", "Red")
    cards, old_course = get_cards(tracker), tracker.course
    tracker.course = make_course(rename_all, directory=directory)
    assert tracker.candidate is None
    assert get_cards(tracker) == {f"new-{id_}": card for id_, card in cards.items()}
    tracker.store.rebuild_derived_tables()
    assert tracker.get_overview().seen_count == 2
    tracker.course = old_course
    assert get_cards(tracker) == cards


def test_schema_1_progress_follows_rename(tracker, record_answer, make_course, downgrade_store):
    for question in tracker.course.questions:
        record_answer(question.id)
    downgrade_store(tracker.store)
    renamed = ProgressTracker(tracker.store, make_course(rename_all), tracker.clock)
    renamed.regrade_stale_questions()
    assert len(renamed.get_overview().cards) == 9


def test_seed_samples_same_variant_after_rename(make_course):
    old, new = make_course(), make_course(rename_all, directory="new")
    for question in old.questions:
        for seed in range(5):
            variants = [q.create_variant(seed) for q in (question, new.find_question(question.id))]
            assert len({(variant.prompt, variant.options) for variant in variants}) == 1


def test_drafts_pending_responses_and_open_exam_follow_rename(submit_exam, tracker, make_course):
    for is_in_lesson in (True, False):
        drafts = CodeDraftStore(tracker, "a-double", is_in_lesson=is_in_lesson)
        drafts.save_source(f"x = {is_in_lesson}")
    tracker.save_lesson_draft(
        tracker.get_lesson_variant(tracker.course.get_question("a-colour")), ["Red"], hint_count=0
    )
    pending = PendingResponse(
        question="b-colour", digest="", at=tracker.clock(), seed=0, response=()
    )
    tracker.save_pending_response("uid", pending)
    exam = Exam.start(tracker, create_lesson_test(tracker.course.lessons[0]), 30)
    for index in range(3):
        exam.set_response(index, exam.get_variant(index).correct_response)

    tracker.course = make_course(rename_all)
    for is_in_lesson in (True, False):
        drafts = CodeDraftStore(tracker, "new-a-double", is_in_lesson=is_in_lesson)
        assert drafts.load_source() == f"x = {is_in_lesson}"
    variant = tracker.get_lesson_variant(tracker.course.get_question("new-a-colour"))
    assert tracker.get_lesson_draft(variant).response == ("Red",)
    assert tracker.get_pending_responses()["uid"].question == "new-b-colour"
    outcomes = submit_exam(Exam.find_unfinished(tracker))
    assert [outcome.effective_grade.score for outcome in outcomes] == [1, 1, 1]


def test_computers_on_different_editions_merge_in_both_directions(
    tracker, record_answer, make_course, second_device, preferences, tmp_path
):
    record_answer("a-double", tracker=second_device.tracker)
    tracker.course = make_course(rename_all, directory="new")
    record_answer("new-a-double")
    path = tmp_path / "export.json"
    for source, target in [(second_device.tracker, tracker), (tracker, second_device.tracker)] * 2:
        transfer.export_progress(source.store, preferences, path)
        transfer.import_progress(target.store, preferences, path)
        target.update_identity()
    for device, question_id in ((tracker, "new-a-double"), (second_device.tracker, "a-double")):
        assert list(get_cards(device)) == [question_id]
        assert len(device.store.get_attempts(device.progress_key, question_id)) == 2


def test_reused_id_is_not_merged_after_its_removal(tracker, record_answer, make_course):
    tracker.course = make_course(rename_all)
    reused = "  - {id: a-truth, type: number, prompt: Other, answer: 7}\n"

    def drop_former_ids(text):
        return text.replace("- id: ", "- id: new-")

    tracker.course = make_course(lambda text: drop_former_ids(text) + reused * ("About a" in text))
    record_answer("a-truth")
    tracker.course = make_course(drop_former_ids)
    assert list(get_cards(tracker)) == ["a-truth"]


@pytest.mark.parametrize(
    ("former_ids", "message"),
    [
        ("b-truth", "already the id of a question in this lesson"),
        ("b-double", "already the id of a question in this lesson"),
        ("a-truth", "already the id of a question in a.yaml"),
        ("c-truth", "already a former id of 'b-double' in b.yaml"),
        ("[x, x]", "already a former id of 'b-double'"),
    ],
)
def test_conflict_is_an_error_and_moves_no_progress(tracker, record_answer, former_ids, message):
    for question in tracker.course.questions:
        record_answer(question.id)
    cards, path = get_cards(tracker), tracker.course.path / "b.yaml"
    path.write_text(f"{path.read_text()}    former_ids: {former_ids}\n")
    tracker.course = load_course(path.parent)
    assert [message in error.message for error in tracker.course.diagnostics] == [True]
    assert get_cards(tracker) == cards
