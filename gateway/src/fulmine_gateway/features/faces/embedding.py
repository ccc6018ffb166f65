"""dlib's embedding of a face: 128 numbers that lie close together for one person.

dlib holds Python's global lock for the tenth of a second that a face takes, which would stall the
frames and the web server. So it runs in a child process, which ends when its input does.
"""

import atexit
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from functools import lru_cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fulmine_base.errors import FulmineError

PORTRAIT = (96, 128)  # the size to which a face's box is scaled
NUMBER = np.dtype("<f2")
LENGTH = 128
BYTES = LENGTH * NUMBER.itemsize

_MARGIN = 48  # a portrait's edge is continued this far, since dlib looks at the whole head
_BROWS, _CHIN = 26, 122  # the rows of a portrait between which dlib's own detector would box it


def portrait(crop: NDArray[np.uint8]) -> Image.Image:
    return Image.fromarray(crop).resize(PORTRAIT, Image.Resampling.BICUBIC)


def embed(face: Image.Image) -> bytes:
    """A portrait's embedding, as it is stored."""
    return _ask(face.tobytes())


class _Child:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = ExitStack()
        atexit.register(self._end)

    def ask(self, pixels: bytes) -> bytes:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._end()
                line, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
                # In a group of its own, so that Ctrl-C is the parent's to handle.
                started = subprocess.Popen(line, stdin=pipe, stdout=pipe, process_group=0)
                self._process = self._cleanup.enter_context(started)
            assert self._process.stdin and self._process.stdout
            with suppress(BrokenPipeError):
                self._process.stdin.write(pixels)
                self._process.stdin.flush()
            answer = self._process.stdout.read(BYTES)
            if len(answer) != BYTES:
                raise FulmineError(f"face recognition ended with status {self._process.wait()}")
            return answer

    def _end(self) -> None:
        if self._process:
            self._process.kill()
        with suppress(BrokenPipeError):
            self._cleanup.close()


# A camera that loops over photos sends the same pixels again and again.
_ask = lru_cache(maxsize=256)(_Child().ask)


def _serve() -> None:
    import dlib

    # Importing that package would need pkg_resources, which setuptools no longer has.
    models = distribution("face-recognition-models").locate_file("face_recognition_models/models")
    landmarks = dlib.shape_predictor(f"{models}/shape_predictor_5_face_landmarks.dat")
    network = dlib.face_recognition_model_v1(f"{models}/dlib_face_recognition_resnet_model_v1.dat")
    width, height = PORTRAIT
    box = dlib.rectangle(_MARGIN, _MARGIN + _BROWS, _MARGIN + width - 1, _MARGIN + _CHIN)
    while len(pixels := sys.stdin.buffer.read(width * height)) == width * height:
        grey = np.pad(np.frombuffer(pixels, np.uint8).reshape(height, width), _MARGIN, "edge")
        image = np.dstack([grey] * 3)
        vector = network.compute_face_descriptor(image, landmarks(image, box))
        sys.stdout.buffer.write(np.array(vector, NUMBER).tobytes())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
