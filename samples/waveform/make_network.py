"""Make this sample's network, and a recording to try it on. README.md has the commands.

The convolutions are random and only the dense layer is fitted, so it needs no PyTorch.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from scipy.signal import sawtooth, square
from sklearn.linear_model import LogisticRegression

from fulmine.nn.graph import Array
from fulmine.nn.resnet import Sketch

WINDOW = 128
CLASSES = ("sine", "square", "sawtooth", "noise")
AMPLITUDE = 10_000  # ADC counts


def waves(count: int, seed: int) -> Array:
    """Windows of each class in turn, with 3 to 8 periods, as count × 1 × WINDOW."""
    random = np.random.default_rng(seed)
    shapes = (np.sin, square, sawtooth, lambda phase: random.uniform(-1, 1, WINDOW))
    windows = []
    for number in range(count):
        phase = 2 * np.pi * (random.random() + random.uniform(3, 8) * np.arange(WINDOW) / WINDOW)
        wave = random.uniform(0.7, 1) * shapes[number % len(shapes)](phase)
        windows.append([AMPLITUDE * (wave + random.normal(0, 0.02, WINDOW))])
    return np.array(windows, np.int16)


def network(examples: Array) -> onnx.ModelProto:
    random = np.random.default_rng(0)

    def weights(*shape: int) -> Array:
        return random.normal(0, np.prod(shape[1:]) ** -0.5, shape).astype(np.float32)

    sketch = Sketch(1, WINDOW)
    x = sketch.add("Relu", sketch.add("Conv", "input", weights(8, 1, 9), strides=[2]))
    x = sketch.add("MaxPool", x, kernel_shape=[2], strides=[2])
    x = sketch.add("Relu", sketch.add("Conv", x, weights(16, 8, 3)))
    x = sketch.add("Flatten", sketch.add("GlobalAveragePool", x))

    inputs = {"input": (examples / AMPLITUDE).astype(np.float32)}
    (features,) = ReferenceEvaluator(sketch.model()).run(None, inputs)
    fit = LogisticRegression(C=1000, max_iter=5000)
    fit.fit(features, np.arange(len(examples)) % len(CLASSES))
    dense = (values.astype(np.float32) for values in (fit.coef_.T, fit.intercept_))
    sketch.add("Softmax", sketch.add("Gemm", x, *dense))
    return sketch.model()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    training = waves(800, seed=1)
    onnx.save(network(training), folder / "waveform.onnx")
    np.save(folder / "calibration.npy", training)
    np.save(folder / "recording.npy", waves(8, seed=2).ravel())
    (folder / "labels.txt").write_text("\n".join(CLASSES) + "\n")
