"""Finding a voice, in a folder that the user chose or downloaded once, and what is learnt from it."""

from __future__ import annotations

import contextlib
import hashlib
import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from app.paths import APP_NAME
from decoder.errors import SaysoError
from resources import PROMPTS

if TYPE_CHECKING:
    from decoder.voice.piper import Voice
    from decoder.voice.survey import Survey
    from decoder.voice.units import UnitInventory

REPOSITORY = "rhasspy/piper-voices"
STANDARD, LOW = "ljspeech", "john"
ANSWER_WITHIN_S = 60
SURVEY_FORMAT = 2


def find_voice(folder: Path | None = None) -> Path | None:
    """The model in `folder`, else in ``SAYSO_VOICE``, else the downloaded one, if any. Uses no network."""
    if chosen := folder or os.environ.get("SAYSO_VOICE"):
        return _voice_in(Path(chosen).expanduser())
    return downloaded_voice()


def downloaded_voice(name: str = STANDARD) -> Path | None:
    """A voice in the user's Hub cache, which every data folder shares."""
    from huggingface_hub import try_to_load_from_cache

    config, model = (try_to_load_from_cache(REPOSITORY, file) for file in _files(name))
    return Path(model) if isinstance(config, str) and isinstance(model, str) else None


def download_voice(name: str = STANDARD, *, again: bool = False) -> Path:
    """Download a voice (64 MB) and return its model."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # a line for each retry
    try:
        # With no network this fails at once, where a download would keep trying for half a minute.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, _files(name)[1]), token=False, timeout=ANSWER_WITHIN_S)
        _, model = (
            hf_hub_download(REPOSITORY, file, force_download=again, token=False) for file in _files(name)
        )
    except Exception as error:  # the Hub's client passes on its HTTP library's errors
        cause = getattr(error, "strerror", None) or "no answer from huggingface.co, or a refusal"
        raise SaysoError(
            f"The voice could not be downloaded ({cause}); "
            "run 'sayso fetch' with a network, or choose a folder that holds a Piper voice."
        ) from error
    return Path(model)


def need_voice(folder: Path | None = None) -> Path:
    """As `find_voice`, but the standard voice is downloaded if it is not there."""
    return find_voice(folder) or download_voice()


def unit_inventory(speech_model: str | None = None) -> UnitInventory:
    """Units from the standard voice's prior, or from what a HuBERT-type model hears in that voice."""
    from decoder.voice.clustering import learn_inventory
    from decoder.voice.piper import Voice

    return learn_inventory(survey_of(Voice(need_voice()), speech_model))


def survey_of(voice: Voice, speech_model: str | None = None) -> Survey:
    """The voice reads the calibration prompts once; the result is kept in the user's cache folder."""
    from safetensors import SafetensorError
    from safetensors.numpy import load, save

    from decoder.voice.speech_model import load_listener
    from decoder.voice.survey import Survey, survey

    text = PROMPTS.read_text(encoding="utf-8")
    with voice.model.open("rb") as weights:
        key = hashlib.file_digest(weights, "sha256")
    key.update(Path(f"{voice.model}.json").read_bytes() + f"{text}{speech_model}".encode())
    kept = platformdirs.user_cache_path(APP_NAME, appauthor=False) / (
        f"survey-{SURVEY_FORMAT}-{key.hexdigest()[:24]}.safetensors"
    )
    with contextlib.suppress(OSError, SafetensorError):  # absent, or cut short
        return Survey(**load(kept.read_bytes()))
    listen = load_listener(speech_model) if speech_model else None
    found = survey(voice, text.splitlines(), listen)
    with contextlib.suppress(OSError):  # it can always be made again
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(save(vars(found)))
    return found


def _files(name: str) -> tuple[str, str]:
    model = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return f"{model}.json", model


def _voice_in(folder: Path) -> Path:
    models = [folder] if folder.is_file() else sorted(folder.glob("*.onnx"))
    for model in models:
        if Path(f"{model}.json").is_file():
            return model
    raise SaysoError(f"Expected a Piper voice (NAME.onnx with NAME.onnx.json) in {folder}, but found none.")
