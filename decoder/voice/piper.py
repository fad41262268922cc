"""A Piper voice: text in, samples out."""

import json
import os
from pathlib import Path

import numpy as np

from decoder.arrays import Floats
from decoder.errors import SaysoError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import onnxruntime
from piper import PiperConfig, PiperVoice

PEAK = 0.9
SILENCE = 0.01  # of the peak
MARGIN_S = 0.015  # kept round the speech, for soft consonants
SENTENCE_GAP_S = 0.25

# Every sound lasts a whole number of frames, at least one, so the length of speech is not proportional to
# the model's length scale. These pairs were measured on the care phrases with en_US-ljspeech-medium.
LENGTH_SCALES = (0.3, 0.5, 0.75, 1.0, 1.6, 2.4)
RELATIVE_LENGTHS = (0.46, 0.61, 0.82, 1.0, 1.5, 2.1)


class Voice:
    """Synthesis on one thread, so that it never takes the decoder's core."""

    def __init__(self, model: Path) -> None:
        """Load ``NAME.onnx`` and the ``NAME.onnx.json`` beside it."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # an arena keeps the longest sentence's memory for good
        options.log_severity_level = 4  # failures are raised; an abandoned run is not one
        try:
            self._config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise SaysoError(
                f"{model.name} is not a working Piper voice; choose another or run 'sayso fetch --again'."
            ) from error
        self._piper = PiperVoice(self._session, self._config)
        self._run = onnxruntime.RunOptions()
        self.rate_hz: int = self._config.sample_rate

    def synthesise(self, text: str, rate: float = 1.0) -> Floats | None:
        """Mono float32 speech at `rate_hz`, with no silence at either end.

        `rate` changes how long sounds last, not their pitch. The result is empty when there is nothing to
        say, and None when the work was abandoned.
        """
        self._run = run = onnxruntime.RunOptions()
        run.log_severity_level = 4
        length_scale = self._config.length_scale * np.interp(1 / rate, RELATIVE_LENGTHS, LENGTH_SCALES)
        gap = np.zeros(round(SENTENCE_GAP_S * self.rate_hz / rate), dtype=np.float32)
        pieces = []
        try:
            for phonemes in filter(None, self._piper.phonemize(_as_sentence(text))):
                pieces += [self._sentence(phonemes, float(length_scale), run), gap]
        except Exception:
            if run.terminate:
                return None
            raise
        return np.concatenate([gap[:0], *pieces[:-1]])

    def abandon(self) -> None:
        """From another thread: give up the synthesis that is under way."""
        self._run.terminate = True

    def _sentence(self, phonemes: list[str], length_scale: float, run: onnxruntime.RunOptions) -> Floats:
        ids = np.array([self._piper.phonemes_to_ids(phonemes)], dtype=np.int64)
        scales = (self._config.noise_scale, length_scale, self._config.noise_w_scale)
        inputs = {
            "input": ids,
            "input_lengths": np.array([ids.size], dtype=np.int64),
            "scales": np.array(scales, dtype=np.float32),
        }
        if self._config.num_speakers > 1:
            inputs["sid"] = np.zeros(1, dtype=np.int64)
        audio: Floats = self._session.run(None, inputs, run)[0].ravel()
        audio *= PEAK / max(float(np.abs(audio).max()), 1e-6)
        audible = np.abs(audio) > SILENCE * PEAK
        margin = round(MARGIN_S * self.rate_hz)
        first, last = int(audible.argmax()), len(audio) - int(audible[::-1].argmax())
        return audio[max(first - margin, 0) : last + margin]


def _as_sentence(text: str) -> str:
    """The voice was trained on punctuated sentences, and would read ``[[...]]`` as phonemes."""
    text = " ".join(text.replace("[", " ").replace("]", " ").replace("\0", " ").split())
    if not any(map(str.isalnum, text)):
        return ""
    return text if text[-1] in ".?!" else f"{text}."
