from app.session.messages import Said
from app.ui.speech import SpeechView
from decoder.events import Candidate, Guess, Utterance

CANDIDATES = (Candidate("I am thirsty.", 0.6), Candidate("I am hungry.", 0.3))


def test_unsettled_text_differs_from_settled_text_without_colour(qtbot):
    qtbot.addWidget(view := SpeechView())
    view.handle(Guess(0, "i am thirsty", CANDIDATES))
    assert (view.text.text(), view.text.font().italic()) == ("I am thirsty …", True)
    assert [percent.text() for _, _, percent in view.candidates] == ["60%", "30%", ""]
    view.handle(
        Said(Utterance(2, 0, 1, "I am thirsty.", "I am thirsty.", 0.97, CANDIDATES, None), None, True, False)
    )
    assert (view.text.text(), view.text.font().italic()) == ("I am thirsty.", False)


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
    assert view.text.font().pixelSize() < 28
    view.handle(Guess(0, "yes", ()))
    assert view.text.font().pixelSize() == 28
