"""Published vectors and every mode of HWCRYPT, through the HAL and the registers."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine import core
from support import vectors
from support.firmware import EMULATORS, build_with_cases, printed_for

pytestmark = pytest.mark.slow

ECB, XTS, ROUND, PERMUTE, SPONGE, AEAD = range(6)
DECRYPT, RESUME, LAST, AAD = 0x10, 0x20, 0x40, 0x80
EBADMSG = 77  # picolibc's


@dataclass(frozen=True)
class Case:
    config: int
    input: bytes
    output: bytes
    key: bytes = b""
    iv: bytes = bytes(16)
    tag: bytes = bytes(16)
    tag_out: bytes | None = None
    error: int = 0
    staging: int = 0
    in_place: bool = False

    def as_c(self):
        blobs = (self.key.ljust(32, b"\0"), self.iv, self.tag, self.input)
        strings = ('"' + "".join(f"\\x{byte:02x}" for byte in blob) + '"' for blob in blobs)
        numbers = (len(self.input), self.staging, int(self.in_place))
        return f"{{{self.config}, {', '.join([*strings, *map(str, numbers)])}}},"

    def as_printed(self):
        return f"{self.error} {self.output.hex()} {(self.tag_out or self.tag).hex()}"


def both_ways(operation, key, plaintext, ciphertext, **details):
    yield Case(operation, plaintext, ciphertext, key, **details)
    yield Case(operation | DECRYPT, ciphertext, plaintext, key, **details)


def published(operation, cases, **details):
    for each in cases:
        iv = each.tweak or bytes(16)
        yield from both_ways(operation, each.key, each.plaintext, each.ciphertext, iv=iv, **details)


def sponge_config(rate_bits=128, rounds=20):
    return (rate_bits.bit_length() - 1) << 8 | rounds << 12


def nist_ecb(data, rng):
    for name in vectors.NIST_ECB_SETS:
        yield from published(ECB, rng.sample(vectors.nist_ecb(name), 8))


def nist_xts(data, rng):
    for form in vectors.NIST_XTS_FORMS:
        yield from published(XTS, rng.sample(vectors.nist_xts(form), 30))


def ieee_xts_apart_and_in_place(data, rng):
    for in_place in (False, True):
        yield from published(XTS, vectors.ieee_xts(data), in_place=in_place)


def keccak(data, rng):
    for states in vectors.keccak_f400_traces(data):
        for rounds in range(1, 21):
            yield Case(PERMUTE | sponge_config(rounds=rounds), states[20 - rounds], states[20])


def xts_in_tiles_against_openssl(data, rng):
    # Around a tile's edge, where stealing needs care, and one unit that is larger than L1.
    for length, staging in [*((n, 128) for n in (128, 129, 143, 144, 145, 271)), (70_001, 8192)]:
        key, tweak, text = rng.randbytes(32), rng.randbytes(16), rng.randbytes(length)
        sealed = Cipher(algorithms.AES(key), modes.XTS(tweak)).encryptor().update(text)
        yield from both_ways(XTS, key, text, sealed, iv=tweak, staging=staging, in_place=True)


def ecb_and_permutations_in_tiles(data, rng):
    key, text = rng.randbytes(16), rng.randbytes(400)
    sealed = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(text)
    yield from both_ways(ECB, key, text, sealed, staging=128)
    permuted = b"".join(core.keccak_f400(text[at : at + 50]) for at in range(0, 400, 50))
    yield Case(PERMUTE | sponge_config(), text, permuted, staging=128)


def single_rounds(data, rng):
    key, text = rng.randbytes(16), rng.randbytes(48)
    for flags in (0, DECRYPT, LAST, DECRYPT | LAST):
        result = core.aes_round(key, text, decrypt=bool(flags & DECRYPT), last=bool(flags & LAST))
        yield Case(ROUND | flags, text, result, key)


def sponge_at_every_rate_and_round_count(data, rng):
    for rate_bits in (1, 2, 4, 8, 16, 32, 64, 128):
        for rounds in (3, 6, 9, 12, 15, 18, 20):
            key, iv, text = rng.randbytes(16), rng.randbytes(16), rng.randbytes(rng.randint(1, 200))
            sealed = core.sponge_crypt(key, iv, text, rate_bits=rate_bits, rounds=rounds)
            config = SPONGE | sponge_config(rate_bits, rounds)
            yield from both_ways(config, key, text, sealed, iv=iv, staging=rng.choice([0, 128]))


def authenticated_encryption(data, rng):
    config = AEAD | sponge_config()
    for length, staging in ((0, 0), (33, 0), (300, 128)):
        key, iv, header, text = map(rng.randbytes, (16, 16, 21, length))
        sealed = core.sponge_seal(key, iv, text, aad=header)
        body, tag = sealed[:-16], sealed[-16:]
        begin = Case(config | AAD, header, header, key, iv, staging=staging, in_place=True)
        end = replace(begin, config=config | RESUME | LAST)
        yield from (begin, replace(end, input=text, output=body, tag_out=tag))
        opened = replace(end, config=end.config | DECRYPT, input=body, output=text, tag=tag)
        yield from (replace(begin, config=begin.config | DECRYPT), opened)
        if not staging:
            forged = replace(opened, tag=bytes([tag[0] ^ 1]) + tag[1:], error=-EBADMSG)
            yield from (replace(begin, config=begin.config | DECRYPT), forged)


GROUPS = [
    nist_ecb,
    nist_xts,
    ieee_xts_apart_and_in_place,
    keccak,
    xts_in_tiles_against_openssl,
    ecb_and_permutations_in_tiles,
    single_rounds,
    sponge_at_every_rate_and_round_count,
    authenticated_encryption,
]


@pytest.fixture(scope="module")
def cases(data):
    return {group: list(group(data, random.Random(1))) for group in GROUPS}


@pytest.fixture(scope="module")
def image(cases):
    return build_with_cases(Path(__file__).with_name("hwcrypt"), cases)


@pytest.fixture(scope="module", params=EMULATORS)
def printed(request, cases, image):
    return printed_for(cases, image, request.param)


@pytest.mark.parametrize("group", GROUPS)
def test_firmware_gets_the_right_answers(group, cases, printed):
    assert cases[group]
    assert printed[group] == [case.as_printed() for case in cases[group]]
