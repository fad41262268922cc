"""What matching gains and costs, for each clip: ``python -m tests.measure_own_voice KIND COUNT CLIP...``.

KIND is phrases, words or units, and COUNT is up to 120 sentences.
Needs praat-parselmouth, transformers and jiwer.
Praat measures pitch, and Whisper-base listens.
"""

import sys
import time
from functools import cache
from pathlib import Path

import jiwer
import numpy as np
import parselmouth
import soxr
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from app.formats.clips import read_clip
from app.own_voice import match_clip
from app.voices import need_voice, survey_of, unit_inventory
from decoder.events import WORD_GAP, Settled
from decoder.language.pronounce import pronounce_word
from decoder.language.text import words
from decoder.voice.matching import Matcher
from decoder.voice.piper import Voice
from decoder.voice.stream import VoiceStream, perform
from decoder.voice.unit_sounds import UnitSounds
from resources import PROMPTS

LINES = PROMPTS.read_text(encoding="utf-8").splitlines()
SENTENCES = [line for first in (7, 2, 12) for line in LINES[first::15][:40]]  # none that matching uses
WORD_S = 0.45  # between settled words
AT_ONCE = 7  # sentences in each of Whisper's 30 s windows
PROCESSOR = WhisperProcessor.from_pretrained("openai/whisper-base")
WHISPER = WhisperForConditionalGeneration.from_pretrained("openai/whisper-base")
survey = cache(survey_of)


def pitch_hz(samples, rate_hz):
    """The median, in Hirst's two passes: the quartiles of the first set the range of the second."""
    sound = parselmouth.Sound(samples.astype(float), rate_hz)

    def voiced(lowest_hz, highest_hz):
        track = sound.to_pitch(0.01, lowest_hz, highest_hz).selected_array["frequency"]
        return track[track > 0]

    lower, upper = np.percentile(voiced(50, 600), [25, 75])
    return np.median(voiced(0.75 * lower, 1.5 * upper))


def word_error_rate(utterances, rate_hz):
    spaced = [np.pad(soxr.resample(samples, rate_hz, 16_000), 4000) for samples in utterances]
    windows = [np.concatenate(spaced[first : first + AT_ONCE]) for first in range(0, len(spaced), AT_ONCE)]
    features = PROCESSOR(windows, sampling_rate=16_000, return_tensors="pt").input_features
    tokens = WHISPER.generate(features, language="en", max_new_tokens=120)
    heard = PROCESSOR.batch_decode(tokens, skip_special_tokens=True)
    return jiwer.wer(*(" ".join(words(" ".join(texts))) for texts in (SENTENCES, heard)))


def streamed(sentence, voice, inventory):
    """As from a decoder that makes no errors, and guesses two words ahead."""
    said, pieces = tuple(words(sentence)), []
    for at, word in enumerate(said):
        units = (*inventory.spell(pronounce_word(word)), WORD_GAP) if inventory else ()
        pieces.append((at * WORD_S, Settled(0, (word,), said[at + 1 : at + 3], units, None)))
    sounds = UnitSounds(inventory, survey(voice)) if inventory else None
    return perform(VoiceStream(voice, sounds, None), pieces, pieces[-1][0], 1.0)


@cache
def unmatched(model, kind):
    voice, inventory = Voice(model), unit_inventory() if kind == "units" else None
    utterances = [
        voice.synthesise(sentence) if kind == "phrases" else streamed(sentence, voice, inventory)
        for sentence in SENTENCES
    ]
    return utterances, voice.rate_hz, word_error_rate(utterances, voice.rate_hz)


def measure(clip, kind):
    match, folder = match_clip(clip)
    model = need_voice(folder)
    utterances, rate_hz, base_wer = unmatched(model, kind)
    started = time.process_time()
    convert = Matcher.apply if kind == "phrases" else Matcher.stream
    matched = [convert(Matcher(match, rate_hz), samples) for samples in utterances]  # each from a cold start
    load = (time.process_time() - started) * rate_hz / sum(map(len, matched))
    wanted_hz, got_hz = pitch_hz(*read_clip(clip)), pitch_hz(np.concatenate(matched), rate_hz)
    return (
        f"{clip.name}\t{model.stem}\t{wanted_hz:.0f} Hz\tpitch {got_hz / wanted_hz - 1:+.1%}\t"
        f"formants {match.formant_ratio:.2f}\tWER {base_wer:.1%} to {word_error_rate(matched, rate_hz):.1%}\t"
        f"{load:.1%} of a core"
    )


if __name__ == "__main__":
    del SENTENCES[int(sys.argv[2]) :]
    for name in sys.argv[3:]:
        print(measure(Path(name), sys.argv[1]), flush=True)
