"""The voice process. Its main thread obeys `Speech` and streams; phrases are synthesised on another."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from app.session.link import Link, exit_with_parent
from app.session.output import Output
from app.session.playlist import Notice
from app.session.sound import SoundStatus, VoiceSettings
from app.session.synthesis import Synthesiser
from decoder.arrays import Floats
from decoder.events import Guess, Settled
from decoder.language.phonemes import Word
from decoder.voice.matching import Matcher
from decoder.voice.pace import LEAD_S
from decoder.voice.unit_sounds import UnitSounds
from decoder.voice.units import UnitInventory

if TYPE_CHECKING:
    from decoder.voice.stream import VoiceStream

LEAD_IN_LEVEL = 0.002  # faint noise, since a wireless speaker sleeps through digital silence
BUSY_S, IDLE_S = 0.004, 0.05  # between looks at the speaker
SWITCH_S = 0.001  # how long a thread may keep the interpreter from the audio callback
NO_UNITS = "This calibration has no speech units, so whole words are spoken."


@dataclass(frozen=True)
class Heard:
    """Speech has begun to sound; its listener is to be called with these arguments."""

    number: int
    arguments: tuple[object, ...] = ()


def play(link: Link, settings: VoiceSettings) -> None:
    from threadpoolctl import threadpool_limits

    exit_with_parent()
    threadpool_limits(1)
    sys.setswitchinterval(SWITCH_S)
    player, reported = Player(link, settings), SoundStatus()
    while link.open:
        for method, arguments in link.receive(BUSY_S if reported.speaking else IDLE_S):
            method(player, *arguments)
        player.advance()
        if (status := player.status()) != reported:
            link.send(reported := status)


class Player:
    """`Speech` documents the commands."""

    def __init__(self, link: Link, settings: VoiceSettings) -> None:
        self._link, self._settings = link, settings
        self._inventory: UnitInventory | None = None
        self._output = Output(settings.device)
        self._synthesiser = Synthesiser(settings.voice_folder, {})
        self._stream: VoiceStream | None = None
        self._sounds: UnitSounds | None = None
        self._in_utterance = False

    def say(self, text: str, number: int) -> None:
        on_start = partial(self._link.send, Heard(number))
        self._synthesiser.request((text, self._settings.rate), partial(self._play_phrase, on_start))

    def prepare(self, text: str) -> None:
        if self._output.speaker:
            self._synthesiser.prepare((text, self._settings.rate))

    def use_units(self, inventory: UnitInventory | None) -> None:
        self._inventory, self._sounds = inventory, None

    def use_pronunciations(self, pronunciations: Mapping[str, Word]) -> None:
        self._synthesiser.pronounce(pronunciations)

    def stream(self, piece: Settled, number: int) -> None:
        if not self._in_utterance:
            self._renew_stream()
            self._lead_in()
        self._in_utterance = True
        if self._stream:
            self._stream.add(piece, self._settings.rate, number)

    def expect(self, guess: Guess) -> None:
        if self._stream and not self._stream.waiting:  # it must not make a chunk late
            self._stream.expect(guess)

    def end_stream(self) -> None:
        self._in_utterance = False
        if self._stream:
            self._stream.end()

    def stop(self) -> None:
        self._synthesiser.cancel()
        self._stream = None
        if self._output.speaker:
            self._output.speaker.stop()

    def configure(self, settings: VoiceSettings) -> None:
        before, self._settings = self._settings, settings
        if settings.voice_folder != before.voice_folder:
            self.stop()
            self._sounds = None
            self._synthesiser.close()
            self._synthesiser = Synthesiser(settings.voice_folder, self._synthesiser.pronunciations)

    def advance(self) -> None:
        """Make the next chunk, if it is due."""
        self._output.keep_open(self._settings.device)
        speaker = self._output.speaker
        if not speaker:
            self._stream = None
        elif not (self._stream and self._stream.waiting):
            self._renew_stream()
        elif speaker.queued_s < LEAD_S:
            chunk = self._stream.pull()
            on_start = (
                partial(self._link.send, Heard(chunk.utterance, (chunk.words,))) if chunk.words else None
            )
            samples = chunk.samples * self._settings.volume
            speaker.stream(samples, self._stream.voice.rate_hz, on_start, last=chunk.last)

    def status(self) -> SoundStatus:
        speaker, synthesiser = self._output.speaker, self._synthesiser
        reason = self._output.reason or synthesiser.reason
        busy = synthesiser.busy or bool(self._stream and self._stream.waiting)
        speaking = speaker is not None and not reason and (busy or speaker.playing)
        note = ""
        if self._settings.kind == "units":
            note = synthesiser.survey_reason if self._inventory else NO_UNITS
        return SoundStatus(not reason, speaking, reason, self._output.underruns, note, synthesiser.loading)

    def _renew_stream(self) -> None:
        """Follow the settings, but only between utterances."""
        voice, match = self._synthesiser.voice, self._settings.match
        if not (voice and self._output.speaker) or (self._stream and self._in_utterance):
            return
        from decoder.voice.stream import VoiceStream

        if not self._stream or (match != self._stream.match and not self._stream.waiting):
            self._stream = VoiceStream(voice, None, match)
        inventory = self._inventory if self._settings.kind == "units" else None
        if inventory and not self._sounds and (survey := self._synthesiser.survey()):
            self._sounds = UnitSounds(inventory, survey)
        self._stream.use(self._sounds if inventory else None)

    def _play_phrase(self, on_start: Notice, samples: Floats, rate_hz: int) -> None:
        speaker, settings = self._output.speaker, self._settings
        if speaker and len(samples):
            if settings.match:
                samples = Matcher(settings.match, rate_hz).apply(samples)
            self._lead_in()
            speaker.play(samples * settings.volume, rate_hz, on_start)

    def _lead_in(self) -> None:
        speaker, lead_in_s = self._output.speaker, self._settings.lead_in_s
        if speaker and lead_in_s and not speaker.playing:
            noise = np.random.default_rng().normal(0, LEAD_IN_LEVEL, round(lead_in_s * speaker.rate_hz))
            speaker.play(noise, speaker.rate_hz)
