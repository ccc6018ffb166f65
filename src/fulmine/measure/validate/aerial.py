"""A residual network with the footprint of the paper's, whose layers the paper does not list."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fulmine import nn
from fulmine.launch.options import Options
from fulmine.measure import FIRMWARE
from fulmine.measure.ledger import Cost, Measurement, measure
from fulmine.measure.validate import Row
from fulmine.measure.validate._papers import SOC, ApplicationRow
from fulmine_base.cache import cached

if TYPE_CHECKING:
    import onnx

_MODEL_FILE = "paper.fmdl"
_REGIONS = ("input", "conv", "dense", "copy", "output")
# The paper's drone makes 235 inferences in seven minutes.
_PAPER_SECONDS = 1.8
_NOTE = (
    "The paper lists neither its layers nor its tiling, and the FRAM's power and both memories'"
    " speed are assumed. At those figures the memories alone take {memories:.0f} mJ."
)


def network() -> "onnx.ModelProto":
    """16 maps of 224×224, two convolutions that halve them, six blocks and a dense layer."""
    import numpy as np

    from fulmine.nn.resnet import resnet

    random = np.random.default_rng(0)
    weights = {}

    def convolution(conv: str, norm: str, inputs: int, outputs: int) -> None:
        weights[f"{conv}.weight"] = random.normal(0, (9 * inputs) ** -0.5, (outputs, inputs, 3, 3))
        for part, value in {"weight": 1, "bias": 0, "running_mean": 0, "running_var": 1}.items():
            weights[f"{norm}.{part}"] = np.full(outputs, value)

    convolution("conv1", "bn1", 3, 16)
    convolution("stem1.conv", "stem1.bn", 16, 16)
    convolution("stem2.conv", "stem2.bn", 16, 64)
    widths = (64, 64, 128, 128, 256, 256, 256)
    for number, outputs in enumerate(widths[1:]):
        convolution(f"block{number}.conv1", f"block{number}.bn1", widths[number], outputs)
        convolution(f"block{number}.conv2", f"block{number}.bn2", outputs, outputs)
    weights["linear.weight"] = random.normal(0, widths[-1] ** -0.5, (1000, widths[-1]))
    weights["linear.bias"] = np.zeros(1000)
    return resnet({name: values.astype(np.float32) for name, values in weights.items()}, 224)


def _compile(folder: Path) -> None:
    from fulmine.nn import compiler, samples

    # Cycles hardly depend on the values, so one picture is calibration enough.
    compiled = compiler.compile_network(network(), 4, samples.stock_photos((3, 224, 224))[:1])
    (folder / _MODEL_FILE).write_bytes(compiled.program.to_model().to_bytes())


def inference(run: Measurement) -> list[Cost]:
    """The regions of the network's runtime."""
    return [run[name] for name in _REGIONS if name in run.ledger["regions"]]


def rows(options: Options) -> Iterator[Row]:
    folder = cached("models/paper", [Path(nn.__file__).parent, Path(__file__)], _compile)
    as_in_the_paper = replace(options, model=folder / _MODEL_FILE, settings=["switch=always"])
    parts = inference(measure(FIRMWARE / "aerial", as_in_the_paper))
    energy_uj = sum(part.energy_uj for part in parts)
    chip_uj = sum(part.chip_uj for part in parts)
    note = _NOTE.format(memories=(energy_uj - chip_uj) / 1e3)
    for what, unit, paper, model in (
        ("energy a frame", "mJ", 27, energy_uj / 1e3),
        ("time a frame", "s", _PAPER_SECONDS, sum(part.seconds for part in parts)),
        ("the chip's share of the energy", "%", 50, 100 * chip_uj / energy_uj),
    ):
        yield ApplicationRow(
            f"Aerial network, {what}", f"{SOC}, VI-A", unit, paper, model, note=note
        )
