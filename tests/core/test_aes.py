"""AES in `fulmine.core`, against published vectors and OpenSSL."""

import random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine import core
from support import vectors

KEY = b"\x11" * 16 + b"\x22" * 16
TWEAK = bytes(16)


def assert_xts(cases):
    for case in cases:
        assert core.xts_encrypt(case.key, case.tweak, case.plaintext) == case.ciphertext, case
        assert core.xts_decrypt(case.key, case.tweak, case.ciphertext) == case.plaintext, case


@pytest.mark.parametrize("form", vectors.NIST_XTS_FORMS)
def test_nist_xts(form):
    cases = vectors.nist_xts(form)
    assert len(cases) == 800
    assert_xts(cases)


def test_ieee_xts(data):
    cases = vectors.ieee_xts(data)
    assert [case.count for case in cases] == [*range(1, 10), *range(15, 20)]
    assert_xts(cases)


@pytest.mark.parametrize("name", vectors.NIST_ECB_SETS)
def test_nist_ecb(name):
    cases = vectors.nist_ecb(name)
    assert len(cases) >= 14
    for case in cases:
        assert core.ecb_encrypt(case.key, case.plaintext) == case.ciphertext, case
        assert core.ecb_decrypt(case.key, case.ciphertext) == case.plaintext, case


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        (0x3333333333, "c454185e6a16936e39334038acef838bfb186fff7480adc4289382ecd6d394f0"),
        (255, "a330ed40d10d747caa4a14fded2f8de4"),
        (256, "7e4a75086c1090f6baff1f2df9b1e5ca"),
    ],
)
def test_unit_numbers_are_little_endian(unit, expected):
    plaintext = b"\x44" * (len(expected) // 2)
    assert core.xts_encrypt(KEY, unit.to_bytes(16, "little"), plaintext).hex() == expected


@pytest.mark.parametrize("length", [16, 17, 31, 32, 511, 529, 8192, 65_553, 1_000_003])
def test_xts_equals_openssl(length):
    seeded = random.Random(length)
    key, tweak, plaintext = (seeded.randbytes(n) for n in (32, 16, length))
    expected = Cipher(algorithms.AES(key), modes.XTS(tweak)).encryptor().update(plaintext)
    assert_xts([vectors.Vector(0, key, plaintext, expected, tweak)])


def test_equal_key_halves_give_xex():
    half, plaintext = KEY[:16], b"\x44" * 16
    aes = Cipher(algorithms.AES(half), modes.ECB()).encryptor().update
    mask = int.from_bytes(aes(TWEAK))

    def masked(block):
        return (int.from_bytes(block) ^ mask).to_bytes(16)

    assert core.xts_encrypt(half + half, TWEAK, plaintext) == masked(aes(masked(plaintext)))


# From Intel's "Advanced Encryption Standard (AES) New Instructions Set", highest byte first.
@pytest.mark.parametrize(
    ("decrypt", "last", "expected"),
    [
        (False, False, "a8311c2f9fdba3c58b104b58ded7e595"),
        (False, True, "c7fb881e938c5964177ec42553fdc611"),
        (True, False, "138ac342faea2787b58eb95eb730392a"),
        (True, True, "c5a391ef6b317f95d410637b72a593d0"),
    ],
)
def test_single_rounds_equal_intels_examples(decrypt, last, expected):
    state = bytes.fromhex("7b5b54657374566563746f725d53475d")[::-1]
    key = bytes.fromhex("48692853686179295b477565726f6e5d")[::-1]
    result = core.aes_round(key, state * 3, decrypt=decrypt, last=last)
    assert result == bytes.fromhex(expected)[::-1] * 3


def test_any_bytes_like_argument_is_taken_and_left_alone():
    plaintext = bytearray(range(40))
    result = core.xts_encrypt(bytearray(KEY), memoryview(TWEAK), memoryview(plaintext)[::2])
    assert result == core.xts_encrypt(KEY, TWEAK, bytes(range(0, 40, 2)))
    assert plaintext == bytes(range(40))


@pytest.mark.parametrize("function", [core.xts_encrypt, core.xts_decrypt])
@pytest.mark.parametrize(
    ("key", "tweak", "text", "message"),
    [
        (KEY, TWEAK, b"", "at least 16 bytes long, not 0"),
        (KEY, TWEAK, bytes(15), "at least 16 bytes long, not 15"),
        (KEY[:16], TWEAK, bytes(16), "key must be 32 bytes long, not 16"),
        (KEY * 2, TWEAK, bytes(16), "key must be 32 bytes long, not 64"),
        (KEY.hex(), TWEAK, bytes(16), "^key must be bytes, not str$"),
        (KEY, bytes(8), bytes(16), "tweak must be 16 bytes long"),
        (KEY, 16, bytes(16), "tweak must be bytes, not int"),
        (KEY, TWEAK, None, "data must be bytes"),
    ],
)
def test_bad_xts_arguments_are_named(function, key, tweak, text, message):
    with pytest.raises(ValueError, match=message):
        function(key, tweak, text)


@pytest.mark.parametrize("function", [core.ecb_encrypt, core.ecb_decrypt, core.aes_round])
def test_block_functions_take_whole_blocks_and_short_keys_only(function):
    assert function(KEY[:16], b"") == b""
    with pytest.raises(ValueError, match="multiple of 16"):
        function(KEY[:16], bytes(17))
    with pytest.raises(ValueError, match="key must be 16 bytes"):
        function(KEY, bytes(16))
