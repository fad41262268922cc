"""What the operator last chose for a participant, so that the next session starts the same way."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from app.formats.phrases import read_phrases
from app.paths import data_folder
from app.session.speech import VoiceSettings
from decoder.errors import SaysoError
from decoder.settings import DecodeSettings
from resources import CARE_PHRASES

FORMAT = 1


@dataclass(frozen=True)
class Preferences:
    phrases: tuple[str, ...] = field(default_factory=lambda: tuple(read_phrases(CARE_PHRASES)))
    settings: DecodeSettings = field(default_factory=DecodeSettings)
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    electrodes: Path | None = None


def load_preferences(participant: str) -> Preferences:
    path = _path(participant)
    if not path.exists():
        return Preferences()
    try:
        kept = json.loads(path.read_text(encoding="utf-8"))
        if kept["format"] != FORMAT:
            raise SaysoError(f"{path} is in format {kept['format']}, but this Sayso reads format {FORMAT}.")
        folder, electrodes = kept["voice"]["voice_folder"], kept["electrodes"]
        return Preferences(
            tuple(kept["phrases"]),
            DecodeSettings(**kept["settings"]),
            VoiceSettings(**kept["voice"] | {"voice_folder": folder and Path(folder)}),
            electrodes and Path(electrodes),
        )
    except (ValueError, KeyError, TypeError) as error:
        raise SaysoError(f"{path} is damaged; delete it to go back to the standard settings.") from error


def save_preferences(participant: str, preferences: Preferences) -> None:
    path = _path(participant)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.touch(mode=0o600)
    draft.write_text(json.dumps({"format": FORMAT, **asdict(preferences)}, default=str), encoding="utf-8")
    draft.replace(path)


def _path(participant: str) -> Path:
    return data_folder() / "preferences" / f"{participant.casefold()}.json"
