"""Matching a voice to a clip in pitch and timbre. This is not cloning: accent and manner stay the voice's."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from decoder.arrays import Floats
from decoder.voice.pitch import HIGHEST_HZ, LOWEST_HZ, median_pitch_hz
from decoder.voice.profile import BANDS_HZ, band_gains_db, formant_ratio, profile_of
from decoder.voice.shifting import Shifter
from resources import CARE_PHRASES, PROMPTS

if TYPE_CHECKING:
    from decoder.voice.piper import Voice

TAPS = 128
REFERENCE = ((PROMPTS, 35), (CARE_PHRASES, 4))  # the base voice is measured on one line in so many
FOLLOW_PER_S = 0.1  # how fast the running median of its pitch may move
FOLLOW_WITHIN = 1.25  # and how far, as a ratio
INTONATION = (0.5, 1.2)  # a short clip can be flatter or livelier than its speaker


@dataclass(frozen=True)
class VoiceMatch:
    """How to move one base voice towards one speaker. It holds none of the clip's sound."""

    pitch_hz: float  # the speaker's median
    base_pitch_hz: float
    formant_ratio: float = 1.0
    gains_db: tuple[float, ...] = (0.0,) * len(BANDS_HZ)
    intonation: float = 1.0  # scales the rise and fall of pitch, in octaves

    def __post_init__(self) -> None:
        pitches_hz = self.pitch_hz, self.base_pitch_hz
        if not (
            all(LOWEST_HZ / 2 < pitch_hz < HIGHEST_HZ * 2 for pitch_hz in pitches_hz)
            and 0.5 < self.formant_ratio < 2
            and 0 < self.intonation < 2
            and len(self.gains_db) == len(BANDS_HZ)
            and np.isfinite(self.gains_db).all()
        ):
            raise ValueError("no speaker has this voice")  # as from damaged preferences


class Matcher:
    """Applies a match to speech as it streams, holding back the last 24 ms.

    A base voice's median pitch moves by 10% with what it says, so it is followed, across utterances too.
    """

    def __init__(self, match: VoiceMatch, rate_hz: int) -> None:
        self._match, self._rate_hz = match, rate_hz
        self._taps = _equaliser(match.gains_db, rate_hz)
        self._median_hz = match.base_pitch_hz
        self.reset()

    def reset(self) -> None:
        """Forget what is held back, and begin a new utterance."""
        match = self._match
        self._shifter = Shifter(self._rate_hz, match.base_pitch_hz, self._pitch_ratio, match.formant_ratio)
        self._past: Floats = np.zeros(TAPS)

    def process(self, chunk: Floats) -> Floats:
        return self._equalise(self._shifter.process(chunk))

    def flush(self) -> Floats:
        """End the utterance: with this, as many samples have come out as went in."""
        rest = self._equalise(self._shifter.flush())
        self.reset()
        return rest

    def apply(self, utterance: Floats) -> Floats:
        """A whole utterance, whose median pitch can be known beforehand."""
        self._follow(median_pitch_hz(utterance, self._rate_hz, self._match.base_pitch_hz))
        return self.stream(utterance)

    def stream(self, utterance: Floats) -> Floats:
        """A whole utterance, as it would come out in chunks."""
        return np.concatenate([self.process(utterance), self.flush()])

    def _pitch_ratio(self, heard_hz: float) -> float:
        """Called once for each period of the base voice, which therefore lasts ``1 / heard_hz``."""
        self._follow(
            self._median_hz * (1 + math.copysign(FOLLOW_PER_S / heard_hz, heard_hz - self._median_hz))
        )
        return self._match.pitch_hz * math.pow(heard_hz / self._median_hz, self._match.intonation) / heard_hz

    def _follow(self, median_hz: float) -> None:
        usual_hz = self._match.base_pitch_hz
        self._median_hz = min(max(median_hz, usual_hz / FOLLOW_WITHIN), usual_hz * FOLLOW_WITHIN)

    def _equalise(self, chunk: Floats) -> Floats:
        joined = np.concatenate([self._past, chunk])
        self._past = joined[-TAPS:]
        return np.clip(np.convolve(joined, self._taps, "valid")[1:], -1, 1).astype(np.float32)


def match_voice(clip: Floats, clip_rate_hz: float, voice: Voice) -> VoiceMatch:
    """Measure the clip and the voice, and find what turns the one towards the other."""
    target, rate_hz = profile_of(clip, clip_rate_hz), voice.rate_hz
    lines = (path.read_text(encoding="utf-8").splitlines()[::every] for path, every in REFERENCE)
    said = map(voice.synthesise, chain(*lines))
    reference = np.concatenate([samples for samples in said if samples is not None])
    base = profile_of(reference, rate_hz)
    intonation = float(np.clip(target.range_octaves / base.range_octaves, *INTONATION))
    match = VoiceMatch(target.pitch_hz, base.pitch_hz, formant_ratio(base, target), intonation=intonation)
    # Shifting changes the spectrum too, so the equaliser is fitted to what comes out.
    shifted = Matcher(match, rate_hz).stream(reference / 2) * 2  # halved so that nothing clips
    gains_db = band_gains_db(profile_of(shifted, rate_hz), target)
    gains_db += _room_db(reference, np.convolve(shifted, _equaliser(tuple(gains_db), rate_hz)))
    return replace(match, gains_db=tuple(gains_db.round(2).tolist()))


def _room_db(original: Floats, changed: Floats) -> float:
    """The gain that makes `changed` as loud as `original`, or as near as it can be with no higher peaks."""
    peaks = [np.percentile(np.abs(samples), 99.999) for samples in (original, changed)]
    return float(20 * np.log10(min(original.std() / changed.std(), peaks[0] / peaks[1])))


def _equaliser(gains_db: tuple[float, ...], rate_hz: int) -> Floats:
    """A minimum-phase filter, by folding the cepstrum, so that it adds no delay to speak of."""
    size = 8 * TAPS
    log_gain = np.interp(np.fft.rfftfreq(size, 1 / rate_hz), BANDS_HZ, gains_db) * np.log(10) / 20
    cepstrum = np.fft.irfft(log_gain)[: size // 2]
    cepstrum[1:] *= 2
    return np.fft.irfft(np.exp(np.fft.rfft(cepstrum, size)))[:TAPS]
