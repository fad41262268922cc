"""A thread that loads the voice and turns text into sound, ahead of need where it can."""

from __future__ import annotations

import logging
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from app.voices import download_voice, find_voice
from decoder.arrays import Floats
from decoder.errors import SaysoError

if TYPE_CHECKING:
    from decoder.voice.piper import Voice

CACHED_PHRASES = 64
STALE_S = 10.0  # words that have waited this long, for the voice to load, are no longer what is meant
RETRY_S = 60.0
LOADING = "The voice is loading."
DOWNLOADING = "The voice is being downloaded (64 MB, once)."

Line = tuple[str, float]  # text and speaking rate
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Request:
    line: Line
    deliver: Callable[[Floats, float], None]
    made_at: float = field(default_factory=time.monotonic)


class Synthesiser:
    """Only `join` waits. `reason` is empty once the voice is ready; `changed` is called on any news."""

    def __init__(self, folder: Path | None, changed: Callable[[], None]) -> None:
        self.reason = LOADING
        self._folder, self._changed = folder, changed
        self._voice: Voice | None = None
        self._cache: OrderedDict[Line, Floats] = OrderedDict()
        self._requests: deque[_Request] = deque()
        self._likely: Line | None = None
        self._under_way: Line | None = None
        self._closed = False
        self._work = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="voice", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._requests)

    def request(self, line: Line, deliver: Callable[[Floats, float], None]) -> None:
        """Call ``deliver(samples, rate_hz)`` when the line is ready, in the order of asking."""
        with self._work:
            if self.reason not in ("", LOADING, DOWNLOADING):
                return
            if not self._requests and self._under_way != line:
                self._abandon()
            self._requests.append(_Request(line, deliver))
            self._likely = None
            self._deliver_ready()
            self._work.notify()

    def prepare(self, line: Line) -> None:
        """Synthesise a line that may be asked for soon, in place of any guess not yet begun."""
        with self._work:
            self._likely = line
            self._work.notify()

    def cancel(self) -> None:
        """Nothing that was asked for is delivered after this returns."""
        with self._work:
            self._requests.clear()
            self._likely = None
            self._abandon()

    def close(self) -> None:
        with self._work:
            self._closed = True
            self.cancel()
            self._work.notify()

    def join(self) -> None:
        """Wait for the thread, as native code must not outlive the interpreter. A download may."""
        while self._thread.is_alive() and self.reason != DOWNLOADING:
            self._thread.join(timeout=0.1)

    def _abandon(self) -> None:
        if self._voice and self._under_way:
            self._voice.abandon()

    def _run(self) -> None:
        while not self._closed:
            try:
                self._serve(self._load())
            except Exception as error:  # whatever befalls the voice, text must go on
                log.warning("The voice failed: %s", type(error).__name__)  # its message may quote speech
                known = isinstance(error, SaysoError | OSError)
                self._set_reason(str(error) if known else f"The voice failed ({type(error).__name__}).")
                with self._work:
                    self.cancel()
                    self._work.wait_for(lambda: self._closed, timeout=RETRY_S)

    def _load(self) -> Voice:
        model = find_voice(self._folder)
        if model is None:
            if self.reason != LOADING:  # the network is tried once; after that only 'sayso fetch' helps
                raise SaysoError(self.reason)
            self._set_reason(DOWNLOADING)
            model = download_voice()
            self._set_reason(LOADING)
        from decoder.voice.piper import Voice

        self._voice = Voice(model)
        self._voice.synthesise("Ready")  # the first run is slow
        self._set_reason("")
        return self._voice

    def _serve(self, voice: Voice) -> None:
        while line := self._next_line():
            samples = voice.synthesise(*line)
            with self._work:
                self._under_way = None
                if samples is not None:
                    self._cache[line] = samples
                self._deliver_ready()
                while len(self._cache) > CACHED_PHRASES:
                    self._cache.popitem(last=False)

    def _next_line(self) -> Line | None:
        """Wait for work; None when closed."""
        with self._work:
            self._work.wait_for(
                lambda: self._closed or self._requests or (self._likely and self._likely not in self._cache)
            )
            if not self._closed:
                self._under_way = self._requests[0].line if self._requests else self._likely
            return self._under_way

    def _deliver_ready(self) -> None:
        while self._voice and self._requests and self._requests[0].line in self._cache:
            request = self._requests[0]
            self._cache.move_to_end(request.line)
            if time.monotonic() - request.made_at < STALE_S:
                request.deliver(self._cache[request.line], self._voice.rate_hz)
            self._requests.popleft()  # only now, so that `busy` lasts until the speaker has it
        self._changed()

    def _set_reason(self, reason: str) -> None:
        self.reason = reason
        self._changed()
