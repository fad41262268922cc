"""The participant's own voice: a clip of them speaking, matched with the nearest base voice."""

from pathlib import Path

from app import voices
from app.formats.clips import read_clip
from decoder.voice.matching import VoiceMatch, match_voice
from decoder.voice.profile import profile_of

LOW_BELOW_HZ = 155  # midway, as a ratio, between the two base voices


def match_clip(path: Path, voice_folder: Path | None = None) -> tuple[VoiceMatch, Path | None]:
    """The match, and the folder of the voice that it applies to (None for the standard one).

    A voice that the user chose is kept. Otherwise the nearer base voice is taken, and downloaded if need be.
    """
    from decoder.voice.piper import Voice

    clip, rate_hz = read_clip(path)
    is_low = profile_of(clip, rate_hz).pitch_hz < LOW_BELOW_HZ
    is_chosen = voice_folder is not None or voices.find_voice() != voices.downloaded_voice()
    if is_low and not is_chosen:
        voice_folder = (voices.downloaded_voice(voices.LOW) or voices.download_voice(voices.LOW)).parent
    return match_voice(clip, rate_hz, Voice(voices.need_voice(voice_folder))), voice_folder
