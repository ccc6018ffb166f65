"""The portable cipher modes under the Zephyr crypto drivers, against OpenSSL."""

import ctypes
import errno
import subprocess
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM
from hypothesis import given
from hypothesis import strategies as st

LIB = Path(__file__).parents[2] / "firmware/lib"
GUARD = b"\xa5" * 16
BATCH = ctypes.create_string_buffer(bytes(256) + GUARD, 256 + len(GUARD))
Ecb = ctypes.CFUNCTYPE(c_int, c_void_p, c_bool, c_void_p, c_void_p, c_size_t)


class BlockCipher(ctypes.Structure):
    _fields_ = (("ecb", Ecb), ("key", c_void_p), ("batch", c_void_p), ("batch_size", c_size_t))


class Aead(ctypes.Structure):
    _fields_ = (
        ("nonce", c_char_p),
        ("nonce_length", c_size_t),
        ("ad", c_char_p),
        ("ad_length", c_size_t),
        ("tag", c_void_p),
        ("tag_length", c_size_t),
    )


def openssl(key, mode, data, encrypt=True):
    cipher = Cipher(algorithms.AES(key), mode)
    return (cipher.encryptor() if encrypt else cipher.decryptor()).update(data)


def block_cipher(key, fail_at=None):
    """OpenSSL's ECB as the C callback; call number `fail_at` times out.

    The key's first byte chooses the size of the batch.
    """
    calls = []

    def ecb(_, encrypt, source, target, length):
        calls.append(length)
        if len(calls) == fail_at:
            return -errno.ETIMEDOUT
        result = openssl(key, modes.ECB(), ctypes.string_at(source, length), encrypt)
        ctypes.memmove(target, result, length)
        return 0

    return ctypes.byref(
        BlockCipher(Ecb(ecb), None, ctypes.addressof(BATCH), 256 - key[0] % 16 * 16)
    )


def mutable(data):
    return ctypes.create_string_buffer(data, len(data))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("modes") / "modes.so"
    flags = ["-std=c11", "-O1", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    # A misaligned word would trap on some harts.
    flags += ["-fsanitize=alignment", "-fsanitize-undefined-trap-on-error"]
    sources = sorted(LIB.glob("modes/*.c"))
    subprocess.run(["cc", *flags, "-I", LIB / "include", *sources, "-o", path], check=True)
    return ctypes.CDLL(str(path))


@pytest.fixture(scope="module")
def run(library):
    """`run("cbc", *leading arguments, data=...)` gives (status, output).

    The data's bytes choose how the buffers are aligned.
    """

    def call(mode, *arguments, data, in_place=False):
        start, source_start = sum(data) % 4, sum(data) // 4 % 4
        out = mutable(GUARD[:start] + (data if in_place else b"?" * len(data)) + GUARD)
        target = ctypes.byref(out, start)
        source = ctypes.byref(mutable(bytes(source_start) + data + GUARD), source_start)
        function = getattr(library, f"fulmine_modes_{mode}")
        status = function(*arguments, target if in_place else source, target, c_size_t(len(data)))
        assert out.raw[:start] + out.raw[start + len(data) :] == GUARD[:start] + GUARD
        assert BATCH.raw == bytes(256) + GUARD
        return status, out.raw[start : start + len(data)]

    return call


def run_aead(run, mode, cipher, encrypt, nonce, ad, tag, data, in_place=False):
    buffer = ctypes.create_string_buffer(tag + GUARD)
    aead = Aead(nonce, len(nonce), ad, len(ad), ctypes.addressof(buffer), len(tag))
    status, out = run(mode, cipher, encrypt, ctypes.byref(aead), data=data, in_place=in_place)
    assert buffer.raw[len(tag) : -1] == GUARD
    return status, out, buffer.raw[: len(tag)]


def sized(least, most):
    """Evenly spread lengths: `st.binary` alone seldom crosses a 256-byte batch."""
    return st.integers(least, most).flatmap(lambda n: st.binary(min_size=n, max_size=n))


block = sized(16, 16)


def halves(data):
    """Two pieces, of which the first has whole blocks."""
    cut = len(data) // 32 * 16
    return [slice(cut), slice(cut, None)] if cut else [slice(None)]


@given(block, sized(0, 700), st.booleans(), st.booleans())
def test_ecb(run, key, data, encrypt, in_place):
    data = data[: len(data) // 16 * 16]
    result = run("ecb", block_cipher(key), encrypt, data=data, in_place=in_place)
    assert result == (0, openssl(key, modes.ECB(), data, encrypt))


@given(block, block, sized(0, 700), st.booleans(), st.booleans())
def test_cbc(run, key, iv, data, encrypt, in_place):
    data = data[: len(data) // 16 * 16]
    expected, chain = openssl(key, modes.CBC(iv), data, encrypt), mutable(iv)
    for piece in halves(data):
        result = run("cbc", block_cipher(key), encrypt, chain, data=data[piece], in_place=in_place)
        assert result == (0, expected[piece])


@given(block, block | st.just(b"\xff" * 15 + b"\xfa"), sized(0, 700), st.booleans())
def test_ctr(run, key, first, data, in_place):
    expected = openssl(key, modes.CTR(first), data)
    arguments = ("ctr", block_cipher(key), mutable(first), c_size_t(16))
    for piece in halves(data):
        assert run(*arguments, data=data[piece], in_place=in_place) == (0, expected[piece])


def test_a_short_counter_wraps_alone_and_never_repeats(run):
    key, nonce = bytes(16), b"\x07" * 15
    counters = b"".join(nonce + bytes([(250 + n) % 256]) for n in range(256))
    arguments = ("ctr", block_cipher(key), mutable(counters[:16]), c_size_t(1))
    assert run(*arguments, data=bytes(4096)) == (0, openssl(key, modes.ECB(), counters))
    assert run(*arguments, data=bytes(4097))[0] == -errno.EINVAL


# Ones throughout make the most carries in GHASH's integer products.
dense = block | st.just(b"\xff" * 16)


@given(dense, dense, sized(0, 100))
def test_ghash_with_any_key(library, hash_key, first, rest):
    """OpenSSL's hash key cannot be chosen, so this is algorithm 1 of SP 800-38D."""
    data, expected, state = first + rest, 0, mutable(bytes(16))
    for at in range(0, len(data), 16):
        factor = expected ^ int.from_bytes(data[at : at + 16].ljust(16, b"\0"))
        expected, power = 0, int.from_bytes(hash_key)
        for bit in reversed(range(128)):
            expected ^= power * (factor >> bit & 1)
            power = power >> 1 ^ (power & 1) * (0xE1 << 120)
    for piece in halves(data):
        library.fulmine_modes_ghash(hash_key, state, data[piece], c_size_t(len(data[piece])))
    assert state.raw == expected.to_bytes(16)


@given(block, block, sized(16, 700), st.booleans(), st.booleans())
def test_xts(run, key, tweak, data, encrypt, in_place):
    tweak_key = bytes(byte ^ 0x5C for byte in key)
    expected = openssl(key + tweak_key, modes.XTS(tweak), data, encrypt)
    mask = ctypes.create_string_buffer(openssl(tweak_key, modes.ECB(), tweak))
    for piece in halves(data):
        result = run("xts", block_cipher(key), encrypt, mask, data=data[piece], in_place=in_place)
        assert result == (0, expected[piece])


def check_aead(run, mode, key, nonce, ad, plain, sealed, in_place):
    cipher, text, tag = block_cipher(key), sealed[: len(plain)], sealed[len(plain) :]
    blank, forged = bytes(len(tag)), tag[:-1] + bytes([tag[-1] ^ 1])
    assert run_aead(run, mode, cipher, True, nonce, ad, blank, plain, in_place) == (0, text, tag)
    assert run_aead(run, mode, cipher, False, nonce, ad, tag, text, in_place) == (0, plain, tag)
    refused = run_aead(run, mode, cipher, False, nonce, ad, forged, text, in_place)
    assert refused[:2] == (-errno.EBADMSG, bytes(len(plain)))


@given(block, sized(7, 13), sized(0, 40), sized(0, 300), st.integers(2, 8), st.booleans())
def test_ccm(run, key, nonce, ad, plain, half_tag, in_place):
    sealed = AESCCM(key, 2 * half_tag).encrypt(nonce, plain, ad)
    check_aead(run, "ccm", key, nonce, ad, plain, sealed, in_place)


@pytest.mark.parametrize("length", [0xFEFF, 0xFF00])
def test_ccm_length_prefix_of_long_associated_data(run, length):
    key, nonce, ad = bytes(16), bytes(13), b"a" * length
    check_aead(run, "ccm", key, nonce, ad, b"x", AESCCM(key).encrypt(nonce, b"x", ad), False)


@given(
    block,
    sized(12, 12) | sized(8, 40),
    sized(0, 40),
    sized(0, 300),
    st.sampled_from([4, 8, 12, 13, 16]),
    st.booleans(),
)
def test_gcm(run, key, nonce, ad, plain, tag_length, in_place):
    sealed = AESGCM(key).encrypt(nonce, plain, ad)[: len(plain) + tag_length]
    check_aead(run, "gcm", key, nonce, ad, plain, sealed, in_place)


@pytest.mark.parametrize("encrypt", [True, False], ids=["encrypt", "decrypt"])
@pytest.mark.parametrize(("mode", "reference"), [("ccm", AESCCM), ("gcm", AESGCM)])
@given(key=block, nonce=sized(8, 13), ad=sized(0, 40), plain=sized(1, 300), gap=st.integers(0, 60))
def test_the_output_may_replace_a_packets_header(
    library, mode, reference, encrypt, key, nonce, ad, plain, gap
):
    sealed = reference(key).encrypt(nonce, plain, ad)
    text = sealed[: len(plain)]
    packet = mutable(nonce + ad + (plain + bytes(16) if encrypt else sealed))
    start = ctypes.addressof(packet)
    source = start + len(nonce + ad)
    target, tag = max(start, source - gap), source + len(plain)
    aead = Aead(c_char_p(start), len(nonce), c_char_p(start + len(nonce)), len(ad), tag, 16)
    buffers = (c_void_p(source), c_void_p(target), c_size_t(len(plain)))
    function = getattr(library, f"fulmine_modes_{mode}")
    assert function(block_cipher(key), encrypt, ctypes.byref(aead), *buffers) == 0
    assert ctypes.string_at(target, len(plain)) == (text if encrypt else plain)
    assert ctypes.string_at(tag, 16) == sealed[len(plain) :]


@pytest.mark.parametrize(
    ("mode", "nonce", "tag", "length"),
    [
        ("ccm", 6, 8, 1),
        ("ccm", 14, 8, 1),
        ("ccm", 13, 5, 1),
        ("ccm", 13, 18, 1),
        ("ccm", 13, 8, 65536),
        ("gcm", 0, 16, 1),
        ("gcm", 12, 0, 1),
        ("gcm", 12, 17, 1),
    ],
)
def test_undefined_aead_sizes_are_refused(run, mode, nonce, tag, length):
    cipher = block_cipher(bytes(16))
    result = run_aead(run, mode, cipher, True, bytes(nonce), b"", bytes(tag), bytes(length))
    assert result[:2] == (-errno.EINVAL, b"?" * length)


def test_partial_blocks_are_refused(run):
    cipher = block_cipher(bytes(16))
    assert run("cbc", cipher, True, bytes(16), data=bytes(17))[0] == -errno.EINVAL
    assert run("ecb", cipher, True, data=bytes(17))[0] == -errno.EINVAL
    assert run("xts", cipher, True, bytes(16), data=bytes(15))[0] == -errno.EINVAL


@pytest.mark.parametrize("fail_at", [1, 2, 3])
@pytest.mark.parametrize("mode", ["ecb", "cbc", "ctr", "xts", "ccm", "gcm"])
def test_an_engine_error_is_passed_on(run, mode, fail_at):
    cipher, iv, data = block_cipher(bytes(16), fail_at), bytes(16), bytes(1024)
    mask = ctypes.create_string_buffer(b"\1", 16)
    leading = {
        "ecb": (True,),
        "cbc": (False, mutable(iv)),
        "ctr": (mutable(iv), c_size_t(4)),
        "xts": (True, mask),
    }
    if mode in leading:
        status = run(mode, cipher, *leading[mode], data=data)[0]
    else:
        status = run_aead(run, mode, cipher, True, bytes(12), b"", iv, data)[0]
    assert status == -errno.ETIMEDOUT
