import numpy as np
import pytest

from fulmine.nn import resnet, samples
from fulmine.nn.compiler import compile_network

NORMALISATION = {"mean": resnet.IMAGENET_MEAN, "deviation": resnet.IMAGENET_DEVIATION}


@pytest.fixture(scope="session")
def photos(data):
    """The 44 photos without faces, as a network of the given side takes them."""
    folder = data("faces/photos-noface")
    return lambda side: dict(samples.read(folder, (3, side, side), print))


@pytest.fixture(scope="session")
def normalised():
    mean, deviation = (np.reshape(values, (3, 1, 1)) for values in NORMALISATION.values())
    return lambda pictures: [(pixels / 255 - mean) / deviation for pixels in pictures]


@pytest.fixture(scope="session")
def resnet20_onnx(data):
    return resnet.resnet(dict(np.load(data("models/resnet20_cifar10.npz"))), 32)


@pytest.fixture(scope="session")
def resnet20(resnet20_onnx):
    return compile_network(resnet20_onnx, 8, **NORMALISATION)
