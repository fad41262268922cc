"""The last things that were said."""

from datetime import datetime

from PySide6.QtWidgets import QFrame, QTreeWidgetItem

from app.session import messages
from app.session.blocks import Outcome, judge
from app.ui.widgets import Text, column, plain_tooltip, table
from app.ui.wording import as_sentence, decoded_text, fell_short

RECENT = 100
SCORES = {Outcome.RIGHT: "✓ right", Outcome.WRONG: "✗ wrong"}


class RecentUtterances(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._held: int | None = None
        self.rows = table("Recent utterances", ["Time", "Decoded", "Score"], widest=1)
        self.rows.setHeaderHidden(True)
        self.setLayout(column(Text("Recent", "heading"), self.rows, margin=14))

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.Said(utterance, offer=int(offer)) if not utterance.decoded:
                self._held = offer
            case messages.Said(utterance, prompt):
                short = utterance.decoded and fell_short(utterance)
                score = "cut short" if short else SCORES.get(judge(prompt, utterance.decoded), "")
                self._add(decoded_text(utterance) or "(withheld)", score, prompt)
            case messages.Answered(confirmed=text) if text:
                self._add(as_sentence(text), "confirmed")
            case messages.Answered(offer) if offer == self._held:
                self._add("(not confirmed)")

    def _add(self, text: str, remark: str = "", prompt: str | None = None) -> None:
        item = QTreeWidgetItem([f"{datetime.now():%H:%M:%S}", text, remark])
        item.setForeground(0, self.palette().placeholderText())
        item.setToolTip(1, plain_tooltip(text))
        item.setToolTip(2, plain_tooltip(f"Cue: {prompt}" if prompt else ""))
        self.rows.insertTopLevelItem(0, item)
        self.rows.takeTopLevelItem(RECENT)
