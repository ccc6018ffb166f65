"""The camera against NumPy's and Pillow's view of the same photos."""

import numpy as np
from PIL import Image

from fulmine.memory_map import L2
from scenarios.harness.board import PHOTOS
from scenarios.harness.recorder import Error

ENABLE, RGB = 1, 2
_, HEIGHT, WIDTH, _ = PHOTOS.shape


def capture(chip, lines, bytes_per_pixel):
    assert chip.camera.run(ADDRESS=L2.base, LINES=lines, START=1) == Error.NONE
    return chip.load(L2.base, chip.camera.read("STORED") * WIDTH * bytes_per_pixel)


def last_photo(chip):
    return PHOTOS[chip.camera.read("FRAME") % len(PHOTOS)]


def random_job(chip, seeded):
    chip.camera.write(
        CONTROL=ENABLE | seeded.choice([0, RGB]),
        ADDRESS=L2.base + seeded.randrange(L2.size // 2),
        LINES=seeded.randint(1, HEIGHT),
        START=1,
    )


def test_strips_make_up_a_frame_and_end_with_it(chip):
    assert chip.camera.read("SHAPE") == HEIGHT << 16 | WIDTH
    chip.camera.write(CONTROL=ENABLE | RGB)
    strips = [capture(chip, 4, 3) for _ in range(3)]
    assert b"".join(strips) == last_photo(chip).tobytes()


def test_grey_frames_follow_each_other_around_the_loop(chip):
    chip.camera.write(CONTROL=ENABLE)
    numbers = []
    for _ in range(len(PHOTOS) + 1):
        grey = np.frombuffer(capture(chip, HEIGHT, 1), np.uint8).reshape(HEIGHT, WIDTH)
        assert np.array_equal(grey, Image.fromarray(last_photo(chip)).convert("L"))
        numbers.append(chip.camera.read("FRAME"))
    assert np.diff(numbers).tolist() == [1] * len(PHOTOS)


def test_a_buffer_past_l2_is_refused(chip):
    job = {"CONTROL": ENABLE, "ADDRESS": L2.end - WIDTH}
    assert chip.camera.run(**job, LINES=2, START=1) == Error.ADDRESS
    assert chip.camera.run(**job, LINES=0, START=1) == Error.LENGTH
