"""What a block acts through, in the engine."""

from collections.abc import Callable
from dataclasses import dataclass

from app.session.caution import Caution
from app.session.changes import Change
from app.session.decoding import Decoding
from app.session.messages import Update
from app.session.ring import Ring
from app.session.speech import Speech
from app.session.vouching import Vouching
from app.sources.source import Request
from app.store.journal import Journal


@dataclass(frozen=True)
class Stage:
    ring: Ring
    decoding: Decoding
    apply: Callable[[Change], None]
    journal: Journal
    speech: Speech | None
    tell: Callable[[Update], None]
    ask: Callable[[Request], None]
    caution: Caution
    vouching: Vouching
