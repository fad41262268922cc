from dataclasses import replace

import numpy as np

from app.session.messages import Answered, Said
from app.ui.recent import RecentUtterances
from app.ui.speech import SpeechView
from decoder.events import Candidate, Guess, Utterance

CANDIDATES = (Candidate("I am thirsty.", 0.6), Candidate("I am hungry.", 0.3))


def test_a_phrase_is_unsettled_until_it_is_decided(qtbot):
    qtbot.addWidget(view := SpeechView())
    view.handle(Guess(0, "i am thirsty", CANDIDATES))
    assert (view.text.settled, view.text.unsettled) == ("", "I am thirsty …")
    assert [percent.text() for _, _, percent in view.candidates] == ["60%", "30%", ""]
    view.handle(
        Said(Utterance(2, 0, 1, "I am thirsty.", "I am thirsty.", 0.97, CANDIDATES, None), None, True, False)
    )
    assert (view.text.settled, view.text.unsettled) == ("I am thirsty.", "")


def test_words_change_their_look_as_they_settle_and_then_stay_put(qtbot, drawn):
    qtbot.addWidget(view := SpeechView())
    view.resize(600, 240)
    view.show()
    pictures = []
    for text, settled in (("hold my hand", ""), ("hold my hand", "hold my"), ("hold my hat on", "hold my")):
        view.handle(Guess(0, text, (), settled))
        pictures.append(drawn(view.text)[:, :90])
    assert (view.text.settled, view.text.unsettled) == ("Hold my", " hat on …")
    assert not np.array_equal(pictures[0], pictures[1])
    assert np.array_equal(pictures[1], pictures[2])
    assert view.text.fitted().formats()[0].format.fontItalic()


def test_a_press_meant_for_one_sentence_cannot_confirm_the_next(qtbot):
    qtbot.addWidget(view := SpeechView())
    qtbot.addWidget(recent := RecentUtterances())
    answers = []
    view.offer.answered.connect(lambda *answer: answers.append(answer))
    first = Utterance(2, 0, 1, "", "", 0.6, (), None, offer="i want it", streamed=True)
    second = replace(first, offer="take it away")
    for update in (Said(first, None, False, False, 1), Answered(1, ""), Said(second, None, False, False, 2)):
        view.handle(update)
        recent.handle(update)
    view.offer.speak.click()
    assert (answers, view.offer.sentence.text()) == ([], "Take it away")
    qtbot.waitUntil(view.offer.speak.isEnabled)
    view.offer.speak.click()
    assert answers == [(2, True)]
    assert (recent.rows.topLevelItemCount(), recent.rows.topLevelItem(0).text(1)) == (1, "(not confirmed)")


def test_a_withheld_attempt_takes_its_guess_off_the_screen(qtbot):
    qtbot.addWidget(view := SpeechView())
    view.handle(Guess(0, "i am thirsty", CANDIDATES))
    view.handle(Said(Utterance(2, 0, 1, "", "", 0.6, (), None), None, False, False))
    assert view.text.text() == "Withheld"
    assert not any(phrase.text() for phrase, _, _ in view.candidates)


def test_a_long_phrase_shrinks_to_fit(qtbot):
    qtbot.addWidget(view := SpeechView())
    view.resize(600, 240)
    view.show()
    view.handle(Guess(0, "many more words " * 10, ()))
    assert view.text.fitted().font().pixelSize() < 28
    view.handle(Guess(0, "many more words " * 100 + "at last", ()))
    assert view.text.fitted().text().endswith("at last …")
    assert view.text.fitted().boundingRect().height() <= view.text.height()
    view.handle(Guess(0, "yes", ()))
    assert view.text.fitted().font().pixelSize() == 28
