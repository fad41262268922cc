"""What the participant is asked to say, what they are saying, and what they said."""

import re
from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QGridLayout, QTreeWidgetItem

from app.session import messages
from app.session.blocks import BlockKind, Outcome, judge
from app.signals import TrialType
from app.ui.widgets import STRETCH, Line, Meter, Text, column, frame, plain_tooltip, row, table
from app.ui.wording import chance
from decoder.events import Candidate, Guess

CANDIDATES, RECENT = 3, 100
HEADLINE_SIZES_PX = (28, 22, 18, 13)
SCORES = {Outcome.RIGHT: "✓ right", Outcome.WRONG: "✗ wrong"}


def unsettled(text: str) -> str:
    """The words so far, capitalised as they will be once settled."""
    return re.sub(r"^\w|\bi\b", lambda letter: letter[0].upper(), text.rstrip(".")) + " …"


class Headline(Text):
    """Large text that shrinks to fit, so that a long phrase neither moves the layout nor is cut off."""

    def __init__(self) -> None:
        super().__init__(look="speech", wrap=True)
        self.setFixedHeight(70)

    def say(self, text: str, tone: str = "") -> None:
        super().say(text, tone)
        font = self.font()
        for size_px in HEADLINE_SIZES_PX:
            font.setPixelSize(size_px)
            needed = QFontMetrics(font).boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, text)
            if needed.height() <= self.height():
                break
        if size_px != self.font().pixelSize():
            self.setStyleSheet(f"font-size: {size_px}px")


class SpeechView(QFrame):
    """The cue, the streaming text and the candidates. Unsettled text is grey, slanted and ends in dots."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._said = False
        self._block: BlockKind | None = None
        self.phase, self.cue = Text(look="badge"), Line(look="cue")
        self.text, self.verdict = Headline(), Line(look="note")
        self.candidates = [
            (Line(), Meter(f"Candidate {rank + 1}"), Text(look="note")) for rank in range(CANDIDATES)
        ]
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(0, 1)
        for rank, (phrase, meter, percent) in enumerate(self.candidates):
            meter.setFixedWidth(110)
            percent.setFixedWidth(38)
            percent.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for place, widget in enumerate((phrase, meter, percent)):
                grid.addWidget(widget, rank, place)
        ranking = frame(column(Text("Candidates", "note"), grid, gap=2, margin=9), "well")
        heading = row(self.phase, self.cue, STRETCH, gap=10)
        self.setLayout(column(heading, self.text, self.verdict, 5, ranking, gap=2, margin=14))
        self._show_cue("Not listening")
        self._show_hint("")

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.BlockStarted(block):
                self._block, free = block.kind, block.kind is BlockKind.CONVERSATION
                self._show_cue(*("Listening", "", "accent") if free else ("Waiting for a cue",))
                self._show_hint("Waiting for speech" if free else "")
            case messages.Prompted(trial) if trial.type is TrialType.REST:
                self._show_cue("Rest", "Stay still and quiet.")
            case messages.Prompted(trial, go=go) if self._block is BlockKind.CALIBRATION:
                self._show_cue(*("Speak now", "", "accent") if go else ("Get ready",))
                self.text.say(f"“{trial.text}”", "accent" if go else "")
                self.verdict.say("This is the cue. Nothing is decoded in a calibration block.")
            case messages.Prompted(trial, go=False):
                self._show_cue("Get ready", trial.text or "")
            case messages.Prompted(trial, go=True):
                self._show_cue("Speak now", trial.text or "", "accent")
                self._show_hint("")
            case messages.TrialEnded(trial) if self.cue.text() == trial.text:
                self._show_cue("Cue was", trial.text or "")
            case messages.BlockEnded():
                self._show_cue("Not listening")
            case Guess(text=text, candidates=candidates) if text:
                self._said = False
                self.text.say(unsettled(text), "muted")
                self.verdict.say("Not settled yet: this may change.")
                self._rank(candidates)
            case messages.Said():
                self._show_said(update)

    def show_status(self, status: messages.Status) -> None:
        """Between blocks, say what comes next, unless the last phrase is still there to be read."""
        if status.block or (self._said and not status.calibrating):
            return
        if status.state is not messages.State.RUNNING or not status.steps:
            self._show_hint(
                "Ending the session" if status.state is messages.State.STOPPING else "Getting ready"
            )
        elif status.calibrating:
            self._show_hint(
                "Calibrating", "This takes a few seconds. The Calibration tab shows its progress."
            )
        elif status.calibration:
            self._show_hint("Ready", "Start a test or a conversation in the Blocks tab.")
        else:
            self._show_hint("Not calibrated yet", "Start a calibration block, or use the Calibration tab.")

    def _show_cue(self, phase: str, text: str = "", tone: str = "") -> None:
        self.phase.say(phase, tone)
        self.cue.say(text)

    def _show_hint(self, hint: str, detail: str = "") -> None:
        self._said = False
        self.text.say(hint, "muted")
        self.verdict.say(detail)
        self._rank(())

    def _show_said(self, said: messages.Said) -> None:
        utterance, self._said = said.utterance, True
        if not utterance.decoded:
            self.text.say("Withheld", "muted")
            self.verdict.say("Sayso was not sure enough, so it said nothing.", "warning")
        elif said.stale:
            self.text.say(utterance.decoded)
            self.verdict.say("▲ Not spoken: the signal was too old.", "warning")
        else:
            self.text.say(utterance.decoded)
            earlier = ", for the previous cue" if said.prompt and said.prompt != self.cue.text() else ""
            self.verdict.say(f"Decoded with {chance(utterance.confidence)} confidence{earlier}", "accent")
        self._rank(utterance.candidates)

    def _rank(self, candidates: Sequence[Candidate]) -> None:
        for rank, (phrase, meter, percent) in enumerate(self.candidates):
            known = rank < len(candidates)
            phrase.say(candidates[rank].text if known else "")
            meter.setVisible(known)
            meter.fill(candidates[rank].probability if known else 0)
            percent.say(chance(candidates[rank].probability) if known else "")


class RecentUtterances(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.rows = table("Recent utterances", ["Time", "Decoded", "Score"], widest=1)
        self.rows.setHeaderHidden(True)
        self.setLayout(column(Text("Recent", "heading"), self.rows, margin=14))

    def handle(self, update: messages.Update) -> None:
        if isinstance(update, messages.Said):
            decoded, prompt = update.utterance.decoded, update.prompt
            score = SCORES.get(judge(prompt, decoded), "")
            item = QTreeWidgetItem([f"{datetime.now():%H:%M:%S}", decoded or "(withheld)", score])
            item.setForeground(0, self.palette().placeholderText())
            item.setToolTip(1, plain_tooltip(decoded))
            item.setToolTip(2, plain_tooltip(f"Cue: {prompt}" if prompt else ""))
            self.rows.insertTopLevelItem(0, item)
            self.rows.takeTopLevelItem(RECENT)
