"""A Piper voice: text becomes a prior, one for each frame of sound, and the prior becomes samples."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from decoder.arrays import Floats, Ints
from decoder.errors import SaysoError
from decoder.language.phonemes import Word
from decoder.voice.graph import SPEAKER, split
from decoder.voice.spelling import STRESS, VOWEL_SYMBOLS, respell

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import onnxruntime
from piper import PiperConfig, PiperVoice

PEAK = 0.9
SILENCE = 0.01  # of the peak
MARGIN_S = 0.015  # kept round the speech, for soft consonants
SENTENCE_GAP_S = 0.25
APART = " ' "  # between words, it keeps eSpeak from running them together
PUNCTUATION = " ,.:;?!"
TRIAL = "So, she took a hot cup of tea, to keep fit."
VOICELESS = "ptkfshʃ"
WORD = re.compile(r"\w+(?:'\w+)*")
LENGTH_SCALES = np.geomspace(0.1, 4, 80)


@dataclass(frozen=True)
class Prior:
    """`states` is ``[tokens, 2 * channels]``, means then log spreads; `lengths` are in frames, unrounded.

    The tokens are a start mark, the symbols and an end mark, with a blank between each two.
    """

    states: Floats
    lengths: Floats

    def counts(self, rate: float = 1.0) -> Ints:
        """Frames for each token. Each gets at least one, so the whole is not proportional to the scale."""
        scaled = np.ceil(LENGTH_SCALES[:, None] * self.lengths).astype(np.int64)
        counts: Ints = scaled[np.abs(scaled.sum(axis=1) - np.ceil(self.lengths).sum() / rate).argmin()]
        return counts

    def frames(self, rate: float = 1.0) -> Floats:
        return np.repeat(self.states, self.counts(rate), axis=0)


class Voice:
    """Synthesis on one thread, so that it never takes the decoder's core."""

    def __init__(self, model: Path) -> None:
        """Load ``NAME.onnx`` and the ``NAME.onnx.json`` beside it."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # an arena keeps the longest sentence's memory for good
        options.log_severity_level = 4  # failures are raised; an abandoned run is not one
        self.model = model
        self.pronunciations: Mapping[str, Word] = {}  # lower-case words that are not left to eSpeak
        self._run = onnxruntime.RunOptions()
        try:
            self._config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            self._encoder, self._flow, self._decoder = (
                onnxruntime.InferenceSession(part, options, ["CPUExecutionProvider"]) for part in split(model)
            )
            self._piper = PiperVoice(self._encoder, self._config)
            self._try_out()
        except Exception as error:  # onnxruntime's errors share no base class
            raise SaysoError(
                f"{model.name} is not a working Piper voice; choose another or run 'sayso fetch --again'."
            ) from error
        self.rate_hz: int = self._config.sample_rate
        self.frame_s = self.frame_samples / self.rate_hz

    def synthesise(self, text: str, rate: float = 1.0) -> Floats | None:
        """Mono float32 speech at `rate_hz`, with no silence at either end.

        `rate` changes how long sounds last, not their pitch. The result is empty when there is nothing to
        say, and None when the work was abandoned.
        """
        self._run = run = onnxruntime.RunOptions()
        run.log_severity_level = 4
        gap = np.zeros(round(SENTENCE_GAP_S * self.rate_hz / rate), dtype=np.float32)
        pieces = []
        try:
            for symbols in filter(None, self._sentences(WORD.sub(self._marked_up, _as_sentence(text)))):
                pieces += [self._trimmed(self.render(self.prior(symbols, run).frames(rate), run)), gap]
        except Exception:
            if run.terminate:
                return None
            raise
        return np.concatenate([gap[:0], *pieces[:-1]])

    def abandon(self) -> None:
        """From another thread: give up the `synthesise` that is under way."""
        self._run.terminate = True

    def spell(self, words: Sequence[str], *, own: bool = True) -> list[str]:
        """The voice's symbols for each word, as it is said in this company or in `pronunciations`."""
        spelled = self._symbols(APART.join(words)).split()
        if len(spelled) != len(words):  # one of them is read as several, or as none
            spelled = [self._symbols(word) for word in words]
        return [(own and self._own(word)) or symbols for word, symbols in zip(words, spelled, strict=True)]

    def prior(self, symbols: Sequence[str], run: Any = None) -> Prior:
        ids = np.array([self._piper.phonemes_to_ids(list(symbols))], dtype=np.int64)
        scales = np.array(
            [0, self._config.length_scale, 0], dtype=np.float32
        )  # no noise, so it is repeatable
        means, spreads, lengths = _call(self._encoder, run, ids, np.array([ids.size], dtype=np.int64), scales)
        return Prior(np.concatenate([means[0], spreads[0]]).T, lengths.ravel())

    def token(self, symbol: int) -> int:
        """The first of the two tokens of a prior in which this symbol is heard."""
        return 2 * symbol + self._first_token

    def latent(self, frames: Floats, noise: Floats, run: Any = None) -> Floats:
        """The flow: priors ``[frames, 2 * channels]`` and unit noise to ``[frames, channels]``."""
        means, spreads = np.split(frames, 2, axis=1)
        sampled = (means + noise * np.exp(spreads) * self._config.noise_scale).astype(np.float32)
        mask = np.ones((1, 1, len(frames)), dtype=np.float32)
        latent: Floats = _call(self._flow, run, sampled.T[None], mask)[0][0].T
        return latent

    def sound(self, latent: Floats, run: Any = None) -> Floats:
        """The decoder: `frame_samples` for each frame."""
        samples: Floats = _call(self._decoder, run, latent.T[None])[0].ravel()
        return samples

    def render(self, frames: Floats, run: Any = None) -> Floats:
        noise = np.random.default_rng(0).standard_normal((len(frames), self.channels))
        return self.sound(self.latent(frames, noise, run), run)

    def _try_out(self) -> None:
        """Learn from one sentence what streaming must know beforehand: loudness, silence and alignment."""
        symbols = self._sentences(TRIAL)[0]
        prior = self.prior(symbols)
        frames = prior.frames()
        self.channels = frames.shape[1] // 2
        samples = self.render(frames).reshape(len(frames), -1)
        self.frame_samples: int = samples.shape[1]
        self.gain = PEAK / float(np.abs(samples).max())
        self.pause: Floats = frames[3 + np.convolve(samples.var(axis=1), np.ones(7), "valid").argmin()]

        # A voice aligned itself in training, and may make each sound up to two tokens before its symbol.
        hum = np.log(samples.reshape(len(frames), -1, 16).mean(axis=2).var(axis=1) + 1e-9)  # below 700 Hz
        voiced = np.repeat([(one in VOWEL_SYMBOLS + STRESS) - (one in VOICELESS) for one in symbols], 2)
        expected = [np.repeat(np.pad(voiced, (first, 3 - first)), prior.counts()) for first in range(3)]
        self._first_token = int(np.argmax(np.array(expected) @ (hum - hum.mean())))

    def _sentences(self, text: str) -> list[list[str]]:
        known = self._config.phoneme_id_map
        return [[symbol for symbol in symbols if symbol in known] for symbols in self._piper.phonemize(text)]

    def _symbols(self, text: str) -> str:
        return " ".join("".join(symbols).strip(PUNCTUATION) for symbols in self._sentences(_plain(text)))

    def _own(self, word: str) -> str:
        return respell(self.pronunciations.get(word.casefold(), ()), self._symbols)

    def _marked_up(self, word: re.Match[str]) -> str:
        return f"[[{own}]]" if (own := self._own(word[0])) else word[0]

    def _trimmed(self, audio: Floats) -> Floats:
        audio *= PEAK / max(float(np.abs(audio).max()), 1e-6)
        audible = np.abs(audio) > SILENCE * PEAK
        margin = round(MARGIN_S * self.rate_hz)
        first, last = int(audible.argmax()), len(audio) - int(audible[::-1].argmax())
        return audio[max(first - margin, 0) : last + margin]


def _call(network: Any, run: Any, *values: Floats | Ints) -> list[Floats]:
    """A voice with several speakers uses its first."""
    names = [given.name for given in network.get_inputs()]
    inputs = dict(zip(names, map(np.ascontiguousarray, values), strict=False))
    if SPEAKER in names:
        inputs[SPEAKER] = np.zeros(1, dtype=np.int64)
    outputs: list[Floats] = network.run(None, inputs, run)
    return outputs


def _plain(text: str) -> str:
    """Piper would read ``[[...]]`` as phonemes."""
    return " ".join(text.replace("[", " ").replace("]", " ").replace("\0", " ").split())


def _as_sentence(text: str) -> str:
    """The voice was trained on punctuated sentences."""
    text = _plain(text)
    if not any(map(str.isalnum, text)):
        return ""
    return text if text[-1] in ".?!" else f"{text}."
