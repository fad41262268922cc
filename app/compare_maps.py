"""The maps from inner to attempted speech, compared on recordings: the call behind `sayso maps`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from app.calibrate import read_examples
from app.formats.recording import Recording
from app.signals import TrialType
from app.store.consent import owner_of
from app.voices import need_voice
from decoder.arrays import Floats
from decoder.errors import SaysoError
from decoder.example import Example
from decoder.repertoire import OwnWords, own_sounds
from decoder.scoring.errors import phoneme_error, word_error
from decoder.scoring.maps import Comparison, Tally, folds, runs, spoken
from decoder.scoring.recogniser import load_recogniser
from decoder.training.examples import Progress, within
from decoder.training.linear import RECIPES
from decoder.training.plan import Plan
from decoder.voice.piper import Voice

FEWEST_PER_BLOCK = 5  # of each kind of trial
Hear = Callable[[str], str]


@dataclass(frozen=True)
class Result:
    """Rates are fractions. A figure is None where it does not apply, and all are after a `refusal`."""

    mean_rank: float | None = None
    top_1: float | None = None
    phoneme_error: float | None = None
    text_wer: float | None = None
    voice_wer: float | None = None
    told_apart: float | None = None
    refusal: str | None = None


@dataclass(frozen=True)
class Report:
    blocks: int
    inner_trials: int
    attempted_trials: int
    transcribed_trials: int
    vocabulary: int
    chance: Result
    methods: dict[str, Result]


@dataclass(frozen=True)
class TrialMeans:
    """``[trials, features]``: of the attempts, and of the held-out inner trials after each geometric map."""

    attempted: Floats
    inner: dict[str, Floats]


def compare_maps(
    recordings: Sequence[Recording],
    *,
    blocks: int | None,
    transcribed: int,
    whisper: str | None = None,
    own: OwnWords = (),
    progress: Progress,
) -> tuple[Report, TrialMeans]:
    """The inner trials are cut into `blocks` runs; with None, each recording's are a block."""
    owner_of((recording.path for recording in recordings), inner=True)  # refuses without consent
    _check(recordings)
    hear = _listener(whisper, own) if whisper else None
    comparing = 0.5 if hear else 1.0  # of the progress bar
    with threadpool_limits(1, "blas"):
        inner, attempted = _read(recordings, own, within(progress, 0, 0.1))
        inner_blocks = _blocks(inner, attempted, blocks)
        recipe = RECIPES[recordings[0].info.montage().signal]
        comparison = Comparison(list(folds(inner_blocks, attempted)), recipe, transcribed, own)
        tallies = comparison.run(within(progress, 0.1, comparing))
    methods = {}
    for done, (method, tally) in enumerate(tallies.items()):
        progress("Scoring", comparing + (1 - comparing) * done / len(tallies))
        methods[method] = _result(tally, hear, own)
    plain, choices = tallies["none"], np.array(tallies["none"].choices)
    chance = Result(float(np.mean((choices + 1) / 2)), float(np.mean(1 / choices)), told_apart=0.5)
    attempts = np.array([example.features.mean(axis=0) for example in spoken(attempted)])
    counts = (
        len(inner_blocks),
        len(choices),
        len(attempts),
        len(plain.transcripts),
        len(comparison.vocabulary),
    )
    means = {method: np.array(tally.inner_means) for method, tally in tallies.items() if tally.inner_means}
    return Report(*counts, chance, methods), TrialMeans(attempts, means)


def _check(recordings: Sequence[Recording]) -> None:
    paths = [recording.path.resolve() for recording in recordings]
    for recording, path in zip(recordings, paths, strict=True):
        recordings[0].info.montage().columns_in(recording.info.montage())
        if paths.count(path) > 1:
            raise SaysoError(f"{path.name} is given twice, so its trials could not be held out.")
    for kind in (TrialType.INNER, TrialType.ATTEMPTED):
        if len({t.text for r in recordings for t in r.trials if t.type is kind and t.text}) < 2:
            raise SaysoError(
                f"Comparing maps needs {kind.value} trials of at least two texts; add their recording."
            )


def _read(
    recordings: Sequence[Recording], own: OwnWords, progress: Progress
) -> tuple[list[list[Example]], list[Example]]:
    """Each recording's inner trials, and all the attempts. Rest goes with the kind that it followed."""
    montage, plan = recordings[0].info.montage(), Plan("linear", pronunciations=own, speech="inner")
    inner: list[list[Example]] = []
    attempted: list[Example] = []
    for done, recording in enumerate(recordings):
        progress("Reading trials", done / len(recordings))
        trials = read_examples(recording, montage, plan, RECIPES[montage.signal].pool)
        examples = [e for e in trials if e.pronunciation or not e.inner]  # a thought with no text is not rest
        inner.append([])
        thinking = any(example.inner for example in spoken(examples)[:1])
        for example in examples:
            thinking = example.inner if example.pronunciation else thinking
            (inner[-1] if thinking else attempted).append(example)
    return [examples for examples in inner if examples], attempted


def _blocks(inner: list[list[Example]], attempted: list[Example], count: int | None) -> list[list[Example]]:
    if count is None and len(inner) < 2:
        raise SaysoError("Leaving out a recording needs two with inner trials; leave out blocks instead.")
    joined = [example for examples in inner for example in examples]
    needed = FEWEST_PER_BLOCK * (count or len(inner))
    found = len(spoken(joined)), len(spoken(attempted))
    if min(found) < needed:
        raise SaysoError(
            f"These blocks need {needed} trials of each kind with text and unbroken signal, "
            f"but there are {found[0]} inner and {found[1]} attempted."
        )
    return runs(joined, count) if count else inner


def _listener(whisper: str, own: OwnWords) -> Hear:
    """What Whisper hears when the voice says a text."""
    recognise, voice = load_recogniser(whisper), Voice(need_voice())
    voice.pronunciations = own_sounds(own)

    @cache
    def hear(text: str) -> str:
        samples = voice.synthesise(text) if text else None
        return "" if samples is None else recognise(samples, voice.rate_hz)

    return hear


def _result(tally: Tally, hear: Hear | None, own: OwnWords) -> Result:
    if tally.refusal:
        return Result(refusal=tally.refusal)
    truths, decoded = [t.prompt for t in tally.transcripts], [t.decoded for t in tally.transcripts]
    return Result(
        mean_rank=float(np.mean(tally.ranks)),
        top_1=float(np.mean(np.equal(tally.ranks, 1))),
        phoneme_error=phoneme_error(truths, decoded, own_sounds(own)),
        text_wer=word_error(truths, decoded),
        voice_wer=word_error(truths, list(map(hear, decoded))) if hear else None,
        told_apart=float(np.mean(tally.told_apart)) if tally.told_apart else None,
    )
