"""Small networks with the blocks of the usual families, as their exporters write them."""

from functools import cache, partial

import numpy as np
import onnx

from fulmine.nn.compiler import compile_network
from support.networks import Net, ints

SAME = {"pads": [1] * 4}
BLOCKS = {}


def block(*shape, opset=17, name=None):
    """A function that adds operators to a network. It may return several outputs."""

    def keep(function):
        def build():
            net = Net(*shape)
            outputs, model = function(net), net.model()
            model.opset_import[0].version = opset
            if isinstance(outputs, list):
                del model.graph.output[:]
                model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, outputs))
            return net, model

        BLOCKS[name or function.__name__.replace("_", " ")] = build
        return function

    return keep


@cache
def compiled_block(name):
    net, model = BLOCKS[name]()
    return compile_network(model, 8 if "quantised" in name else 16, list(net.inputs(8))).program


def number(value):
    return np.array(value, np.float32)


def activation(operator, net):
    return net.add(operator, net.add("Mul", net.conv("input", 3, 6, 3, 3), number(3)))


for _name in "Sigmoid Tanh Elu LeakyRelu HardSwish HardSigmoid Softplus Selu Abs".split():  # noqa: SIM905
    block(3, 9, 11, name=_name)(partial(activation, _name))


@block(3, 10, 10)
def channels_of_very_different_sizes(net):
    sizes = np.float32([100, 1, 0.1, 3]).reshape(4, 1, 1)
    x = "input"
    for channels, operator in (3, "HardSwish"), (4, "Relu"):
        x = net.add(operator, net.add("Mul", net.conv(x, channels, 4, 1, 1), sizes))
        x = net.add("Div", net.conv(x, 4, 4, 3, 3, group=4), sizes)


@block(3, 12, 12)
def prelu_and_pooling(net):
    x = net.add("PRelu", net.conv("input", 3, 21, 3, 3), net.normal(21, 1, 1))
    net.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1)


@block(3, 8, 8)
def elu_of_large_values(net):
    net.add("Elu", net.add("Mul", net.conv("input", 3, 4, 3, 3), number(100)))


@block(8, 14, 14, opset=13)
def mobilenet_v3(net):
    def hard_swish(x):
        gate = net.add("Clip", net.add("Add", x, number(3)), number(0), number(6))
        return net.add("Div", net.add("Mul", x, gate), number(6))

    x = hard_swish(net.conv("input", 8, 24, 1, 1))
    x = hard_swish(net.conv(x, 24, 24, 5, 5, group=24, pads=[2] * 4))
    gate = net.add("Relu", net.conv(net.add("GlobalAveragePool", x), 24, 8, 1, 1))
    gate = net.add("HardSigmoid", net.conv(gate, 8, 24, 1, 1), alpha=1 / 6)
    net.add("Add", net.conv(net.add("Mul", gate, x), 24, 8, 1, 1), "input")


@block(4, 10, 10)
def swish_and_gates(net):
    x = net.conv("input", 4, 6, 3, 3, **SAME)
    x = net.add("Mul", x, net.add("Sigmoid", x))
    x = net.add("Mul", x, net.add("Tanh", net.conv("input", 4, 6, 3, 3, **SAME)))
    x = net.add("Mul", x, net.add("Sigmoid", net.add("ReduceMean", x, axes=[1])))
    net.add("Sub", x, net.add("GlobalMaxPool", x))


@block(6, 15, 15, opset=7)
def squeezenet(net):
    x = net.add("Relu", net.conv("input", 6, 4, 1, 1))
    left, right = net.conv(x, 4, 11, 1, 1), net.conv(x, 4, 13, 3, 3, **SAME)
    x = net.add("Concat", net.add("Relu", left), net.add("Relu", right), x, axis=1)
    x = net.add("Dropout", net.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2]))
    net.add("Softmax", net.add("GlobalAveragePool", net.conv(x, 28, 10, 1, 1)))


@block(58, 28, 28)
def shufflenet(net):
    left, right = (net.add("Slice", "input", ints(at), ints(at + 29), ints(1)) for at in (0, 29))
    x = net.add("Concat", left, net.conv(right, 29, 29, 3, 3, group=29, **SAME), axis=1)
    x = net.add("Transpose", net.add("Reshape", x, ints(1, 2, 29, 28, 28)), perm=[0, 2, 1, 3, 4])
    net.conv(net.add("Reshape", x, ints(1, -1, 28, 28)), 58, 2, 1, 1, group=2)


@block(1, 32, 300)
def eegnet(net):
    x = net.conv(
        net.norm(net.conv("input", 1, 2, 1, 9, pads=[0, 4, 0, 4]), 2), 2, 4, 32, 1, group=2
    )
    x = net.add("AveragePool", net.add("Elu", x), kernel_shape=[1, 4], strides=[1, 4])
    net.add("LogSoftmax", net.dense(net.add("Flatten", x), 300, 4))


@block(4, 12, 10)
def feature_pyramid(net):
    fine = net.conv("input", 4, 6, 3, 3, **SAME)
    coarse = net.conv(fine, 6, 6, 3, 3, strides=[2, 2], **SAME)
    doubled = net.add("Resize", coarse, np.float32([]), np.float32([1, 1, 2, 2]))
    heads = [net.conv(x, 6, 3, 1, 1) for x in (net.add("Add", fine, doubled), coarse)]
    boxes, scores = (net.add("Transpose", x, perm=[0, 2, 3, 1]) for x in heads)
    boxes = net.add("Mul", net.add("Reshape", boxes, ints(1, -1, 3)), number(500))
    return [boxes, net.add("Sigmoid", scores), net.add("Softmax", fine, axis=1), coarse]


@block(3, 6, 7)
def linear_resize_and_transposed_convolution(net):
    x = net.add("Resize", "input", np.float32([]), np.float32([1, 1, 2, 1.5]), mode="linear")
    net.add("ConvTranspose", x, net.normal(3, 2, 3, 4), net.normal(2), strides=[2, 2], **SAME)


@block(9, 8, 3)
def channels_last(net):
    x = net.add("Transpose", net.add("Sub", "input", net.normal(3)), perm=[0, 3, 1, 2])
    x = net.add("Transpose", net.conv(x, 3, 5, 3, 3), perm=[0, 2, 3, 1])
    x = net.add("Concat", x, net.add("Relu", x), axis=3)
    return [net.dense(net.add("Flatten", x), 420, 4), x]


@block(4, 6, 5)
def joined_heads(net):
    heads = (net.conv("input", 4, 6, size, size) for size in (1, 3))
    rows = (
        net.add("Reshape", net.add("Transpose", x, perm=[0, 2, 3, 1]), ints(1, -1, 3))
        for x in heads
    )
    net.add("Softmax", net.add("Concat", *rows, axis=1), axis=2)


@block(3, 8, 8)
def reflected_padding_and_a_constant_map(net):
    x = net.add("Pad", "input", ints(*[0, 0, 1, 2] * 2), mode="reflect")
    net.add("Add", net.add("Mul", x, x), net.normal(10, 12))


@block(3, 8, 8, opset=9)
def old_attributes(net):
    x = net.add("Pad", net.add("Clip", "input", max=1.0), pads=[0, 0, 1, 0, 0, 0, 0, 1], value=0.5)
    x = net.add(
        "Upsample", net.add("Slice", x, starts=[1], ends=[9], axes=[1]), np.float32([1, 1, 2, 2])
    )
    net.add(
        "LogSoftmax", net.add("Unsqueeze", net.add("ReduceMean", x, axes=[3], keepdims=0), axes=[3])
    )


def quantisers(net):
    """Functions that add a pair of Q and DQ nodes, and a filter with 8-bit weights."""

    def rounded(x, step, zero):
        grid = number(step), np.array(zero, np.int8)
        return net.add("DequantizeLinear", net.add("QuantizeLinear", x, *grid), *grid)

    def conv(x, step, inputs, outputs, size, group=1, **settings):
        shape = (outputs, inputs // group, size, size)
        counts = net.random.integers(-100, 101, shape).astype(np.int8)
        scale = 0.0173 / np.prod(shape[1:]) ** 0.5
        weights = net.add("DequantizeLinear", counts, number(scale))
        bias = np.float32(net.random.integers(-999, 999, outputs) * scale * step)
        return net.add("Conv", x, weights, bias, group=group, pads=[size // 2] * 4, **settings)

    return rounded, conv


@block(402, 3, 5)
def quantised_long_sums(net):
    """Of signed values and of bytes; the last has one pixel."""
    rounded, conv = quantisers(net)
    x = rounded("input", 0.0311, 3)
    y = rounded(net.add("Relu", x), 0.0311, -128)
    heads = conv(x, 0.0311, 402, 7, 3), conv(y, 0.0311, 402, 6, 5, group=2, strides=[5, 5])
    return [rounded(head, 0.0297, 0) for head in heads]


@block(5, 11, 9)
def quantised(net):
    rounded, conv = quantisers(net)
    x = rounded(conv(rounded("input", 0.0311, 3), 0.0311, 5, 6, 3), 0.0137, -128)
    y = rounded(conv(x, 0.0137, 6, 6, 3, group=6), 0.0191, 20)
    y = rounded(
        net.add("Add", rounded(conv(y, 0.0191, 6, 6, 5, group=2), 0.0213, -9), x), 0.0297, -128
    )
    x = rounded(
        net.add("Concat", y, rounded(conv(x, 0.0137, 6, 7, 1), 0.0297, -128), axis=1), 0.0297, -128
    )
    x = rounded(net.add("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2]), 0.0297, -128)
    x = rounded(net.add("Add", x, rounded(net.add("GlobalMaxPool", x), 0.0297, -128)), 0.0533, -128)
    heads = [rounded(conv(x, 0.0533, 13, 3, 1), 0.0871, 0) for _ in range(2)]
    return [heads[0], net.add("Sigmoid", heads[1])]
