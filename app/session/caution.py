"""Whether the decoder's confidence can be trusted, or everything has to be confirmed before it is spoken."""

from collections.abc import Callable

from app.session.commands import Checked
from app.session.messages import Cautioned
from decoder.events import TrustChanged

DRIFTED = "The daily check found that the signal has drifted."


class Caution:
    """`reason` is empty while there is none. The decoder can give one, and so can the daily check."""

    def __init__(self, tell: Callable[[Cautioned], None]) -> None:
        self.reason = self._decoders = ""
        self._tell = tell
        self._calibration: int | None = None
        self._good: dict[int | None, bool] = {}

    def hear(self, trust: TrustChanged, calibration: int | None) -> None:
        self._decoders, self._calibration = "" if trust.trusted else trust.reason, calibration
        self._update()

    def checked(self, check: Checked) -> None:
        self._good[check.calibration] = check.good
        self._update()

    def _update(self) -> None:
        reason = self._decoders or ("" if self._good.get(self._calibration, True) else DRIFTED)
        if reason != self.reason:
            self.reason = reason
            self._tell(Cautioned(reason))
