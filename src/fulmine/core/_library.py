"""The C functions behind `fulmine.core`, and the checks that keep bad arguments from them."""

import ctypes
from collections.abc import Container
from ctypes import c_bool, c_char_p, c_size_t, c_uint, c_void_p
from numbers import Integral

from fulmine.paths import core_library

Bytes = bytes | bytearray | memoryview

library = ctypes.CDLL(str(core_library()))

# The prototypes of core/include/fulmine/kernels.h and core/src/kernels/golden.h.
_IN_OUT_COUNT = (c_char_p, c_char_p, c_size_t)
library.fulmine_aes_round.argtypes = (c_char_p, c_bool, c_bool, *_IN_OUT_COUNT)
library.fulmine_keccak_f400.argtypes = (c_char_p, c_uint)
library.fulmine_golden_ecb.argtypes = (c_char_p, c_bool, *_IN_OUT_COUNT)
library.fulmine_golden_xts.argtypes = (c_char_p, c_char_p, c_bool, *_IN_OUT_COUNT)
library.fulmine_golden_sponge.argtypes = (
    *(c_char_p, c_char_p, c_uint, c_uint, c_bool),
    *(c_char_p, c_size_t, *_IN_OUT_COUNT, c_char_p),
)
library.fulmine_golden_hwce.argtypes = [c_void_p] * 3 + [c_size_t] * 4 + [c_uint] * 3 + [c_bool] * 2
library.fulmine_golden_hwce.restype = c_bool


def checked_bytes(name: str, value: Bytes, length: int | None = None) -> bytes:
    """`value` as `bytes`. Messages never quote it, since it may be a key."""
    if not isinstance(value, Bytes):
        raise ValueError(f"{name} must be bytes, not {type(value).__name__}")
    value = bytes(value)
    if length is not None and len(value) != length:
        raise ValueError(f"{name} must be {length} bytes long, not {len(value)}")
    return value


def checked_int(name: str, value: object, allowed: Container[int], described: str) -> int:
    """`value` as an `int`; NumPy's integers count, floats and booleans do not."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) not in allowed:
        raise ValueError(f"{name} must be {described}, not {value!r}")
    return int(value)
