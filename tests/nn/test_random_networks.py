"""Layers of random shapes: close to ONNX Runtime on the host, and exact on the chip."""

import random

import numpy as np
import pytest

from fulmine.nn.compiler import compile_network
from fulmine.nn.reference import Reference, to_counts
from support.networks import Case, Net, in_floats, run_cases


def random_network(draw):
    axes = draw.choice([1, 2, 2])
    groups = draw.choice([1, 1, 2, 5, 13])
    inputs, outputs = (groups * draw.randint(1, 40 // groups) for _ in range(2))
    net = Net(inputs, *(draw.randint(24, 70 if axes == 2 else 900) for _ in range(axes)))
    kernel = [draw.randint(1, 9) for _ in range(axes)]
    shape = {
        "strides": [draw.randint(1, 5) for _ in kernel],
        "pads": [draw.randint(0, size) for size in kernel * 2],
    }
    x = net.add("Relu", net.conv("input", inputs, outputs, *kernel, group=groups, **shape))
    if draw.random() < 0.5:
        x = net.add("Add", x, net.conv(x, outputs, outputs, *[3] * axes, pads=[1] * 2 * axes))
    window = [draw.randint(1, 4) for _ in kernel]
    x = net.add(
        draw.choice(["MaxPool", "AveragePool"]),
        x,
        kernel_shape=window,
        strides=[draw.randint(2, 4) for _ in window],
        pads=[draw.randrange(size) for size in window * 2],
    )
    net.conv(x, outputs, 3, *[1] * axes)
    return net


@pytest.mark.soak
def test_random_networks_agree_everywhere(tmp_path):
    draw = random.Random(0)
    cases, expected = [], []
    for number in range(50):
        net, bits = random_network(draw), draw.choice([16, 8, 4])
        inputs = net.inputs(2)
        program = compile_network(net.model(), bits, list(inputs)).program
        counts = to_counts(inputs[0], program.sample_step)
        (scores,), (floats,) = Reference(program).scores(counts), in_floats(net.model(), inputs[:1])
        error = np.linalg.norm(scores * program.output_step - floats) / np.linalg.norm(floats)
        assert error < {16: 0.01, 8: 0.04, 4: 0.5}[bits], number
        cases.append(Case(program.to_model().to_bytes(), counts))
        expected.append(scores.tolist())
    results, _ = run_cases(cases, tmp_path)
    assert [number for number in range(50) if results[number] != expected[number]] == []
