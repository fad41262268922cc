"""The demo: the simulated participant, calibrated on first use, in free conversation."""

from __future__ import annotations

from app.formats.phrases import read_phrases
from app.session.blocks import Block, BlockKind
from app.session.messages import Setup
from app.session.session import Session
from app.session.speech import VoiceSettings
from app.sources.descriptions import Simulated
from app.store.summaries import DEMO_PARTICIPANT
from resources import CARE_PHRASES


def start_demo(source: Simulated = Simulated(), voice: VoiceSettings | None = VoiceSettings()) -> Session:  # noqa: B008
    """A session whose conversation starts by itself as soon as it has a calibration."""
    from app.store.queries import calibrations

    earlier = [kept for kept in calibrations(DEMO_PARTICIPANT) if kept.channels == source.channels]
    session = Session(Setup(DEMO_PARTICIPANT, source, tuple(read_phrases(CARE_PHRASES)), voice=voice))
    if earlier and earlier[0].folder.is_dir():
        session.load_model(earlier[0].folder)
    else:
        session.calibrate_simulated()
    session.start_block(Block(BlockKind.CONVERSATION, speak=True))
    return session
