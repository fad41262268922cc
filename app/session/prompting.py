"""Choosing what a block will prompt."""

from collections.abc import Sequence

from app.scripts import calibration_sentences, sayable, unseen_sentences
from app.session.blocks import TEACHING, BlockKind, draw_prompts
from decoder.errors import SaysoError
from decoder.language.prompts import choose_prompts
from decoder.repertoire import Repertoire


def sentence_prompts(
    kind: BlockKind, trials: int, repertoire: Repertoire, sentences: Sequence[str] = ()
) -> tuple[str, ...]:
    """From `sentences`, or those that ship: for calibration by coverage of sounds, for a test at random."""
    if kind in TEACHING:
        return draw_prompts(choose_prompts(sentences or calibration_sentences(), trials), trials)
    sentences = sentences or unseen_sentences()
    if repertoire.vocabulary and not repertoire.phrases:
        sentences = sayable(sentences, [*repertoire.vocabulary, *dict(repertoire.pronunciations)])
    if not sentences:
        raise SaysoError("None of these sentences keeps to the vocabulary in use; choose a file of your own.")
    return draw_prompts(sentences, trials)
