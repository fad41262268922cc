"""Speaking text aloud. With no voice or no audio output it stays silent and says why."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from app.session.speaker import Speaker, look_again
from app.session.synthesis import Synthesiser
from decoder.arrays import Floats
from decoder.errors import SaysoError

MIN_RATE, MAX_RATE = 0.5, 2.0
MAX_LEAD_IN_S = 1.0
LEAD_IN_LEVEL = 0.002  # faint noise, since a wireless speaker sleeps through digital silence
WATCH_S = 0.25
REOPEN_S = 3.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class VoiceSettings:
    """`device` None is the system's default output; `voice_folder` None is the standard voice."""

    rate: float = 1.0
    volume: float = 1.0
    device: str | None = None
    voice_folder: Path | None = None
    lead_in_s: float = 0.0

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("speaking rate", self.rate, MIN_RATE, MAX_RATE),
            ("volume", self.volume, 0, 1),
            ("lead-in, in seconds,", self.lead_in_s, 0, MAX_LEAD_IN_S),
        ):
            if not least <= value <= most:
                raise SaysoError(f"The {name} must be from {least:g} to {most:g}, but it is {value:g}.")


@dataclass(frozen=True)
class SoundStatus:
    """`reason` says why there is no sound, and is empty when `ready`."""

    ready: bool = False
    speaking: bool = False
    reason: str = ""
    underruns: int = 0


class Speech:
    """The voice and the speaker together. Only `close` waits.

    `report` is called with each new status, and `on_start` with a phrase's first sound, both on this
    object's own thread. A phrase that is never heard never has its `on_start` called.
    """

    def __init__(self, settings: VoiceSettings, report: Callable[[SoundStatus], None]) -> None:
        self._settings, self._report = settings, report
        self._notices: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._wake = partial(self._notices.put, None)
        self._speaker: Speaker | None = None
        self._speaker_reason = "The audio output is opening."
        self._device = settings.device
        self._failed_at: float | None = None
        self._past_underruns = 0
        self._closed = False
        self._synthesisers = [Synthesiser(settings.voice_folder, self._wake)]  # the last is in use
        self._thread = threading.Thread(target=self._watch, name="speaker", daemon=True)
        self._thread.start()

    def say(self, text: str, on_start: Callable[[], None] | None = None) -> None:
        """Speak after whatever is already being said."""
        self._synthesisers[-1].request((text, self._settings.rate), partial(self._play, on_start))

    def prepare(self, text: str) -> None:
        """Synthesise the running guess silently, so that saying it takes no time. Cheap to repeat."""
        if self._speaker:
            self._synthesisers[-1].prepare((text, self._settings.rate))

    def stop(self) -> None:
        """Fall silent at once, and drop what was waiting."""
        self._synthesisers[-1].cancel()
        if speaker := self._speaker:
            speaker.stop()
        self._wake()

    def configure(self, settings: VoiceSettings) -> None:
        """Rate and volume apply from the next phrase; another device or voice, at once."""
        before, self._settings = self._settings, settings
        if settings.voice_folder != before.voice_folder:
            self._synthesisers[-1].close()
            self._synthesisers.append(Synthesiser(settings.voice_folder, self._wake))
        self._wake()

    def close(self) -> None:
        self._closed = True
        self._synthesisers[-1].close()
        self._wake()
        self._thread.join()
        for synthesiser in self._synthesisers:
            synthesiser.join()

    def _play(self, on_start: Callable[[], None] | None, samples: Floats, rate_hz: float) -> None:
        speaker, settings = self._speaker, self._settings
        if speaker and len(samples):
            lead_in_count = 0 if speaker.playing else round(settings.lead_in_s * rate_hz)
            lead_in = np.random.default_rng().normal(0, LEAD_IN_LEVEL, lead_in_count)
            speaker.play(np.concatenate([lead_in, samples * settings.volume]), rate_hz, on_start)

    def _watch(self) -> None:
        reported = None
        while not self._closed:
            self._keep_speaker_open()
            if (status := self._status()) != reported:
                self._report(reported := status)
            try:
                notice = self._notices.get(timeout=WATCH_S)
            except queue.Empty:
                continue
            if notice:
                notice()
        self._close_speaker()

    def _status(self) -> SoundStatus:
        speaker, synthesiser = self._speaker, self._synthesisers[-1]
        reason = synthesiser.reason if speaker else self._speaker_reason
        speaking = speaker is not None and not reason and (synthesiser.busy or speaker.playing)
        underruns = self._past_underruns + (speaker.underruns if speaker else 0)
        return SoundStatus(not reason, speaking, reason, underruns)

    def _keep_speaker_open(self) -> None:
        if self._device != self._settings.device:
            self._device = self._settings.device
            self._close_speaker()
            self._open_speaker(look_first=True)
        elif self._speaker and not self._speaker.working:
            self._lose_speaker(f"The audio output {self._speaker.name!r} stopped; check its connection.")
        elif not self._speaker and (not self._failed_at or time.monotonic() - self._failed_at > REOPEN_S):
            self._open_speaker(look_first=bool(self._failed_at))

    def _open_speaker(self, *, look_first: bool) -> None:
        try:
            if look_first:
                look_again()
            self._speaker = Speaker(self._device, self._notices.put)
        except SaysoError as error:
            self._lose_speaker(str(error))

    def _lose_speaker(self, reason: str) -> None:
        if reason != self._speaker_reason:
            log.warning(reason)
        self._speaker_reason, self._failed_at = reason, time.monotonic()
        self._close_speaker()

    def _close_speaker(self) -> None:
        speaker, self._speaker = self._speaker, None
        if speaker:
            self._past_underruns += speaker.underruns
            speaker.close()
