"""How the windows put numbers and results into words."""

import re

from app.session.blocks import BlockKind, Tally
from app.session.cut_off import CutOff
from app.store.summaries import Calibration
from decoder.events import Utterance

BLOCK_NAMES = {
    BlockKind.REST: "Rest",
    BlockKind.CALIBRATION: "Calibration",
    BlockKind.TEST: "Test",
    BlockKind.CONVERSATION: "Conversation",
    BlockKind.FOLLOW: "Source’s cues",
}
DECODER_NAMES = {"linear": "Linear", "ctc": "CTC", "rnnt": "RNN-T"}


def as_sentence(text: str) -> str:
    return re.sub(r"^\w|\bi\b", lambda letter: letter[0].upper(), text)


def fell_short(utterance: Utterance) -> bool:
    """Whether there was more to the sentence than was decoded."""
    whole = utterance.offer or utterance.best
    return isinstance(utterance, CutOff) or len(whole.split()) > len(utterance.decoded.split())


def decoded_text(utterance: Utterance) -> str:
    if not (utterance.streamed and utterance.decoded):
        return utterance.decoded
    return as_sentence(utterance.decoded) + (" —" if fell_short(utterance) else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def chance(probability: float) -> str:
    """Rounding must not claim certainty."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def made(calibration: Calibration) -> str:
    return f"{calibration.created.astimezone():%d %b %Y, %H:%M}"


def accuracy(calibration: Calibration) -> str:
    share = calibration.held_out_accuracy
    return "n/a" if share is None else f"{share:.0%}"


def word_errors(calibration: Calibration | None) -> str:
    if calibration is None or calibration.held_out_wer is None:
        return "The word error rate has not been measured."
    vocabulary = f"{calibration.held_out_vocabulary:,}-word vocabulary"
    return f"{calibration.held_out_wer:.0%} word errors on unseen trials, with a {vocabulary}."


def outcome(kind: BlockKind, tally: Tally) -> str:
    if kind is BlockKind.REST:
        return "recorded"
    unscored = "decoded" if kind is BlockKind.CONVERSATION else "recorded"
    counts = {
        "right": tally.right,
        "wrong": tally.wrong,
        unscored: tally.unscored,
        "withheld": tally.withheld,
    }
    text = ", ".join(f"{count} {word}" for word, count in counts.items() if count) or f"none {unscored}"
    if tally.words:
        text += f"; word error rate {tally.word_errors / tally.words:.0%} of {counted(tally.words, 'word')}"
    return text
