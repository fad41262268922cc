"""Finding a voice: in a folder that the user chose, or downloaded once from the Hugging Face Hub."""

import logging
import os
from pathlib import Path

from decoder.errors import SaysoError

REPOSITORY = "rhasspy/piper-voices"
MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
FILES = (f"{MODEL}.json", MODEL)
ANSWER_WITHIN_S = 60


def find_voice(folder: Path | None = None) -> Path | None:
    """The model in `folder`, else in ``SAYSO_VOICE``, else the downloaded one, if any. Uses no network."""
    if chosen := folder or os.environ.get("SAYSO_VOICE"):
        return _voice_in(Path(chosen).expanduser())
    return downloaded_voice()


def downloaded_voice() -> Path | None:
    """The standard voice in the user's Hub cache, which every data folder shares."""
    from huggingface_hub import try_to_load_from_cache

    config, model = (try_to_load_from_cache(REPOSITORY, name) for name in FILES)
    return Path(model) if isinstance(config, str) and isinstance(model, str) else None


def download_voice(*, again: bool = False) -> Path:
    """Download the standard voice (64 MB) and return its model."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # a line for each retry
    try:
        # With no network this fails at once, where a download would keep trying for half a minute.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, MODEL), token=False, timeout=ANSWER_WITHIN_S)
        _, model = (hf_hub_download(REPOSITORY, name, force_download=again, token=False) for name in FILES)
    except Exception as error:  # the Hub's client passes on its HTTP library's errors
        cause = getattr(error, "strerror", None) or "no answer from huggingface.co, or a refusal"
        raise SaysoError(
            f"The voice could not be downloaded ({cause}); "
            "run 'sayso fetch' with a network, or choose a folder that holds a Piper voice."
        ) from error
    return Path(model)


def _voice_in(folder: Path) -> Path:
    models = [folder] if folder.is_file() else sorted(folder.glob("*.onnx"))
    for model in models:
        if Path(f"{model}.json").is_file():
            return model
    raise SaysoError(f"Expected a Piper voice (NAME.onnx with NAME.onnx.json) in {folder}, but found none.")
