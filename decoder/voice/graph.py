"""Cutting a Piper (VITS) graph into its three networks. Cuts are found by structure, as names vary."""

from collections.abc import Iterator
from pathlib import Path

import onnx
from onnx import TensorProto, helper

SPEAKER = "sid"  # an input of every part, in a voice with several speakers


def split(path: Path) -> Iterator[bytes]:
    """Three models that share no weights, in this order.

    encoder: tokens, their count, scales -> each token's prior mean, log spread and length in frames
    flow: a sample of the prior for each frame, a mask -> latent frames
    decoder: latent frames -> sound
    """
    model = onnx.load(path)
    nodes: list[onnx.NodeProto] = list(model.graph.node)
    makers = {name: node for node in nodes for name in node.output}

    def every(kind: str) -> list[onnx.NodeProto]:
        return [node for node in nodes if node.op_type == kind]

    def nearest(kind: str, name: str, *, by_input: int) -> onnx.NodeProto:
        while makers[name].op_type != kind:
            name = makers[name].input[by_input]
        return makers[name]

    # The last noise is shaped like the prior means once they are spread over frames, and is added to them.
    frame_means = every("RandomNormalLike")[-1].input[0]
    sampled = next(node for node in every("Add") if frame_means in node.input).output[0]
    statistics = nearest("Split", frame_means, by_input=-1).output
    lengths = every("Ceil")[-1].input[0]
    masking = nearest("Mul", every("ConvTranspose")[0].input[0], by_input=0)
    latent, mask = masking.output[0], masking.input[1]

    text = [given.name for given in model.graph.input if given.name != SPEAKER]
    yield _part(model, makers, text, [*statistics, lengths])
    yield _part(model, makers, [sampled, mask], [latent])
    yield _part(model, makers, [latent], [model.graph.output[0].name])


def _part(
    model: onnx.ModelProto, makers: dict[str, onnx.NodeProto], inputs: list[str], outputs: list[str]
) -> bytes:
    needed, waiting = set(inputs), list(outputs)
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting += makers[name].input if name in makers else []
    made = needed - {*inputs, ""}
    given = {value.name: value for value in model.graph.input}

    def declared(names: list[str]) -> list[onnx.ValueInfoProto]:
        return [
            given.get(name, helper.make_tensor_value_info(name, TensorProto.FLOAT, None)) for name in names
        ]

    graph = helper.make_graph(
        [node for node in model.graph.node if made.intersection(node.output)],
        "part",
        declared([*inputs, *made & {SPEAKER}]),
        declared(outputs),
        [weights for weights in model.graph.initializer if weights.name in made],
    )
    part = helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    serialised: bytes = part.SerializeToString()
    return serialised
