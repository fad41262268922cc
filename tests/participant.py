"""A small simulated participant, calibrated once for every test that needs a decoder."""

from dataclasses import replace
from functools import cache

import numpy as np

from app.formats.phrases import read_phrases
from app.sources.cortex import GAIN_UV, RATE_HZ, Cortex, attempt
from decoder.events import Utterance
from decoder.pipeline import Pipeline
from decoder.repertoire import Repertoire
from decoder.settings import DecodeSettings
from resources import CARE_PHRASES

CHANNELS = 48
PHRASES = read_phrases(CARE_PHRASES)
LEAD_S = 4


@cache
def cortex():
    return Cortex(CHANNELS, seed=99)


def talk(*script, tail_s=3):
    """Microvolts and attempts for a script of texts and, between them, pauses in seconds."""
    rng, sample, attempts = np.random.default_rng(5), LEAD_S * RATE_HZ, []
    for item in script:
        if isinstance(item, str):
            attempts.append(attempt(item, sample, rng))
            sample = attempts[-1].stop
        else:
            sample += round(item * RATE_HZ)
    counts = cortex().render(0, sample + tail_s * RATE_HZ, attempts)
    return counts * np.float32(GAIN_UV), attempts


def listening(model, phrases=PHRASES, **settings):
    pipeline = Pipeline(cortex().info.montage())
    pipeline.use(model, Repertoire(tuple(phrases)), DecodeSettings(**settings))
    pipeline.converse(True)
    return pipeline


def utterances(events):
    return [event for event in events if isinstance(event, Utterance)]


def spoken(events):
    return [utterance.decoded for utterance in utterances(events) if utterance.decoded]


def moved(recording):
    """The same signal after the grid has slipped by three contacts."""
    names = np.roll(recording.info.names, 3).tolist()
    channels = (replace(old, name=name) for old, name in zip(recording.info.channels, names, strict=True))
    return replace(recording, info=replace(recording.info, channels=tuple(channels)))
