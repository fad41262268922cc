"""Work that must not hold up the window."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

CHECK_MS = 50
Result = TypeVar("Result")


def in_thread(work: Callable[[], Result]) -> Future[Result]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


def when_done(future: Future[Result], owner: QObject, then: Callable[[Future[Result]], object]) -> None:
    """Call `then` on the window's thread, unless `owner` has gone by then."""
    timer = QTimer(owner)

    def check() -> None:
        if future.done():
            timer.stop()
            timer.deleteLater()
            then(future)

    timer.timeout.connect(check)
    timer.start(CHECK_MS)
