"""What becomes of a block's decoded text: streamed, said whole or offered, and logged as it really went."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from app.session.blocks import Outcome, judge
from app.session.cut_off import CutOff, cut_off
from app.session.messages import Answered, Problem, Said
from app.session.stage import Stage
from decoder.events import Cue, Guess, Settled, Utterance
from decoder.language.text import words


@dataclass
class Sentence:
    """An open-vocabulary utterance under way. `row` is its number in the log, once it has one.

    Whether it `streams` is fixed by its first piece, and once it has stopped `sounding` it stays silent:
    a sentence with its start or its middle missing can mean its opposite.
    """

    streams: bool
    sounding: bool
    pieces: list[Settled] = field(default_factory=list)
    row: int | None = None
    voiced: bool = False
    stale: bool = False


@dataclass(frozen=True)
class Offer:
    """`held` means that none of its text has been logged or spoken."""

    row: int
    utterance: Utterance
    held: bool


class Delivery:
    """`count` is given the outcome of each utterance that has no cue."""

    def __init__(
        self, stage: Stage, count: Callable[[Outcome], None], *, speak: bool, streaming: bool
    ) -> None:
        self.speak, self.streaming = speak, streaming
        self._stage, self._count = stage, count
        self._sentences: dict[Cue | None, Sentence] = {}
        self._offer: Offer | None = None

    @property
    def _wary(self) -> bool:
        """Whether nothing may sound unconfirmed."""
        return self.speak and bool(self._stage.caution.reason)

    def expect(self, guess: Guess) -> None:
        """Lets the voice get ready, silently."""
        if not (self.speak and (speech := self._stage.speech)):
            return
        if not self._stage.decoding.repertoire.phrases:
            if self.streaming:
                speech.expect(guess)
        elif guess.candidates:
            speech.prepare(guess.candidates[0].text)

    def settle(self, piece: Settled, *, stale: bool) -> None:
        journal, speech = self._stage.journal, self._stage.speech
        streams = self.streaming and not self._wary
        sentence = self._sentences.setdefault(piece.cue, Sentence(streams, sounding=True))
        sentence.pieces.append(piece)
        sentence.stale |= stale
        sentence.sounding &= self.speak and streams and not stale
        if not sentence.streams:
            return
        if piece.words or sentence.row is None:  # logged as it goes, so a crash loses nothing that was heard
            so_far = cut_off(sentence.pieces, piece.sample)
            sentence.row = journal.utterance(
                so_far, None, stale=sentence.stale, cut_off=True, row=sentence.row
            )
        if sentence.sounding and speech:
            row, sentence.voiced = sentence.row, True
            speech.stream(piece, lambda heard: journal.spoken(row, " ".join(heard)))

    def finish(self, utterance: Utterance, prompt: str | None, trial: int | None, *, stale: bool) -> None:
        stage, whole = self._stage, not isinstance(utterance, CutOff)
        sentence = self._sentences.pop(utterance.cue, Sentence(self.streaming, sounding=False))
        if self._wary and utterance.cue is None and not utterance.streamed:
            utterance = replace(utterance, offer=utterance.decoded)
        streamed, stale = utterance.streamed and sentence.streams, stale or sentence.stale
        held = (utterance.streamed or self._wary) and not streamed and utterance.cue is None
        shown = replace(utterance, best="", decoded="", candidates=()) if held else utterance
        row = stage.journal.utterance(shown, trial, stale=stale, cut_off=not whole, row=sentence.row)
        spoken = sentence.voiced
        if utterance.streamed and stage.speech:
            stage.speech.end_stream()
        if shown.decoded and whole and not streamed and self.speak and not (stale or self._wary):
            spoken = self._say(row, shown.decoded)
        offered = utterance.cue is None and not stale and len(words(shown.offer)) > len(words(shown.decoded))
        if offered or shown.decoded:  # the conversation has moved on
            self.withdraw()
        if offered:
            self._offer = Offer(row, utterance, held)
            if stage.speech:
                stage.speech.prepare(utterance.offer)
        elif utterance.cue is None and whole and shown.decoded:
            stage.vouching.allow(row, shown.decoded)
        stage.tell(Said(shown, prompt, spoken, stale, row if offered else None, row))
        if trial is None and not (held and offered):
            self._count(judge(None, shown.decoded))

    def answer(self, row: int, *, confirmed: bool, text: str | None = None) -> None:
        """`text` corrects the offer. An answer to one that has since been replaced is ignored."""
        offer = self._offer
        if offer is None or offer.row != row:
            if text:
                self._stage.tell(Problem("That sentence had lapsed, so its correction was not spoken."))
            return
        self._offer, text, corrected = None, (text or offer.utterance.offer) if confirmed else "", False
        if confirmed:
            self._stage.journal.released(row, offer.utterance)
            self._stage.vouching.allow(row, offer.utterance.offer)
            corrected = self._stage.vouching.log(row, text)
            self._say(row, text)
        if offer.held:
            self._count(judge(None, text))
        self._stage.tell(Answered(row, text, corrected))

    def withdraw(self) -> None:
        if self._offer:
            self.answer(self._offer.row, confirmed=False)

    def _say(self, row: int, text: str) -> bool:
        journal, speech = self._stage.journal, self._stage.speech
        if speech:
            speech.say(text, lambda: journal.spoken(row, text))
        return speech is not None
