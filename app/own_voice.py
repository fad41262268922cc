"""The participant's own voice: a clip of them speaking, matched with the nearest base voice."""

from pathlib import Path

from app import voices
from app.formats.clips import read_clip
from decoder.voice.matching import VoiceMatch, match_voice
from decoder.voice.profile import profile_of

LOW_BELOW_HZ = 140  # about midway between the two base voices
LOW_FOLDER = "low"  # where `sayso fetch --to` puts the low one, inside the standard one's folder


def match_clip(path: Path, voice_folder: Path | None = None) -> tuple[VoiceMatch, Path | None]:
    """The match, and the folder of the voice that it applies to (None for the standard one).

    A voice that the user chose is kept. Otherwise the nearer base voice is taken, and downloaded if need be.
    """
    from decoder.voice.piper import Voice

    clip, rate_hz = read_clip(path)
    if profile_of(clip, rate_hz).pitch_hz < LOW_BELOW_HZ:
        voice_folder = _low_voice(voice_folder)
    return match_voice(clip, rate_hz, Voice(voices.need_voice(voice_folder))), voice_folder


def _low_voice(chosen: Path | None) -> Path | None:
    model = voices.find_voice(chosen)
    if model is None or (chosen is None and model == voices.downloaded_voice()):
        return (voices.downloaded_voice(voices.LOW) or voices.download_voice(voices.LOW)).parent
    carried = model.with_name(LOW_FOLDER)
    return carried if carried.is_dir() else chosen
