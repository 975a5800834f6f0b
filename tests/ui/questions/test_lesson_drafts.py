import re
from pathlib import Path

import pytest

from studyapp.ui.questions.card import QuestionCard

ALL_TYPES_LESSON = (Path(__file__).parents[1] / "every_type.yaml").read_text(encoding="utf-8")
TYPES_WITH_DRAFTS = [
    *("true-false", "choice", "multi", "statements", "text", "number"),
    *("matrix", "formula", "match", "order", "predict", "parts"),
]


def create_lesson(question_id):
    body = f"body: [{{ask: {question_id}}}]\nquestions:"
    return re.sub(r"(?s)body:.*?\nquestions:", body, ALL_TYPES_LESSON, count=1)


def reopen_card(driver):
    driver.context.open_section("glossary")
    driver.process_events()
    driver.context.open_lesson("every-type")
    driver.process_events()
    card = driver.page.findChild(QuestionCard)
    card.take_focus()
    return card


@pytest.mark.parametrize("question_id", TYPES_WITH_DRAFTS)
def test_unsubmitted_response_is_restored(open_question_window, question_id):
    driver = open_question_window(create_lesson(question_id))
    answer = reopen_card(driver).answer
    empty_response = answer.get_response()
    driver.enter_response(answer, is_correct=False)
    response = answer.get_response()
    assert response != empty_response
    assert reopen_card(driver).answer.get_response() == response
    assert not driver.attempts


def test_draft_keeps_its_numbers_and_hints_across_a_restart(open_question_window):
    driver = open_question_window(create_lesson("number"))
    prompt = reopen_card(driver).answer.variant.prompt
    driver.click_button("Hint")
    driver.type_text("12+")
    driver.window.close()

    driver = open_question_window(create_lesson("number"))
    driver.context.tracker.rng.seed(1)
    answer = reopen_card(driver).answer
    assert (answer.variant.prompt, answer.get_response()) == (prompt, ["12+"])
    assert "Keep 90 %" in driver.get_page_text() and not driver.find_buttons("Hint")
    driver.type_text("1\n")
    assert [(attempt.response, attempt.hints) for attempt in driver.attempts] == [(("12+1",), 1)]

    assert reopen_card(driver).answer.get_response() == [""]
    assert driver.find_buttons("Hint")


def test_quiz_neither_shows_nor_clears_a_lesson_draft(open_question_window):
    driver = open_question_window(create_lesson("text"))
    reopen_card(driver)
    driver.type_text("velo")
    assert driver.start_quiz("text").answer.get_response() == [""]
    driver.answer_question(is_correct=True)
    assert reopen_card(driver).answer.get_response() == ["velo"]


def test_draft_is_not_shown_for_a_reworded_question(open_question_window):
    lesson = create_lesson("text")
    driver = open_question_window(lesson)
    prompt = reopen_card(driver).answer.variant.prompt
    driver.type_text("velo")
    driver.window.close()
    driver = open_question_window(lesson.replace(prompt, "Name something else."))
    assert reopen_card(driver).answer.get_response() == [""]


def test_flashcard_draft_is_not_read_as_a_rating(open_question_window):
    driver = open_question_window(create_lesson("flashcard"))
    reopen_card(driver)
    driver.type_text("good")
    card = reopen_card(driver)
    driver.type_text("\n")
    assert card.answer.editor.toPlainText() == "good"
    assert card.answer.rating_buttons and not driver.attempts


def test_failed_save_is_reported(driver, simulate_disk_full):
    reopen_card(driver)
    simulate_disk_full()
    driver.type_text("1")
    driver.wait_until(lambda: "Your draft could not be saved" in driver.get_page_text())


def test_submitted_prediction_leaves_no_draft_while_it_runs(open_question_window):
    driver = open_question_window(create_lesson("predict"))
    reopen_card(driver)
    driver.type_text("1")
    variant = reopen_card(driver).answer.variant
    assert driver.context.tracker.get_lesson_draft(variant)
    driver.click_button("Submit and run")
    assert not driver.attempts and driver.context.tracker.get_lesson_draft(variant) is None


def test_challenge_resumes_with_its_settings(open_question_window):
    driver = open_question_window(create_lesson("challenge"))
    answer = reopen_card(driver).answer
    driver.click_button("Start the challenge")
    driver.wait_until(answer.get_response)
    driver.context.simulation_panel.change_settings({"momentum": 0.7})
    driver.wait_until(lambda: answer.get_response() == ["momentum=0.7"])
    answer = reopen_card(driver).answer
    driver.click_button("Back to the challenge")
    driver.wait_until(answer.get_response)
    assert answer.get_response() == ["momentum=0.7"]


def test_stored_draft_replaces_the_variant_already_shown(open_question_window):
    driver = open_question_window(create_lesson("number"))
    variant = reopen_card(driver).answer.variant
    other_variant = variant.question.create_variant(variant.seed + 1)
    driver.context.tracker.save_lesson_draft(other_variant, ["7*"], hint_count=0)
    answer = reopen_card(driver).answer
    assert (answer.variant.seed, answer.get_response()) == (other_variant.seed, ["7*"])
