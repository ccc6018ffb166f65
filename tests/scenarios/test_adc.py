"""The ADC against NumPy's view of the same input."""

import numpy as np

from fulmine.memory_map import L2
from scenarios.harness import board
from scenarios.harness.recorder import Error

ENABLE, WIDE = 1, 2


def sample(chip, frames, channels, dtype):
    """What the ADC stores, and the frames of the input from which it should come."""
    assert chip.adc.run(ADDRESS=L2.base, FRAMES=frames, START=1) == Error.NONE
    assert chip.adc.read("STORED") == frames
    data = chip.load(L2.base, frames * channels * np.dtype(dtype).itemsize)
    stored = np.frombuffer(data, dtype).reshape(frames, channels)
    return stored, board.ADC_SAMPLES.take(stored[0, 0] + np.arange(frames), axis=0, mode="wrap")


def random_job(chip, seeded):
    chip.adc.write(
        CONTROL=ENABLE | seeded.choice([0, WIDE]),
        SELECT=seeded.randint(1, 31),
        ADDRESS=L2.base + 4 * seeded.randrange(L2.size // 8),
        FRAMES=seeded.randint(1, 100),
        START=1,
    )


def test_the_input_describes_itself(chip):
    assert (chip.adc.read("CHANNELS"), chip.adc.read("RATE")) == (5, board.ADC_RATE_MHZ)
    assert chip.adc.read("DESCRIPTOR_LENGTH") == len(board.ADC_DESCRIPTOR)
    descriptor = b""
    for offset in range(0, 20, 4):
        chip.adc.write(DESCRIPTOR_OFFSET=offset)
        descriptor += chip.adc.read("DESCRIPTOR_DATA").to_bytes(4, "little")
    assert descriptor == board.ADC_DESCRIPTOR.ljust(20, b"\0")


def test_narrow_samples_saturate(chip):
    chip.adc.write(CONTROL=ENABLE)
    stored, played = sample(chip, 40, 5, "<i2")
    assert abs(played).max() > 32768
    assert np.array_equal(stored, played.clip(-32768, 32767))


def test_buffers_follow_each_other_around_the_loop(chip):
    chip.adc.write(CONTROL=ENABLE | WIDE, SELECT=0b10001)
    first, played = sample(chip, 600, 2, "<i4")
    assert np.array_equal(first, played[:, [0, 4]])
    second, played = sample(chip, 600, 2, "<i4")
    assert np.array_equal(second, played[:, [0, 4]])
    assert second[0, 0] == (first[-1, 0] + 1) % len(board.ADC_SAMPLES)
    assert (chip.adc.read("FIRST"), chip.adc.read("LOST")) == (600, 0)


def test_a_buffer_past_l2_is_refused(chip):
    job = {"CONTROL": ENABLE, "ADDRESS": L2.end - 100}
    assert chip.adc.run(**job, FRAMES=11, START=1) == Error.ADDRESS
    assert chip.adc.run(**job, FRAMES=0, START=1) == Error.LENGTH
