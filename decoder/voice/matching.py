"""Matching a voice to a clip in pitch and timbre. This is not cloning: accent and manner stay the voice's."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from decoder.arrays import Floats
from decoder.errors import SaysoError
from decoder.voice.profile import BANDS_HZ, HIGHEST_HZ, LOWEST_HZ, band_gains_db, formant_ratio, profile_of
from decoder.voice.shifting import Shifter

if TYPE_CHECKING:
    from decoder.voice.piper import Voice

FORMAT = 1
DAMAGED = "The matched voice is damaged or from another version; match the clip again."
TAPS = 128
# The base voice is measured on these: short and everyday, like what it will be asked to say.
REFERENCE_SENTENCES = (
    "I would like to go outside for a while.",
    "Could you move my chair?",
    "Thank you for coming.",
    "We saw the boys at the zoo.",
    "How is your mother?",
    "Please leave the door open.",
    "That looks very good.",
    "I am ready now.",
    "My coat is on the bed.",
    "I need a little more time.",
    "Tell me about your day.",
    "It is warm in here.",
)


@dataclass(frozen=True)
class VoiceMatch:
    """How to move one base voice towards one speaker. It holds none of the clip's sound."""

    pitch_hz: float  # the speaker's median
    base_pitch_hz: float
    formant_ratio: float = 1.0
    gains_db: tuple[float, ...] = (0.0,) * len(BANDS_HZ)

    def __post_init__(self) -> None:
        pitches_hz = self.pitch_hz, self.base_pitch_hz
        if not (
            all(LOWEST_HZ / 2 < pitch_hz < HIGHEST_HZ * 2 for pitch_hz in pitches_hz)
            and 0.5 < self.formant_ratio < 2
            and len(self.gains_db) == len(BANDS_HZ)
            and np.isfinite(self.gains_db).all()
        ):
            raise SaysoError(DAMAGED)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self))

    @classmethod
    def from_json(cls, text: str) -> VoiceMatch:
        try:
            saved = json.loads(text)
            if saved.pop("format") == FORMAT:
                return cls(**saved | {"gains_db": tuple(saved["gains_db"])})
        except (ValueError, TypeError, KeyError, AttributeError):
            pass
        raise SaysoError(DAMAGED)


class Matcher:
    """Applies a match to speech as it streams, holding back the last 24 ms."""

    def __init__(self, match: VoiceMatch, rate_hz: int) -> None:
        self._match, self._rate_hz = match, rate_hz
        self._taps = _equaliser(match.gains_db, rate_hz)
        self.reset()

    def reset(self) -> None:
        """Forget what is held back, and begin a new utterance."""
        match = self._match
        pitch_ratio = match.pitch_hz / match.base_pitch_hz
        self._shifter = Shifter(self._rate_hz, match.base_pitch_hz, pitch_ratio, match.formant_ratio)
        self._past: Floats = np.zeros(TAPS)

    def process(self, chunk: Floats) -> Floats:
        return self._equalise(self._shifter.process(chunk))

    def flush(self) -> Floats:
        """End the utterance: with this, as many samples have come out as went in."""
        rest = self._equalise(self._shifter.flush())
        self.reset()
        return rest

    def apply(self, utterance: Floats) -> Floats:
        return np.concatenate([self.process(utterance), self.flush()])

    def _equalise(self, chunk: Floats) -> Floats:
        joined = np.concatenate([self._past, chunk])
        self._past = joined[-TAPS:]
        return np.clip(np.convolve(joined, self._taps, "valid")[1:], -1, 1).astype(np.float32)


def match_voice(clip: Floats, clip_rate_hz: float, voice: Voice) -> VoiceMatch:
    """Measure the clip and the voice, and find what turns the one towards the other."""
    target, rate_hz = profile_of(clip, clip_rate_hz), voice.rate_hz
    said = [voice.synthesise(sentence) for sentence in REFERENCE_SENTENCES]
    reference = np.concatenate([samples for samples in said if samples is not None])
    base = profile_of(reference, rate_hz)
    match = VoiceMatch(target.pitch_hz, base.pitch_hz, formant_ratio(base, target))
    # Shifting changes the spectrum too, so the equaliser is fitted to what comes out.
    shifted = Matcher(match, rate_hz).apply(reference / 2) * 2  # halved so that nothing clips
    gains_db = band_gains_db(profile_of(shifted, rate_hz), target)
    gains_db += _room_db(reference, np.convolve(shifted, _equaliser(tuple(gains_db), rate_hz)))
    return replace(match, gains_db=tuple(gains_db.round(2).tolist()))


def _room_db(original: Floats, changed: Floats) -> float:
    """The gain that makes `changed` as loud as `original`, or as near as it can be with no higher peaks."""
    peaks = [np.percentile(np.abs(samples), 99.99) for samples in (original, changed)]
    return float(20 * np.log10(min(original.std() / changed.std(), peaks[0] / peaks[1])))


def _equaliser(gains_db: tuple[float, ...], rate_hz: int) -> Floats:
    """A minimum-phase filter, by folding the cepstrum, so that it adds no delay to speak of."""
    size = 8 * TAPS
    log_gain = np.interp(np.fft.rfftfreq(size, 1 / rate_hz), BANDS_HZ, gains_db) * np.log(10) / 20
    cepstrum = np.fft.irfft(log_gain)[: size // 2]
    cepstrum[1:] *= 2
    return np.fft.irfft(np.exp(np.fft.rfft(cepstrum, size)))[:TAPS]
