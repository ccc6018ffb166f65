"""The HWCE against SciPy's convolution."""

import numpy as np
from scipy.signal import convolve2d, correlate2d

from fulmine.memory_map import L1, L2
from scenarios.harness.recorder import Error

NO_FLIP, NO_Y_IN, UNSIGNED = (1 << bit for bit in range(6, 9))
X, WEIGHTS = L1.base, L1.base + 0x1000
Y = [L1.base + 0x2000 * (lane + 1) for lane in range(4)]


def shape(name, height, width):
    return {
        f"{name}_LINE": 2 * width << 16 | (width + 1) // 2,
        f"{name}_FEATURE": 2 * width * height << 16 | height,
    }


def job(inputs, height, width, size, outputs=1, lanes=1, mode=0, constant=0):
    """The registers for packed maps, with each lane's output accumulated in place."""
    pointers = np.array((Y[:lanes] + [0] * 3)[3::-1], "<u4").tobytes()
    return {
        **shape("X", height, width),
        **shape("Y", height - size + 1, width - size + 1),
        "X": X,
        "WEIGHTS": WEIGHTS,
        "Y_IN": pointers,
        "Y_OUT": pointers,
        "FEATURES": outputs << 16 | inputs,
        "CONFIG": 2 * size * size << 16 | (size == 3) << 11 | lanes // 2 << 9 | mode,
        "LINE_BUFFER": constant % 2**16 << 16 | width,
    }


def expected(x, filters, y, qf, slide=correlate2d):
    for feature, weights in zip(x.astype(np.int64), filters, strict=True):
        y = (y + (slide(feature, weights, "valid") + 2**qf // 2 >> qf)).clip(-32768, 32767)
    return y


def output(chip, lane, *dimensions):
    data = chip.load(Y[lane], 2 * int(np.prod(dimensions)))
    return np.frombuffer(data, "<i2").reshape(dimensions)


def draw(bits, *dimensions):
    limit = 2 ** (bits - 1)
    return np.random.default_rng(dimensions).integers(-limit, limit, dimensions, dtype="<i2")


def random_job(chip, seeded):
    registers = job(
        *(seeded.randint(*limits) for limits in [(1, 3), (5, 12), (5, 64)]),
        size=seeded.choice([3, 5]),
        outputs=seeded.randint(1, 2),
        lanes=seeded.choice([1, 2, 4]),
        mode=seeded.getrandbits(3) << 6 | seeded.randrange(20),
        constant=seeded.getrandbits(16),
    )
    chip.hwce.write(**registers | {"X": L1.base + 2 * seeded.randrange(L1.size // 4)}, TRIGGER=1)


def test_features_are_summed_onto_y_in_and_saturate(chip):
    x, filters, y = draw(16, 3, 9, 11), draw(16, 2, 3, 5, 5), draw(16, 2, 5, 7)
    for address, array in (X, x), (WEIGHTS, filters), (Y[0], y):
        chip.store(address, array.tobytes())
    assert chip.hwce.run(**job(3, 9, 11, 5, outputs=2, mode=16), TRIGGER=1) == Error.NONE
    wanted = [expected(x, filters[n], y[n], 16, convolve2d) for n in range(2)]
    assert np.max(wanted) == 32767
    assert np.array_equal(output(chip, 0, 2, 5, 7), wanted)


def test_narrow_weights_give_a_map_for_each_lane(chip):
    x = draw(12, 2, 6, 64)
    chip.store(X, x.tobytes())
    for lanes, bits in (2, 8), (4, 4):
        filters = draw(bits, lanes, 2, 3, 3)
        packed = sum(filters[lane].astype(int) % 2**bits << lane * bits for lane in range(lanes))
        chip.store(WEIGHTS, packed.astype("<u2").tobytes())
        registers = job(2, 6, 64, 3, lanes=lanes, mode=NO_FLIP | NO_Y_IN | 5, constant=-7)
        assert chip.hwce.run(**registers, TRIGGER=1) == Error.NONE
        for lane in range(lanes):
            assert np.array_equal(output(chip, lane, 4, 62), expected(x, filters[lane], -7, 5))


def test_a_job_that_does_not_fit_is_refused(chip):
    assert chip.hwce.run(**job(1, 8, 65, 5), TRIGGER=1) == Error.LENGTH
    for address in L2.base, L1.end - 2:
        assert chip.hwce.run(**job(1, 8, 8, 5) | {"X": address}, TRIGGER=1) == Error.ADDRESS
    assert chip.hwce.read("JOB_SUBMITTED") == 0
