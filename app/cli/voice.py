"""Match the voice to a clip of the participant, in pitch and timbre."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from decoder.errors import SaysoError

PREVIEW_TEXT = "Hello. This is how I will sound. It is good to talk with you again."
MAX_CHARACTERS = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("clip", type=Path, help="3 s to 5 min of one person speaking: WAV, FLAC, MP3 or OGG")
    parser.add_argument("--preview", type=Path, metavar="OUT.wav", help="write a sample of the matched voice")
    parser.add_argument("--text", default=PREVIEW_TEXT, help="what the preview says")
    parser.add_argument("--voice-folder", type=Path, metavar="FOLDER", help="start from this Piper voice")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    import soundfile

    from app.own_voice import match_clip
    from app.voices import need_voice
    from decoder.voice.matching import Matcher
    from decoder.voice.piper import Voice

    _check(args)
    match, folder = match_clip(args.clip, args.voice_folder)
    model = need_voice(folder)
    if args.preview:
        voice = Voice(model)
        said = voice.synthesise(args.text)
        assert said is not None  # nothing abandons it
        with args.preview.open("wb") as file:
            soundfile.write(file, Matcher(match, voice.rate_hz).apply(said), voice.rate_hz, format="WAV")
    if args.json:
        print(json.dumps({"base_voice": model.stem} | asdict(match), indent=2))
    else:
        print(
            f"Matched {model.stem} to the clip: pitch from {match.base_pitch_hz:.0f} "
            f"to {match.pitch_hz:.0f} Hz, formants {match.formant_ratio - 1:+.0%}."
        )


def _check(args: argparse.Namespace) -> None:
    if len(args.text) > MAX_CHARACTERS or not any(map(str.isalnum, args.text)):
        raise SaysoError(f"The preview's text needs some words, in at most {MAX_CHARACTERS} characters.")
    if not args.preview:
        return
    if args.preview.suffix.lower() != ".wav":
        raise SaysoError(f"The preview is a WAV file; end its name with .wav, not as in {args.preview.name}.")
    if args.preview.exists() and args.clip.exists() and args.preview.samefile(args.clip):
        raise SaysoError("The preview would replace the clip; give it another name.")
