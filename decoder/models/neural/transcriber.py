"""The encoder: features to embeddings. State goes in and comes out, so streaming is the same call."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from decoder.models.neural.architecture import Architecture

ATTENTION_HEAD_WIDTH = 64


class Memory(NamedTuple):
    tails: list[Tensor]  # each convolution's last ``kernel - stride`` inputs
    hidden: Tensor | None


class DayLayer(nn.Linear):
    """Starts as the identity, and weight decay draws it back there."""

    def __init__(self, features: int) -> None:
        super().__init__(features, features)
        nn.init.zeros_(self.weight)
        nn.init.zeros_(self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


class Transcriber(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.shape = shape
        self.day = DayLayer(shape.features) if shape.day_layer else nn.Identity()
        self.spatial = (
            nn.Linear(shape.features, shape.components, bias=False) if shape.components else nn.Identity()
        )
        inputs = [shape.components or shape.features, *[shape.width] * (len(shape.strides) - 1)]
        self.convolutions = nn.ModuleList(
            nn.Conv1d(size, shape.width, shape.kernel, stride)
            for size, stride in zip(inputs, shape.strides, strict=True)
        )
        self.norm = nn.LayerNorm(shape.width)
        self.dropout = nn.Dropout(shape.dropout)
        self.mixer = _mixer(shape)
        self.output = nn.Linear(shape.width, shape.output)

    def forward(self, features: Tensor, memory: Memory | None = None) -> tuple[Tensor, Memory]:
        """``[batch, time, features]`` to ``[batch, time / strides, output]``."""
        x, tails = self.spatial(self.day(features)).transpose(1, 2), []
        for layer, (convolve, stride) in enumerate(zip(self.convolutions, self.shape.strides, strict=True)):
            # With this much past in front, each output ends on the last input of its own stride.
            past = self.shape.kernel - stride
            x = torch.cat([memory.tails[layer] if memory else x.new_zeros(*x.shape[:2], past), x], dim=2)
            tails.append(x[:, :, -past:].detach())
            x = nn.functional.gelu(convolve(x))
        local = self.dropout(self.norm(x.transpose(1, 2)))
        hidden = None
        if isinstance(self.mixer, nn.GRU):
            mixed, hidden = self.mixer(local, memory.hidden if memory else None)
            hidden = hidden.detach()
        else:
            mixed = self.mixer(local + _positions(local))
        return self.output(self.dropout(mixed)), Memory(tails, hidden)


def _mixer(shape: Architecture) -> nn.Module:
    width = shape.width
    if shape.mixer == "transformer":
        layer = nn.TransformerEncoderLayer(
            width,
            width // ATTENTION_HEAD_WIDTH,
            2 * width,
            shape.dropout / 2,
            batch_first=True,
            norm_first=True,
        )
        return nn.TransformerEncoder(layer, shape.layers, nn.LayerNorm(width), enable_nested_tensor=False)
    ways = 1 if shape.streams else 2
    return nn.GRU(
        width,
        width // ways,
        shape.layers,
        batch_first=True,
        dropout=shape.dropout * (shape.layers > 1),
        bidirectional=ways == 2,
    )


def _positions(x: Tensor) -> Tensor:
    rates = torch.logspace(0, -3, x.shape[2] // 2, device=x.device)
    angles = torch.arange(x.shape[1], device=x.device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1)
