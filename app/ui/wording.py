"""How the windows put numbers and results into words."""

from app.session.blocks import BlockKind, Tally
from app.store.summaries import Calibration

BLOCK_NAMES = {
    BlockKind.REST: "Rest",
    BlockKind.CALIBRATION: "Calibration",
    BlockKind.TEST: "Test",
    BlockKind.CONVERSATION: "Conversation",
    BlockKind.FOLLOW: "Source’s cues",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def chance(probability: float) -> str:
    """Rounding must not claim certainty."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def made(calibration: Calibration) -> str:
    return f"{calibration.created.astimezone():%d %b %Y, %H:%M}"


def accuracy(calibration: Calibration) -> str:
    share = calibration.held_out_accuracy
    return "n/a" if share is None else f"{share:.0%}"


def outcome(kind: BlockKind, tally: Tally) -> str:
    if kind is BlockKind.REST:
        return "recorded"
    unscored = "decoded" if kind is BlockKind.CONVERSATION else "recorded"
    counts = {
        "right": tally.right,
        "wrong": tally.wrong,
        unscored: tally.unscored,
        "withheld": tally.withheld,
    }
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count) or f"none {unscored}"
