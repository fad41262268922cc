"""Synthetic speakers of known pitch and formants, and a pitch measure that Sayso does not use."""

import numpy as np
from scipy.signal import lfilter

FORMANTS_HZ = [(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480), (570, 840, 2410)]


def vowels(pitch_hz, formant_ratio=1.0, rate_hz=22_050, repeats=2):
    """Syllables with pauses between them, 2 s a repeat, each gliding through `pitch_hz`."""
    syllables = []
    for formants_hz in FORMANTS_HZ * repeats:
        count = int(0.3 * rate_hz)
        phase = 2 * np.pi * np.cumsum(np.linspace(1.06, 0.94, count) * pitch_hz / rate_hz)
        sound = sum(np.cos(k * phase) / k for k in range(1, int(0.45 * rate_hz / pitch_hz)))
        for formant_hz in (*formants_hz, 3300):
            pole = np.exp((2j * formant_hz * formant_ratio - 100) * np.pi / rate_hz)
            sound = lfilter([1], np.poly([pole, pole.conjugate()]).real, sound)
        syllables += [0.4 * sound / np.abs(sound).max() * np.hanning(count) ** 0.3, np.zeros(count // 3)]
    return np.concatenate(syllables).astype(np.float32)


def median_pitch_hz(samples, rate_hz):
    """By YIN's cumulative mean difference, over the loud frames that have a clear dip."""
    length, pitches = rate_hz // 30, []
    lags = np.arange(1, rate_hz // 60)
    for start in range(0, len(samples) - 2 * length, length // 2):
        shifted = np.lib.stride_tricks.sliding_window_view(samples[start : start + 2 * length], length)
        if shifted[0].std() < 0.3 * samples.std():
            continue
        difference = ((shifted[lags] - shifted[0]) ** 2).sum(axis=1)
        relative = difference * lags / np.cumsum(difference)
        dips = np.flatnonzero((relative[:-1] < 0.25) & (np.diff(relative) > 0))
        pitches += [rate_hz / lags[dip] for dip in dips[:1]]
    return np.median(pitches)
