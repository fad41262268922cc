"""Sound from prior frames, a few at a time, when what follows them is only a guess."""

import numpy as np

from decoder.arrays import Floats
from decoder.voice.piper import Voice

# In frames of 11.6 ms. Both networks look further than this, but what lies there barely counts.
FLOW_PAST, FLOW_AHEAD = 16, 12
DECODER_PAST, DECODER_AHEAD = 8, 6


class Vocoder:
    """One unbroken run of sound, which begins in silence."""

    def __init__(self, voice: Voice, random: np.random.Generator) -> None:
        self._voice, self._random = voice, random
        self._priors = np.tile(voice.pause, (FLOW_PAST, 1))
        self._noise = random.standard_normal((FLOW_PAST + FLOW_AHEAD, voice.channels))
        self._latents: Floats | None = None
        self._overhang: Floats = np.zeros(voice.frame_samples, dtype=np.float32)
        self._ramp = np.linspace(0, 1, voice.frame_samples, dtype=np.float32)

    def render(self, frames: Floats) -> Floats:
        """The samples of all but the last `FLOW_AHEAD` frames, which are the guess at what comes next."""
        voice, count = self._voice, len(frames) - FLOW_AHEAD
        priors = np.concatenate([self._priors, frames])
        noise = np.concatenate([self._noise, self._random.standard_normal((count, voice.channels))])
        latents = voice.latent(priors, noise)[FLOW_PAST - DECODER_PAST : FLOW_PAST + count + DECODER_AHEAD]
        if self._latents is not None:
            latents[:DECODER_PAST] = self._latents  # what was heard stands, whatever is known now
        self._priors, self._noise = priors[count:][:FLOW_PAST], noise[count:]
        self._latents = latents[count:][:DECODER_PAST]

        size = voice.frame_samples
        samples = voice.sound(latents)[DECODER_PAST * size :] * voice.gain
        samples[:size] = self._overhang + self._ramp * (samples[:size] - self._overhang)
        self._overhang = samples[count * size :][:size]
        return samples[: count * size]
