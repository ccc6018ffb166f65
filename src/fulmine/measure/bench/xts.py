"""XTS in the core against OpenSSL's EVP, both called from C on the same 8 kB units."""

import ctypes
import mmap
import os
from collections.abc import Callable
from pathlib import Path

from fulmine import paths
from fulmine.measure.bench import Options, Row
from fulmine.measure.bench._timing import alternate
from fulmine_base.errors import FulmineError

ROWS = ("xts",)

_UNIT_BYTES = 8192
# Enough that Python's call and the key set-up are under a thousandth of the time.
_UNITS_PER_CALL = 8192


def run(options: Options) -> list[Row]:
    loops = _load_loops()
    key, plaintext = os.urandom(32), os.urandom(_UNIT_BYTES)
    source = _aligned_unit()
    source.raw = plaintext
    target = _aligned_unit()

    def side(name: str) -> Callable[[], float]:
        loop = loops[name]
        loop.restype = ctypes.c_bool

        def encrypt() -> float:
            if not loop(key, source, target, _UNIT_BYTES, _UNITS_PER_CALL):
                raise FulmineError("OpenSSL refused to encrypt with XTS-AES-128")
            return _UNIT_BYTES * _UNITS_PER_CALL / 1e6

        return encrypt

    ours, peer = side("loop_fulmine"), side("loop_openssl")
    ours()
    ciphertext = target.raw
    peer()
    if target.raw != ciphertext:
        raise FulmineError("the core and OpenSSL disagree on XTS")

    loops.peer_version.restype = ctypes.c_char_p
    peer_name = f"OpenSSL {loops.peer_version().decode()} EVP, from C"
    return [Row.from_rates("xts", "MB/s", *alternate(ours, peer, options), peer_name)]


def _aligned_unit() -> ctypes.Array[ctypes.c_char]:
    """Whole pages, so that the figure does not depend on where the heap puts a buffer."""
    return (ctypes.c_char * _UNIT_BYTES).from_buffer(mmap.mmap(-1, _UNIT_BYTES))


def _load_loops() -> ctypes.CDLL:
    from fulmine_base.cache import cached, run_tool

    source, include = paths.share("core", "bench", "xts_loops.c"), paths.share("core", "include")

    def build(folder: Path) -> None:
        flags = ["-O2", "-shared", "-fPIC", f"-I{include}"]
        argv = ["cc", *flags, str(source), "-lcrypto", "-o", "loops.so"]
        run_tool("Building the XTS benchmark, which needs libssl-dev", argv, cwd=folder)

    folder = cached("bench-xts", [source, include / "fulmine" / "kernels.h"], build)
    # The loops take the core from this process, so one build serves every installation.
    ctypes.CDLL(str(paths.core_library()), ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(str(folder / "loops.so"))
