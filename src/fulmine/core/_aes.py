"""HWCRYPT's AES-128 engine."""

from ctypes import create_string_buffer

from fulmine.core._library import Bytes, checked_bytes, library

_BLOCK = 16
_KEY = 16


def xts_encrypt(key: Bytes, tweak: Bytes, data: Bytes) -> bytes:
    """Encrypt one XTS-AES-128 data unit of 16 bytes or more.

    `key` is 32 bytes: the data key, then the tweak key. `tweak` is 16 bytes, such as the unit's
    number in little-endian order.
    """
    return _xts(key, tweak, data, decrypt=False)


def xts_decrypt(key: Bytes, tweak: Bytes, data: Bytes) -> bytes:
    """Undo `xts_encrypt`."""
    return _xts(key, tweak, data, decrypt=True)


def ecb_encrypt(key: Bytes, data: Bytes) -> bytes:
    """Encrypt whole 16-byte blocks, each on its own, with a 16-byte key."""
    return _ecb(key, data, decrypt=False)


def ecb_decrypt(key: Bytes, data: Bytes) -> bytes:
    """Undo `ecb_encrypt`."""
    return _ecb(key, data, decrypt=True)


def aes_round(round_key: Bytes, data: Bytes, *, decrypt: bool = False, last: bool = False) -> bytes:
    """One round on each 16-byte block, as x86's AESENC, AESENCLAST, AESDEC and AESDECLAST."""
    round_key = checked_bytes("round_key", round_key, _KEY)
    data = _whole_blocks(data)
    out = create_string_buffer(len(data))
    library.fulmine_aes_round(round_key, decrypt, last, data, out, len(data) // _BLOCK)
    return out.raw


def _xts(key: Bytes, tweak: Bytes, data: Bytes, *, decrypt: bool) -> bytes:
    key = checked_bytes("key", key, 2 * _KEY)
    tweak = checked_bytes("tweak", tweak, _BLOCK)
    data = checked_bytes("data", data)
    if len(data) < _BLOCK:
        raise ValueError(f"data must be at least {_BLOCK} bytes long, not {len(data)}")
    out = create_string_buffer(len(data))
    library.fulmine_golden_xts(key, tweak, decrypt, data, out, len(data))
    return out.raw


def _ecb(key: Bytes, data: Bytes, *, decrypt: bool) -> bytes:
    key = checked_bytes("key", key, _KEY)
    data = _whole_blocks(data)
    out = create_string_buffer(len(data))
    library.fulmine_golden_ecb(key, decrypt, data, out, len(data) // _BLOCK)
    return out.raw


def _whole_blocks(data: Bytes) -> bytes:
    data = checked_bytes("data", data)
    if len(data) % _BLOCK:
        raise ValueError(f"data must be a multiple of {_BLOCK} bytes long, not {len(data)}")
    return data
