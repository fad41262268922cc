"""What the operator last chose for a participant, so that the next session starts the same way."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from app.paths import data_folder
from app.records import from_plain, to_plain
from app.scripts import care_phrases
from app.session.sound import VoiceSettings
from decoder.errors import SaysoError
from decoder.repertoire import Repertoire
from decoder.settings import DecodeSettings

FORMAT = 1


@dataclass(frozen=True)
class Preferences:
    """`phrases` is the participant's list, which is kept while the `repertoire` is an open vocabulary."""

    repertoire: Repertoire = field(default_factory=lambda: Repertoire(care_phrases()))
    phrases: tuple[str, ...] = field(default_factory=care_phrases)
    settings: DecodeSettings = field(default_factory=DecodeSettings)
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    electrodes: Path | None = None
    streaming: bool = False


def load_preferences(participant: str) -> Preferences:
    path = _path(participant)
    if not path.exists():
        return Preferences()
    try:
        kept = json.loads(path.read_text(encoding="utf-8"))
        if kept["format"] != FORMAT:
            raise SaysoError(f"{path} is in format {kept['format']}, but this Sayso reads format {FORMAT}.")
        return from_plain(Preferences, kept)
    except (ValueError, KeyError, TypeError) as error:
        raise SaysoError(f"{path} is damaged; delete it to go back to the standard settings.") from error


def save_preferences(participant: str, preferences: Preferences) -> None:
    path = _path(participant)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.touch(mode=0o600)
    draft.write_text(json.dumps({"format": FORMAT, **to_plain(preferences)}), encoding="utf-8")
    draft.replace(path)


def _path(participant: str) -> Path:
    return data_folder() / "preferences" / f"{participant.casefold()}.json"
