"""Finding the tables and the sidecar that belong to a signal file, by BIDS's naming rules."""

from pathlib import Path

from decoder.errors import SaysoError

DATA_SUFFIXES = {"ieeg", "ecog", "eeg", "emg", "meg", "raw"}
TABLE_EXTENSIONS = (".tsv", ".csv")  # in order of preference
INHERITED_LEVELS = 4  # the data type's folder, the session's, the subject's and the data set's


def find_table_beside(recording: Path, suffix: str) -> Path | None:
    """The recording's ``*_events``, ``*_channels`` or ``*_electrodes`` table: the nearest, most exact one."""
    for folder in _folders(recording):
        ranked = sorted(
            (-fit, TABLE_EXTENSIONS.index(file.suffix.lower()), file)
            for file in folder.iterdir()
            if file.suffix.lower() in TABLE_EXTENSIONS and (fit := _fit(file, suffix, recording))
        )
        # Several electrode tables are the same contacts in different spaces, so any will do.
        if len(ranked) > 1 and ranked[0][:2] == ranked[1][:2] and suffix != "electrodes":
            raise SaysoError(
                f"Both {ranked[0][2].name} and {ranked[1][2].name} fit {recording.name}; keep only one."
            )
        if ranked:
            return ranked[0][2]
    return None


def _folders(recording: Path) -> list[Path]:
    """The recording's folder and, inside a BIDS data set, those above it."""
    parents = recording.absolute().parents[:INHERITED_LEVELS]
    for level, folder in enumerate(parents, start=1):
        if (folder / "dataset_description.json").is_file():
            return list(parents[:level])
    return [parents[0]]


def _fit(table: Path, suffix: str, recording: Path) -> int:
    """How many parts of the recording's name the table shares; 0 when it is not the recording's."""
    *parts, last = table.stem.lower().split("_")
    if last != suffix:
        return 0
    own = recording.stem.lower().split("_")
    if parts == own or (own[-1] in DATA_SUFFIXES and parts == own[:-1]):
        return len(parts) + 1
    entities = {part for part in parts if not part.startswith("space-")}
    return len(entities) if all("-" in part and part in own for part in entities) else 0
