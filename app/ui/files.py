"""Asking for files. The dialogs do not block, so a running session is still drawn and polled behind them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QLineEdit, QWidget

from app.ui.widgets import button, row

RECORDINGS = "Recordings (*.edf *.bdf *.vhdr *.fif *.set *.cnt *.ns? *.xdf *.nwb);;All files (*)"
TABLES = "Lists and tables (*.txt *.tsv *.csv);;All files (*)"
FOLDER = ""


def ask_for_paths(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object], *, several: bool = False
) -> None:
    mode = QFileDialog.FileMode
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setFileMode(
        mode.Directory if kinds == FOLDER else mode.ExistingFiles if several else mode.ExistingFile
    )
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def ask_for_path(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    ask_for_paths(parent, title, kinds, lambda paths: then(paths[0]))


class PathField(QFrame):
    """A path to type, paste or browse for. `blank` says what leaving it empty means."""

    changed = Signal()

    def __init__(self, name: str, kinds: str, blank: str) -> None:
        super().__init__()
        self.edit = QLineEdit(placeholderText=blank)
        self.edit.setAccessibleName(name)
        self.edit.editingFinished.connect(self.changed)
        browse = button("Browse…", lambda: ask_for_path(self, name, kinds, self._chosen))
        browse.setAccessibleName(f"Browse: {name}")
        self.setLayout(row(self.edit, browse, gap=6))

    @property
    def path(self) -> Path | None:
        text = self.edit.text().strip().strip('"')
        return Path(text).expanduser().absolute() if text else None

    @path.setter
    def path(self, path: Path | None) -> None:
        self.edit.setText(str(path or ""))

    def _chosen(self, path: Path) -> None:
        self.path = path
        self.changed.emit()
