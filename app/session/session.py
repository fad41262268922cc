"""A session: the state machine that the window and ``sayso live`` both drive."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from app.session import commands, messages
from app.session.acquisition import acquire
from app.session.blocks import Block, BlockKind
from app.session.changes import MarkBad
from app.session.engine_process import run_engine
from app.session.link import SPAWN, Child, Failed, explain
from app.session.messages import Problem, Setup, State, Status, Update
from app.session.ring import Ring
from app.session.speech import SoundStatus, VoiceSettings
from app.session.trainer import train
from app.sources.descriptions import Simulated
from app.store.lock import check_no_session_runs
from app.store.summaries import DEMO_PARTICIPANT, Calibration, check_participant
from decoder.errors import SaysoError
from decoder.settings import DecodeSettings

if TYPE_CHECKING:
    from app.store.entry import SessionEntry

STOP_S = 15.0  # processes that have not finished by then are killed
POLL_S = 0.01


class Session:
    """Starts when made, and moves on each time it is polled. Only `close` blocks.

    Nothing is stored until the source is open and the model and phrases are known to suit it. Requests
    made before then are carried out from the first sample. A source that has cues of its own has them
    followed, unless another block is asked for first.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.simulated = isinstance(setup.source, Simulated)
        check_participant(setup.participant)
        if self.simulated != (setup.participant == DEMO_PARTICIPANT):
            raise SaysoError(
                f"The simulator and the participant {DEMO_PARTICIPANT!r} go only with each other; "
                "choose another participant or source."
            )
        check_no_session_runs()

        self.state = State.CONNECTING
        self.signal: messages.Connected | None = None
        self.ring: Ring | None = None
        self._entry: SessionEntry | None = None
        self._block: Block | None = None
        self._waiting_block: Block | None = None  # for a model that is on its way
        self._calibration: Calibration | None = None
        self._decoder_changes = 1  # not yet answered, counting the setup's own
        self._stepped: messages.Stepped | None = None
        self._sound: SoundStatus | None = None
        self._reading = self._recording_failed = False
        self._held: list[object] | None = []  # commands, until the engine has begun
        self._updates: list[Update] = []
        self._stop_by_s = 0.0

        cues_out, cues_in = SPAWN.Pipe()
        with cues_out, cues_in:
            self._acquisition = Child("acquisition", acquire, setup, cues_out)
            self._engine = Child("decoder", run_engine, setup, cues_in)
        self._trainer: Child | None = None
        self._children = [self._acquisition, self._engine]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def status(self) -> Status:
        ring, stepped = self.ring, self._stepped
        written = ring.written if ring else 0
        ended = ring is not None and ring.ended
        return Status(
            state=self.state,
            simulated=self.simulated,
            signal_age_s=ring.age_s(written - 1) if ring and written else None,
            signal_ended=ended,
            recording=self.state is State.RUNNING and written > 0 and not (self._recording_failed or ended),
            recorded_s=self._entry.recorded_s() if self._entry else 0.0,
            lag_s=(written - stepped.sample) / ring.rate_hz if ring and stepped else 0.0,
            steps=stepped.steps if stepped else 0,
            missed_steps=stepped.missed_steps if stepped else 0,
            lost_samples=(ring.lost_samples if ring else 0) + (stepped.skipped_samples if stepped else 0),
            sound=self._sound,
            block=self._block,
            calibrating=self._trainer is not None,
            calibration=self._calibration,
        )

    @property
    def process_ids(self) -> list[int]:
        return [child.process.pid for child in self._children if child.process.pid]

    def poll(self) -> list[Update]:
        """What has happened since the last call. Call it many times a second."""
        for child in list(self._children):
            for message in child.link.receive():
                if child not in self._children:
                    break
                try:
                    self._handle(child, message)
                except (SaysoError, OSError) as error:
                    self._fail(explain(error, "session"))
            overdue = self.state is State.STOPPING and time.monotonic() > self._stop_by_s
            if child in self._children and (overdue or not child.link.open):
                self._child_ended(child)
        if self.state is State.STOPPING and not self._children:
            self._end()
        self._start_waiting_block()
        updates, self._updates = self._updates, []
        return updates

    def start_block(self, block: Block) -> None:
        """Ends any running block first. A block that needs a model waits for one that is on its way."""
        if block.needs_model and not (self._calibration or self._model_expected()):
            raise SaysoError(f"A {block.kind} block needs a calibration; make or load one first.")
        if block.kind is BlockKind.FOLLOW and self.signal and not self.signal.has_cues:
            raise SaysoError("This source sends no cues to follow.")
        self._waiting_block = block
        self._start_waiting_block()

    def stop_block(self) -> None:
        """A trial under way is aborted, which does not count as wrong."""
        self._waiting_block = None
        self._command(commands.StopBlock())

    def set_speak(self, on: bool) -> None:
        """Whether the running block speaks what it decodes."""
        self._command(commands.SetSpeak(on))

    def mark_bad(self, names: Iterable[str]) -> None:
        """Gives the whole set of hand-marked channels."""
        self._command(MarkBad(tuple(sorted(names))))

    def set_phrases(self, phrases: Sequence[str]) -> None:
        self._change_decoder(commands.ChangeDecoder(phrases=tuple(phrases)))

    def set_settings(self, settings: DecodeSettings) -> None:
        self._change_decoder(commands.ChangeDecoder(settings=settings))

    def load_model(self, folder: Path) -> None:
        """Decodes with a model folder, or an earlier `Calibration.folder`, from the next pause on."""
        self._change_decoder(commands.ChangeDecoder(model=folder))

    def calibrate(self, recordings: Sequence[Path] = ()) -> None:
        """Calibrates in the background, from `recordings` or this session's trials, and swaps it in."""
        if not recordings:
            if self._entry is None:
                raise SaysoError("There is nothing to calibrate from yet; run a calibration block first.")
            recordings = [self._entry.recording]
        self._train(tuple(recordings))

    def calibrate_simulated(self) -> None:
        """Calibrates the simulated participant from trials made faster than real time."""
        if not isinstance(self.setup.source, Simulated):
            raise SaysoError("Only the simulated participant can be calibrated from synthetic trials.")
        self._train(self.setup.source)

    def cancel_calibration(self) -> None:
        if self._trainer:
            self._close_trainer()
            self._updates.append(messages.CalibrationEnded(None))

    def set_voice(self, settings: VoiceSettings) -> None:
        self._command(settings)

    def say(self, text: str) -> None:
        """Speaks the operator's own text, as a sound check. It is not logged as the participant's."""
        self._command(commands.Say(text))

    def stop_speaking(self) -> None:
        self._command(commands.StopSpeaking())

    def stop(self) -> None:
        """Begins to end the session. Poll until `Ended`."""
        if self.state in (State.STOPPING, State.ENDED):
            return
        self.cancel_calibration()
        if not self._reading:
            self._close_child(self._acquisition)
            if self.ring:
                self.ring.end()
        if self._held is not None:
            self._close_child(self._engine)
        for child in self._children:
            child.link.send(commands.Stop())
        self.state, self._stop_by_s = State.STOPPING, time.monotonic() + STOP_S

    def close(self) -> list[Update]:
        """Ends the session, waits for that, and returns the last updates."""
        self.stop()
        updates = self.poll()
        while self.state is not State.ENDED:
            time.sleep(POLL_S)
            updates += self.poll()
        return updates

    def _handle(self, child: Child, message: Any) -> None:
        match message:
            case commands.Ready():
                return self._engine_ready()
            case Failed():
                return self._child_ended(child, message.message)
            case messages.Connected():
                self._connected(message)
            case commands.RecordingFailed():
                self._recording_failed, message = True, Problem(message.message)
            case messages.Stepped():
                self._stepped = message
            case SoundStatus():
                self._sound = message
            case messages.BlockStarted():
                self._block = message.block
            case messages.BlockEnded():
                self._block = None
            case messages.DecoderChanged():
                self._calibration = message.calibration
                self._decoder_changes -= 1
                self._record()
            case messages.CalibrationEnded(calibration=Calibration(folder=folder)):
                self._close_trainer()
                self.load_model(folder)
        self._updates.append(message)
        if isinstance(message, messages.Connected) and self.simulated:
            self._open_entry()  # nothing can be missed, so show traces while the decoder loads
            self._record()
        return None

    def _connected(self, signal: messages.Connected) -> None:
        self.signal, self.state = signal, State.STARTING
        self.ring = Ring(len(signal.info.channels), signal.info.rate_hz)
        self._engine.link.send(commands.Attach(signal, self.ring))

    def _engine_ready(self) -> None:
        assert self.signal
        entry = self._entry or self._open_entry()
        self._engine.link.send(commands.Begin(entry.id, entry.recording))
        held, self._held = self._held or [], None
        asked = self._waiting_block or any(isinstance(command, commands.StartBlock) for command in held)
        if self.signal.has_cues and not asked:
            held.append(commands.StartBlock(Block(BlockKind.FOLLOW, speak=True)))
        for command in held:
            self._command(command)

    def _open_entry(self) -> SessionEntry:
        from app.store.entry import SessionEntry

        assert self.signal
        participant, source = self.setup.participant, str(self.setup.source)
        self._entry = SessionEntry(participant, source, self.signal.montage, simulated=self.simulated)
        self.state = State.RUNNING
        self._updates += map(Problem, self._entry.recovered)
        self._updates.append(messages.Started(self._entry.id, self._entry.recording))
        return self._entry

    def _record(self) -> None:
        if self._entry and self.ring and self.state is State.RUNNING and not self._reading:
            self._reading = True
            self._acquisition.link.send(commands.Record(self._entry.recording, self.ring))

    def _child_ended(self, child: Child, failure: str | None = None) -> None:
        """The recording outlives the engine and the trainer; nothing outlives the acquisition."""
        self._close_child(child)
        signal_ended = self.ring is not None and self.ring.ended
        expected = self.state is State.STOPPING or (child is self._acquisition and signal_ended)
        if child is self._acquisition and self.ring:
            self.ring.end()
        if child is self._engine:
            self._block = self._calibration = self._sound = None
        if failure or not expected:
            message = failure or f"The {child.name} process has stopped unexpectedly."
            if child is self._acquisition or (child is self._engine and not self._reading):
                self._fail(message)
            else:
                self._updates.append(Problem(message))
        if child is self._trainer:
            self.cancel_calibration()

    def _fail(self, message: str) -> None:
        self._updates.append(Problem(message, fatal=True))
        self.stop()

    def _close_trainer(self) -> None:
        if self._trainer:
            self._close_child(self._trainer)
            self._trainer = None
            self._scratch.cleanup()

    def _close_child(self, child: Child) -> None:
        child.close()
        self._children = [other for other in self._children if other is not child]

    def _end(self) -> None:
        self.state = State.ENDED
        if self.ring:
            self.ring.release()
        if self._entry:
            status = self.status
            try:
                self._entry.close(status.steps, status.missed_steps, status.lost_samples)
            except SaysoError as error:
                self._updates.append(Problem(str(error)))
        self._updates.append(messages.Ended())

    def _command(self, command: object) -> None:
        if self._held is None:
            self._engine.link.send(command)
        else:
            self._held.append(command)

    def _change_decoder(self, change: commands.ChangeDecoder) -> None:
        self._decoder_changes += 1
        self._command(change)

    def _model_expected(self) -> bool:
        return self._trainer is not None or self._decoder_changes > 0

    def _start_waiting_block(self) -> None:
        block = self._waiting_block
        if block is None:
            return
        if self._calibration or self.setup.model or not block.needs_model:
            self._command(commands.StartBlock(block))
        elif self._model_expected():
            return
        elif self.state is State.RUNNING:
            self._updates.append(Problem(f"The {block.kind} block was not started: there is no calibration."))
        self._waiting_block = None

    def _train(self, material: tuple[Path, ...] | Simulated) -> None:
        if self._trainer:
            raise SaysoError("A calibration is already being made; wait for it or cancel it.")
        if self.state in (State.STOPPING, State.ENDED):
            raise SaysoError("This session has ended; start another to calibrate.")
        self._scratch = TemporaryDirectory(prefix="sayso-")
        self._trainer = Child(
            "calibration", train, self.setup.participant, material, Path(self._scratch.name)
        )
        self._children.append(self._trainer)
