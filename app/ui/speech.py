"""What the participant is asked to say, what they are saying, and what they said."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QTreeWidgetItem

from app.ui.widgets import STRETCH, Line, Meter, Text, column, frame, plain_tooltip, row, table
from decoder.events import Candidate, Guess, Utterance
from decoder.language.text import words

CANDIDATES, RECENT = 3, 100


class SpeechView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.phase, self.cue = Text(look="badge"), Line(look="cue")
        self.text, self.verdict = Text(look="speech", wrap=True), Line(look="note")
        self.text.setFixedHeight(72)
        self.text.setAlignment(Qt.AlignmentFlag.AlignVCenter)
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
        ranking = frame(column(Text("Candidates", "note"), grid, gap=2, margin=10), "well")
        self.setLayout(
            column(
                row(self.phase, self.cue, STRETCH, gap=10),
                self.text,
                self.verdict,
                4,
                ranking,
                gap=2,
                margin=14,
            )
        )
        self.show_hint("")

    def show_cue(self, phase: str, text: str, tone: str = "") -> None:
        self.phase.say(phase, tone)
        self.cue.say(text)

    def show_hint(self, hint: str, detail: str = "") -> None:
        """Stand in for the text while there is none."""
        self.text.say(hint, "muted")
        self.verdict.say(detail)
        self._rank(())

    def show_guess(self, guess: Guess) -> None:
        self.text.say(f"{guess.text.rstrip('.')} …", "muted")
        self.verdict.say("Not settled yet: this may change.")
        self._rank(guess.candidates)

    def show_utterance(self, utterance: Utterance) -> None:
        if utterance.decoded:
            self.text.say(utterance.decoded)
            self.verdict.say(f"✓ Decoded with {utterance.confidence:.0%} confidence", "good")
        else:
            self.text.say("Withheld", "muted")
            self.verdict.say("Sayso was not sure enough, so it said nothing.", "warning")
        self._rank(utterance.candidates)

    def _rank(self, candidates: Sequence[Candidate]) -> None:
        for rank, (phrase, meter, percent) in enumerate(self.candidates):
            known = rank < len(candidates)
            phrase.say(candidates[rank].text if known else "")
            meter.fill(candidates[rank].probability if known else 0)
            percent.say(f"{candidates[rank].probability:.0%}" if known else "")


class RecentUtterances(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.rows = table("Recent utterances", ["Time", "Decoded", "Cue"], widest=1)
        self.rows.setHeaderHidden(True)
        self.setLayout(column(Text("Recent", "heading"), self.rows, margin=14))

    def add(self, utterance: Utterance, prompt: str | None) -> None:
        """`prompt` is what the participant was asked to say, in a cued trial."""
        score = ""
        if prompt and utterance.decoded:
            score = "✓ as cued" if words(prompt) == words(utterance.decoded) else "✗ not as cued"
        item = QTreeWidgetItem([f"{datetime.now():%H:%M:%S}", utterance.decoded or "(withheld)", score])
        item.setToolTip(1, plain_tooltip(utterance.decoded))
        item.setToolTip(2, plain_tooltip(f"Cue: {prompt}" if prompt else ""))
        self.rows.insertTopLevelItem(0, item)
        self.rows.takeTopLevelItem(RECENT)
