"""Damaged models with right checksums: each is refused, or runs as its Python twin does."""

import random
import struct
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from fulmine.eeg import detector
from fulmine.nn import sealing
from fulmine.nn.reference import Reference
from fulmine.nn.soundness import read_program
from fulmine.provision import Slot
from fulmine_base.errors import InputError
from fulmine_base.model import Model
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.features.faces.network import Layer
from support.eeg import coloured_noise
from support.faces import CASCADE, astronaut, frame_of
from support.mutation import garbled, overwritten, with_checksum, with_field, with_section
from support.networks import NETWORKS, compiled
from support.operators import BLOCKS, compiled_block

pytestmark = pytest.mark.filterwarnings("error")

QUICK_BLOCKS = ["feature pyramid", "swish and gates", "quantised"]
QUICK_NETWORKS = ["shortcuts", "reshapes", "short signal", "groups on the cores", "same padding"]


def any_harts(draw):
    """Mostly one, as threads are slow under the sanitizers."""
    return draw.choice([2, 3, 4]) if draw.random() < 0.05 else 1


def in_words(draw, data):
    return with_field(draw, data, "I", 4 * draw.randrange(max(len(data) // 4, 1)))


def test_containers_and_detectors(run_model, draw, effort):
    weights = np.random.default_rng(0).normal(size=(detector.COMPONENTS, detector.BANDS))
    guard = detector.Guard(weights[0], 1)
    detectors = [detector.Detector(weights, -1, n, 0.5, 0.01, guard=guard) for n in (23, 2, 0)]
    seed = detector.to_model(detectors)
    plausible = (coloured_noise(512, 2) * 50).astype("<i2").tobytes()
    outcomes = Counter()
    for _ in range(600 * effort):
        model = seed
        for _ in range(draw.choice([1, 3, 60])):
            change = garbled if draw.random() < 0.02 else in_words
            if model.sections:
                model = with_section(draw, model, lambda _, data, f=change: f(draw, data))
        file = model.to_bytes()
        if draw.random() < 0.5:
            file = with_checksum(with_field(draw, file, "HH" + "I" * 12, 8))
        # Random bytes are no usable EEG, and would not reach the detector.
        signal = plausible if draw.random() < 0.7 else draw.randbytes(2048)
        samples = overwritten(draw, signal, 0, draw.choice([0, 1024, 2048]))
        try:
            usable = bool(detector.from_model(Model.from_bytes(file), 2))
        except ValueError:
            usable = False
        scores = run_model(file, samples, any_harts(draw))
        assert (scores is not None) == usable
        outcomes[usable] += 1
    assert min(outcomes[True], outcomes[False]) > 100


def random_layers(draw, window):
    """Layers that fit together, of any size. A 12-net pools once, as its stride is 2."""
    rng, layers = np.random.default_rng(draw.getrandbits(32)), []

    def add(shape, pool=False):
        weights = rng.integers(-8, 8, shape, np.int8)
        gains = rng.integers(1, 1 + int(20_000 / weights[0].size ** 0.5), shape[0], np.int32)
        layers.append(
            Layer(weights, gains, rng.integers(-(2**20), 2**20, shape[0], np.int32), pool)
        )

    maps, side = 1, window
    while side > 5 and len(layers) < 3 and not (window == 12 and side < 6):
        kernel, outputs = draw.choice([3, 5]), draw.choice([4, 4, 8, 12, 64])
        pool = (side - kernel) % 2 == 1 and draw.random() < 0.8
        add((outputs, maps, kernel, kernel), pool)
        maps, side = outputs, (side - kernel + 1) >> pool
    while window == 12 and side > 2:
        kernel, outputs = 5 if side == 5 else 3, draw.choice([4, 8, 64])
        add((outputs, maps, kernel, kernel))
        maps, side = outputs, side - kernel + 1
    hidden = draw.choice([4, 16, 64])
    add((hidden, maps * side * side))
    add((4, hidden))
    return layers


def test_cascades(run_model, draw, effort):
    def change(type_, data):
        if draw.random() < 0.15:
            return garbled(draw, data)
        if draw.random() < 0.1:
            return in_words(draw, data)
        return with_field(draw, data, "HHHHH" if type_ == b"FACE" else "HHBB")

    frame, outcomes = frame_of(astronaut()), Counter()
    for _ in range(60 * effort):
        cascade = CASCADE
        if draw.random() < 0.3:
            part, window = draw.choice([("small", 12), ("large", 24)])
            thresholds = tuple(draw.choice([-32768, 0]) for _ in range(3))
            cascade = replace(cascade, thresholds=thresholds, **{part: random_layers(draw, window)})
        model = cascade.to_model()
        if cascade is CASCADE or draw.random() < 0.3:
            model = with_section(draw, model, change)
        faces = run_model(model.to_bytes(), frame.tobytes(), any_harts(draw))
        if faces is None:
            outcomes["refused"] += 1
            continue
        twin = Cascade.from_model(replace(model, sections=[cut(*s) for s in model.sections]))
        if all(layer.is_exact() and layer.gains.min() >= 0 for layer in twin.small + twin.large):
            outcomes["compared"] += 1
            expected = [(*face.box, face.score) for face in twin.detect(frame)]
            assert list(struct.iter_unpack("<hhHHh2x", faces)) == expected
    assert min(outcomes["refused"], outcomes["compared"]) > 8


def cut(type_, data):
    """A node ignores what follows the settings that it knows."""
    return type_, data[:12] if type_ == b"FACE" else data


def mutant_network(draw, model):
    sections = dict(model.sections)
    for _ in range(draw.choice([1, 1, 2, 3])):
        type_ = draw.choice([*[b"LAYR"] * 12, *[b"TENS", b"TENS", b"OUTS"] * 2, *sections])
        sections[type_] = (garbled if draw.random() < 0.03 else in_words)(draw, sections[type_])
    model = replace(model, sections=list(sections.items()))
    return with_section(draw, model, lambda _, data: data)


def on_the_host(model, pixels):
    """What `fulmine nn run` does, and `--model`. Either may refuse, but only with a cause."""
    try:
        sealing.sealed(model.to_bytes(), {Slot.NN_WEIGHTS: bytes(range(32))})
    except InputError:
        return None
    program = read_program(model)
    if program.sealed:
        return None
    channels, height, width = program.tensors[0].shape
    picture = np.resize(np.frombuffer(pixels, np.uint8), (height, width, channels))
    host = Reference(program)
    outputs = host.outputs(host.scores(picture.transpose(2, 0, 1)))
    assert len(program.names) in (0, program.output_sizes[0])
    return outputs.astype("<i2").tobytes()


def test_networks(run_model, draw, effort):
    seeds = []
    programs = [
        *(
            compiled(name, draw.choice([16, 8, 4]))
            for name in (QUICK_NETWORKS if effort == 1 else NETWORKS)
        ),
        *map(compiled_block, QUICK_BLOCKS if effort == 1 else BLOCKS),
    ]
    for program in programs:
        outputs = program.output_sizes[0]
        seeds.append(
            replace(program, names=["x" * 63] * outputs if outputs < 20 else ()).to_model()
        )
    outcomes = Counter()
    for _ in range(700 * effort):
        model, pixels = mutant_network(draw, draw.choice(seeds)), draw.randbytes(997)
        found = run_model(model.to_bytes(), pixels, any_harts(draw))
        expected = on_the_host(model, pixels)
        outcomes[found is not None, expected is not None] += 1
        assert None in (found, expected) or found == expected
    assert min(outcomes[True, True], outcomes[False, False]) > 100


def test_every_block_stays_within_its_buffers(run_model):
    pixels = random.Random(0).randbytes(997)
    for name in BLOCKS:
        model = compiled_block(name).to_model()
        assert run_model(model.to_bytes(), pixels, 4) == on_the_host(model, pixels), name
