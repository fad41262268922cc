"""A WAV for each decoded row, as it would have sounded live."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from app.session.sound import VoiceSettings
from app.voices import need_voice, survey_of
from decoder.arrays import Floats
from decoder.errors import SaysoError
from decoder.events import Event, Piece, Utterance
from decoder.language.phonemes import Word
from decoder.voice.matching import Matcher
from decoder.voice.piper import Voice
from decoder.voice.stream import VoiceStream, perform
from decoder.voice.unit_sounds import UnitSounds
from decoder.voice.units import UnitInventory

SHORTEST_S = 0.1  # many programs refuse a WAV with no samples


@dataclass(frozen=True)
class Row:
    """The sample at which the row's WAV begins, and its events in order."""

    start_sample: int
    events: Sequence[Event | Piece]


def write_rows(
    folder: Path,
    rows: Sequence[Row],
    rate_hz: float,
    voice: VoiceSettings,
    inventory: UnitInventory | None,
    progress: Callable[[str, float], None],
    pronunciations: Mapping[str, Word] | None = None,
) -> None:
    """Write ``0001.wav`` and so on. What the gate withheld is voiced too, so that all of it can be scored."""
    if voice.kind == "units" and inventory is None:
        raise SaysoError("This model has no speech units; train one with '--decoder rnnt', or voice words.")
    names = [f"{number:0{max(len(str(len(rows))), 4)}}.wav" for number in range(1, len(rows) + 1)]
    if others := {path.name for path in folder.glob("*.wav")} - set(names):
        raise SaysoError(
            f"{folder} holds {min(others)}, which would be taken for a row; choose an empty folder."
        )
    speaker = Voice(need_voice(voice.voice_folder))
    sounds = UnitSounds(inventory, survey_of(speaker)) if inventory and voice.kind == "units" else None
    speaker.pronunciations = pronunciations or {}
    folder.mkdir(parents=True, exist_ok=True)
    for done, (name, row) in enumerate(zip(names, rows, strict=True), start=1):
        samples = _sound(row, rate_hz, speaker, sounds, voice)
        _write(folder / name, samples * voice.volume, speaker.rate_hz)
        progress("Writing audio", done / len(rows))


def _sound(
    row: Row, rate_hz: float, voice: Voice, sounds: UnitSounds | None, settings: VoiceSettings
) -> Floats:
    timed = [(max(event.sample - row.start_sample, 0) / rate_hz, event) for event in row.events]
    end_s, last = timed[-1] if timed else (0.0, None)
    if isinstance(last, Utterance) and not last.streamed:
        phrase = voice.synthesise(last.best, settings.rate)
        assert phrase is not None  # nothing here abandons it
        if settings.match:
            phrase = Matcher(settings.match, voice.rate_hz).apply(phrase)
        return np.pad(phrase, (round(end_s * voice.rate_hz), 0))
    pieces = [(time_s, event) for time_s, event in timed if isinstance(event, Piece)]
    return perform(VoiceStream(voice, sounds, settings.match), pieces, end_s, settings.rate)


def _write(path: Path, samples: Floats, rate_hz: int) -> None:
    samples = np.pad(samples, (0, max(round(SHORTEST_S * rate_hz) - len(samples), 0)))
    with path.open("wb") as file:
        soundfile.write(file, np.clip(samples, -1, 1), rate_hz, format="WAV")
