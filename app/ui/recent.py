"""The last things that were said, and the place to confirm or correct them."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QTreeWidgetItem

from app.session import messages
from app.session.blocks import Outcome, judge
from app.ui.correction import CorrectionDialog
from app.ui.widgets import STRETCH, Text, button, column, plain_tooltip, row, table
from app.ui.wording import as_sentence, decoded_text, fell_short
from decoder.scoring.reversals import is_reversal

RECENT = 100
SCORES = {Outcome.RIGHT: "✓ right", Outcome.WRONG: "✗ wrong"}
LOG_ROW = Qt.ItemDataRole.UserRole  # held by the sentences that can be vouched for


class RecentUtterances(QFrame):
    vouched = Signal(int, str, bool)  # the row in the log, what was meant, and whether to speak it

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._held: int | None = None
        self.rows = table("Recent utterances", ["Time", "Decoded", "Score"], widest=1)
        self.rows.setHeaderHidden(True)
        self.confirm = button("Was right", lambda: self.vouched.emit(*self._selected(), False))
        self.correct = button("Correct…", self._correct)
        for each in (self.confirm, self.correct):
            each.setToolTip("Select a sentence of conversation first.")
            each.setStyleSheet("padding: 2px 10px")
        self.rows.itemSelectionChanged.connect(self._enable)
        heading = row(Text("Recent", "heading"), STRETCH, self.confirm, self.correct, gap=6)
        self.setLayout(column(heading, self.rows, margin=14))
        self._enable()

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.Said(utterance, offer=int(offer)) if not utterance.decoded:
                self._held = offer
            case messages.Said(utterance, prompt):
                short = utterance.decoded and fell_short(utterance)
                score = "cut short" if short else SCORES.get(judge(prompt, utterance.decoded), "")
                if prompt and is_reversal(prompt, utterance.decoded):
                    score = "✗ reversed"
                whole = utterance.cue is None and utterance.decoded and not short
                self._add(
                    decoded_text(utterance) or "(withheld)", score, prompt, update.row if whole else None
                )
            case messages.Answered(offer, text, corrected) if text:
                self._add(as_sentence(text), "corrected" if corrected else "confirmed", logged=offer)
            case messages.Answered(offer) if offer == self._held:
                self._add("(not confirmed)")
            case messages.Vouched(logged, text, corrected):
                for item in self.rows.findItems("", Qt.MatchFlag.MatchContains):
                    if item.data(0, LOG_ROW) == logged:
                        item.setText(1, as_sentence(text))
                        item.setToolTip(1, plain_tooltip(text))
                        item.setText(2, "corrected" if corrected else "confirmed")

    def _add(self, text: str, remark: str = "", prompt: str | None = None, logged: int | None = None) -> None:
        item = QTreeWidgetItem([f"{datetime.now():%H:%M:%S}", text, remark])
        item.setData(0, LOG_ROW, logged)
        item.setForeground(0, self.palette().placeholderText())
        item.setToolTip(1, plain_tooltip(text))
        item.setToolTip(2, plain_tooltip(f"Cue: {prompt}" if prompt else ""))
        self.rows.insertTopLevelItem(0, item)
        self.rows.takeTopLevelItem(RECENT)

    def _enable(self) -> None:
        for each in (self.confirm, self.correct):
            each.setEnabled(any(item.data(0, LOG_ROW) for item in self.rows.selectedItems()))

    def _selected(self) -> tuple[int, str]:
        (item,) = self.rows.selectedItems()
        return item.data(0, LOG_ROW), item.text(1)

    def _correct(self) -> None:
        logged, text = self._selected()

        def save(meant: str, speak: bool = False) -> None:
            self.vouched.emit(logged, meant, speak)

        CorrectionDialog(self, text, {"Save and speak": partial(save, speak=True), "Save": save})
