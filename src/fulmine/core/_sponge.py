"""HWCRYPT's Keccak-f[400] sponge engine."""

import hmac
from ctypes import create_string_buffer
from enum import Enum, auto

from fulmine.core._library import Bytes, checked_bytes, checked_int, library

_STATE = 50
_KEY = _IV = _TAG = 16
_RATES = (1, 2, 4, 8, 16, 32, 64, 128)
_ROUNDS = (3, 6, 9, 12, 15, 18, 20)


class _Job(Enum):
    CRYPT = auto()
    SEAL = auto()
    OPEN = auto()


def keccak_f400(state: Bytes, rounds: int = 20) -> bytes:
    """Permute 50 bytes. Fewer than 20 `rounds` are the last ones, as in FIPS 202's Keccak-p."""
    out = create_string_buffer(checked_bytes("state", state, _STATE), _STATE)
    library.fulmine_keccak_f400(out, checked_int("rounds", rounds, range(1, 21), "from 1 to 20"))
    return out.raw


def sponge_crypt(
    key: Bytes, iv: Bytes, data: Bytes, *, rate_bits: int = 128, rounds: int = 20
) -> bytes:
    """Encrypt or decrypt without authentication. Never use a 16-byte `iv` twice with one key."""
    return _sponge(key, iv, data, b"", rate_bits, rounds, _Job.CRYPT)[0]


def sponge_seal(
    key: Bytes, iv: Bytes, data: Bytes, aad: Bytes = b"", *, rate_bits: int = 128, rounds: int = 20
) -> bytes:
    """The ciphertext of `sponge_crypt`, followed by a 16-byte tag over `aad` and itself."""
    ciphertext, tag = _sponge(key, iv, data, aad, rate_bits, rounds, _Job.SEAL)
    return ciphertext + tag


def sponge_open(
    key: Bytes, iv: Bytes, data: Bytes, aad: Bytes = b"", *, rate_bits: int = 128, rounds: int = 20
) -> bytes:
    """Undo `sponge_seal`, or raise `ValueError` if the tag does not match."""
    data = checked_bytes("data", data)
    if len(data) < _TAG:
        raise ValueError(f"data must end in a {_TAG}-byte tag, but is {len(data)} bytes long")
    plaintext, tag = _sponge(key, iv, data[:-_TAG], aad, rate_bits, rounds, _Job.OPEN)
    if not hmac.compare_digest(tag, data[-_TAG:]):
        raise ValueError("the tag does not match: the data, key, iv, aad or settings differ")
    return plaintext


def _sponge(
    key: Bytes, iv: Bytes, data: Bytes, aad: Bytes, rate_bits: int, rounds: int, job: _Job
) -> tuple[bytes, bytes]:
    """The output, and the tag if the job has one."""
    key, iv = checked_bytes("key", key, _KEY), checked_bytes("iv", iv, _IV)
    data, aad = checked_bytes("data", data), checked_bytes("aad", aad)
    rate_bits = checked_int("rate_bits", rate_bits, _RATES, "a power of two from 1 to 128")
    rounds = checked_int("rounds", rounds, _ROUNDS, "a multiple of 3 up to 18, or 20")
    out = create_string_buffer(len(data))
    tag = None if job is _Job.CRYPT else create_string_buffer(_TAG)
    library.fulmine_golden_sponge(
        key, iv, rate_bits, rounds, job is _Job.OPEN, aad, len(aad), data, out, len(data), tag
    )
    return out.raw, tag.raw if tag else b""
