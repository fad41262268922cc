"""A model on disk: a folder with its weights as safetensors and all else as JSON. Neither can run code."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from decoder.errors import SaysoError
from decoder.features.bands import BANDS
from decoder.models.confidence import Confidence
from decoder.models.linear import LinearNetwork
from decoder.models.model import Card, Model
from decoder.montage import Montage, Signal

FORMAT = 1
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"


def check_destination(folder: Path) -> None:
    """A model may replace another model, and nothing else."""
    if folder.exists() and not (
        folder.is_dir() and {f.name for f in folder.iterdir()} <= {DESCRIPTION, WEIGHTS}
    ):
        raise SaysoError(f"{folder} exists and is not a model; choose another place for the new one.")


def save_model(model: Model, folder: Path) -> None:
    check_destination(folder)
    fields = vars(model.network)
    weights = {name: np.ascontiguousarray(v) for name, v in fields.items() if isinstance(v, np.ndarray)}
    description = {
        "format": FORMAT,
        "decoder": "linear",
        "card": asdict(model.card),
        "montage": asdict(model.montage),
        "confidence": asdict(model.confidence),
        "network": {name: value for name, value in fields.items() if name not in weights},
    }
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Both files are written aside and moved in as one folder, so that a failure leaves no half of a model.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".saving-") as aside:
        new = Path(aside, "new")
        new.mkdir(mode=0o700)
        (new / WEIGHTS).write_bytes(save(weights))
        (new / DESCRIPTION).write_text(json.dumps(description, indent=2), "utf-8")
        if folder.exists():
            folder.rename(Path(aside, "old"))
        new.rename(folder)


def load_model(folder: Path) -> Model:
    if not (folder / DESCRIPTION).is_file():
        raise SaysoError(f"{folder} is not a model: expected a folder that holds {DESCRIPTION}.")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] > FORMAT:
            raise SaysoError(f"The model in {folder} was made by a newer Sayso; upgrade to use it.")
        montage, confidence = description["montage"], description["confidence"]
        model = Model(
            Montage(Signal(montage["signal"]), tuple(montage["channels"]), montage["rate_hz"]),
            LinearNetwork(**description["network"] | load_file(folder / WEIGHTS)),
            Confidence(confidence["sharpness"], tuple(confidence["fit_weights"])),
            Card(**description["card"]),
        )
        _try_out(model)
    except (ValueError, LookupError, TypeError, OSError, SafetensorError) as error:
        raise SaysoError(f"The model in {folder} is damaged ({error}); calibrate again.") from error
    return model


def _try_out(model: Model) -> None:
    """Weights that do not fit the description must fail here, and not in mid-session."""
    network, features = model.network, len(BANDS[model.montage.signal]) * len(model.montage.channels)
    embeddings = network.encoder()(np.ones((1, features), np.float32))
    if not np.isfinite(network.scorer([network.rest().sound])(embeddings)).all():
        raise ValueError("its weights are not all numbers")
