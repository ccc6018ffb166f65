"""Small networks that use every operator, and a way to run many on an emulator in one boot."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from fulmine.nn import sealing
from fulmine.nn.compiler import compile_network
from fulmine.nn.resnet import Sketch
from fulmine_base.model import Kind, Model
from support import released
from support.firmware import run_c
from support.runtimes import on_onnx_runtime

RUNNER = Path(__file__).parents[1] / "nn" / "runner"


class Net(Sketch):
    def __init__(self, *shape):
        super().__init__(*shape)
        self.shape = shape
        self.random = np.random.default_rng(sum(shape))

    def normal(self, *shape, scale=1.0):
        return (self.random.normal(size=shape) * scale).astype(np.float32)

    def conv(self, x, inputs, outputs, *kernel, **attributes):
        shape = (outputs, inputs // attributes.get("group", 1), *kernel)
        weights = self.normal(*shape, scale=np.prod(shape[1:]) ** -0.5)
        return self.add("Conv", x, weights, self.normal(outputs, scale=0.3), **attributes)

    def dense(self, x, inputs, outputs):
        weights = self.normal(outputs, inputs, scale=inputs**-0.5)
        return self.add("Gemm", x, weights, self.normal(outputs, scale=0.3), transB=1)

    def norm(self, x, channels):
        gain, bias, mean, deviation = self.normal(4, channels)
        return self.add("BatchNormalization", x, gain, bias, mean, deviation**2 + np.float32(0.5))

    def inputs(self, count):
        return self.normal(count, *self.shape)


def ints(*values):
    return np.array(values, np.int64)


def one_conv(shape, outputs, *kernel, **attributes):
    def build():
        net = Net(*shape)
        net.conv("input", shape[0], outputs, *kernel, **attributes)
        return net

    return build


def lenet():
    net = Net(1, 28, 28)
    pool = {"kernel_shape": [2, 2], "strides": [2, 2]}
    x = net.add("Relu", net.add("MaxPool", net.conv("input", 1, 6, 5, 5), **pool))
    x = net.add("AveragePool", net.add("Relu", net.conv(x, 6, 16, 5, 5)), **pool)
    x = net.add("Relu", net.dense(net.add("Flatten", x), 256, 120))
    net.add("Softmax", net.dense(net.add("Dropout", net.norm(x, 120)), 120, 10))
    return net


def inverted_residual():
    net = Net(12, 19, 17)
    six = np.float32([0, 6])
    x = net.add("Clip", net.norm(net.conv("input", 12, 36, 1, 1), 36), six[0], six[1])
    x = net.add("Relu", net.conv(x, 36, 36, 3, 3, group=36, pads=[1] * 4))
    x = net.add("Min", x, np.array(2, np.float32))
    x = net.add("Add", "input", net.conv(x, 36, 12, 1, 1))
    x = net.add("ReduceMean", x, axes=[2, 3], keepdims=0)
    net.add("Add", net.add("MatMul", x, net.normal(12, 7)), net.normal(7))
    return net


def shortcuts():
    net = Net(5, 21, 30)
    x = net.add("Relu", net.norm("input", 5))
    y = net.conv(net.add("Pad", x, ints(0, 0, 2, 0, 0, 0, 0, 2)), 5, 11, 3, 3, strides=[2, 2])
    z = net.add("Slice", x, ints(0), ints(99), ints(2), ints(2))
    z = net.add("Slice", z, ints(1), ints(99), ints(3), ints(2))
    z = net.add("Pad", z, ints(0, 3, 0, 0, 0, 3, 0, 0))
    x = net.add("Relu", net.add("Sub", y, z))
    net.add("Add", net.add("Mul", x, net.normal(11, 1, 1)), x)
    return net


def pools():
    net = Net(3, 37, 41)
    window = {"kernel_shape": [3, 3], "pads": [1] * 4}
    x = net.add("AveragePool", "input", count_include_pad=1, **window)
    x = net.add("AveragePool", x, strides=[1, 2], **window)
    net.add("MaxPool", x, kernel_shape=[4, 2], strides=[2, 2], ceil_mode=1)
    return net


def large_global_pool():
    net = Net(2, 90, 100)
    net.add("GlobalAveragePool", net.add("Relu", net.conv("input", 2, 5, 3, 3)))
    return net


def signal(length):
    def build():
        net = Net(3, length)
        x = net.add("Relu", net.conv("input", 3, 8, 15, strides=[2], pads=[7, 7]))
        x = net.add("MaxPool", x, kernel_shape=[4], strides=[4])
        x = net.add("Add", net.conv(x, 8, 8, 3, dilations=[2], pads=[2, 2]), x)
        x = net.add("Squeeze", net.add("GlobalMaxPool", x), ints(2))
        net.dense(x, 8, 3)
        return net

    return build


def reshapes():
    net = Net(40)
    x = net.add("Reshape", net.add("Relu", net.dense("input", 40, 180)), ints(1, 5, 6, 6))
    x = net.add("Reshape", net.conv(x, 5, 6, 3, 3), ints(0, 3, -1))
    x = net.add("Transpose", net.conv(x, 3, 4, 5), perm=[0, 2, 1])
    net.dense(net.add("Flatten", x), 112, 9)
    return net


NETWORKS = {
    "3x3 in many tiles": one_conv((37, 30, 20), 23, 3, 3, pads=[1] * 4),
    "5x5 wider than the line buffer": one_conv((3, 9, 150), 6, 5, 5, pads=[2, 0, 1, 3]),
    "3x3 with stride 2": one_conv((16, 23, 24), 32, 3, 3, strides=[2, 2], pads=[1] * 4),
    "7x7 with stride 2": one_conv((3, 45, 40), 10, 7, 7, strides=[2, 2], pads=[3] * 4),
    "11x11 with stride 4": one_conv((3, 63, 63), 12, 11, 11, strides=[4, 4], pads=[2] * 4),
    "9x2 with strides 1 and 3": one_conv((4, 30, 31), 7, 9, 2, strides=[1, 3]),
    "1x1 with stride 2": one_conv((24, 28, 28), 48, 1, 1, strides=[2, 2]),
    "dilated": one_conv((4, 20, 20), 4, 3, 3, dilations=[3, 2], pads=[3, 2, 3, 2]),
    "same padding": one_conv((2, 15, 16), 3, 4, 4, strides=[2, 2], auto_pad="SAME_LOWER"),
    "two groups": one_conv((48, 18, 18), 42, 5, 5, group=2),
    "groups of three outputs": one_conv((20, 16, 16), 30, 3, 3, group=10),
    "groups on the cores": one_conv((12, 2, 2), 18, 2, 2, group=6),
    "depthwise with stride 2": one_conv(
        (7, 23, 18), 14, 3, 3, group=7, strides=[2, 2], pads=[1] * 4
    ),
    "depthwise 1x16": one_conv((6, 3, 64), 6, 1, 16, group=6, pads=[0, 7, 0, 8]),
    "1x1 in chunks": one_conv((700, 3, 5), 9, 1, 1),
    "LeNet": lenet,
    "inverted residual": inverted_residual,
    "shortcuts": shortcuts,
    "pools": pools,
    "large global pool": large_global_pool,
    "short signal": signal(200),
    "long signal": signal(6000),
    "reshapes": reshapes,
}


@cache
def compiled(name, bits):
    net = NETWORKS[name]()
    return compile_network(net.model(), bits, list(net.inputs(16))).program


def compiled_by_the_release(name):
    """The model file, with 8-bit weights."""
    script = """if True:
        import sys
        from support.networks import compiled
        print(compiled(sys.argv[1], 8).to_model().to_bytes().hex())
    """
    return bytes.fromhex(released.python(script, name).stdout)


def in_floats(model, inputs):
    """ONNX Runtime's outputs, one row for each input."""
    return on_onnx_runtime(model, inputs)[0]


@dataclass
class Case:
    file: bytes
    input: np.ndarray  # channels first, as uint8 or int16
    harts: int = 0
    software: bool = False
    always_switch: bool = False
    l2_sixteenths: int = 16
    strip_lines: int = 0
    seal: bool = True


def node_folder(state):
    folder = state / "nodes" / "_board"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run_cases(cases, folder, emulator="qemu", defines=()):
    """Each case's outputs or errno, and the run. The node's state is kept in `folder`/state."""
    keys = sealing.node_keys(node_folder(folder / "state"))
    sections = []
    for case in cases:
        flags = case.software | case.always_switch << 1 | case.l2_sixteenths << 2
        head = [case.input.dtype == np.uint8, case.harts, flags, case.strip_lines]
        sections += [
            (b"CASE", sealing.sealed(case.file, keys) if case.seal else case.file),
            (b"DATA", bytes(head) + np.moveaxis(case.input, 0, -1).tobytes()),
        ]
    # Of another kind than a network, so that the launcher installs it as it is.
    (folder / "cases").write_bytes(Model(Kind.EEG, sections).to_bytes())
    run = run_c(RUNNER, emulator, defines=defines, model=folder / "cases", state=folder / "state")
    assert run.exit_code == 0, run.console[-500:] + run.log[-2000:]
    lines = [line.partition(" ") for line in run.console.splitlines()]
    results = [
        int(error) or np.frombuffer(bytes.fromhex(text), ">i2").tolist() for error, _, text in lines
    ]
    assert len(results) == len(cases)
    return results, run
