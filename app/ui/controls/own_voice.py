"""Whose voice speaks: the standard one, one matched to a clip, or the participant's own Piper voice."""

from concurrent.futures import Future
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from app.formats.clips import SUFFIXES
from app.own_voice import match_clip
from app.ui.background import in_process, when_done
from app.ui.files import FOLDER, ask_for_path
from app.ui.widgets import choice, column, field, note
from app.voices import find_voice
from decoder.voice.matching import VoiceMatch

STANDARD, MATCHED, OWN = SOURCES = ("Standard", "Matched to a clip…", "Their own Piper voice…")
CLIPS = f"Sound clips ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"


class OwnVoice(QFrame):
    changed = Signal()

    def __init__(self, folder: Path | None, match: VoiceMatch | None) -> None:
        super().__init__()
        self.folder, self.match = folder, match
        self.source, self.about = choice("Voice"), note()
        self.source.addItems(SOURCES)
        self.source.textActivated.connect(self._chosen)
        self.setLayout(column(field("Voice", self.source), self.about, gap=4))
        self._show()

    def match_to(self, clip: Path) -> None:
        self.source.setEnabled(False)
        self.about.say("Matching the clip. This takes a few seconds…")
        when_done(in_process(match_clip, clip), self, self._matched)

    def use_folder(self, folder: Path) -> None:
        find_voice(folder)  # refuses a folder that holds none
        self._use(None, folder)

    def _chosen(self, source: str) -> None:
        self._show()  # nothing changes until a file has been read
        if source == MATCHED:
            ask_for_path(self, "A clip of their voice, 3 s or longer", CLIPS, self.match_to)
        elif source == OWN:
            ask_for_path(self, "Piper voice folder", FOLDER, self.use_folder)
        else:
            self._use(None, None)

    def _matched(self, matching: Future[tuple[VoiceMatch, Path | None]]) -> None:
        self.source.setEnabled(True)
        self._show()
        self._use(*matching.result())

    def _use(self, match: VoiceMatch | None, folder: Path | None) -> None:
        self.match, self.folder = match, folder
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        if self.match:
            source, about = (
                MATCHED,
                f"Matched in pitch ({self.match.pitch_hz:.0f} Hz) and timbre. Press Preview.",
            )
        elif self.folder:
            source, about = OWN, f"From the folder {self.folder.name}."
        else:
            source, about = STANDARD, "A clip of 3 s is enough to match theirs."
        self.source.setCurrentText(source)
        self.about.say(about)
