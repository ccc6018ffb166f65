"""HASK's six algorithms through the HAL: published vectors, and random cases against OpenSSL."""

import hashlib
import random
import re
from pathlib import Path
from typing import NamedTuple

import cryptography_vectors
import pytest
from cryptography.hazmat.decrepit.ciphers import algorithms as decrepit
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from support.firmware import EMULATORS, build_with_cases, printed_for
from support.vectors import NIST_ECB_SETS

pytestmark = pytest.mark.slow

BLOWFISH, CAST128, IDEA, AES, MD5, SHA1, AES_AFTER_SLEEP = range(7)
EINVAL, ENOTSUP = 22, 134  # picolibc's

# Each cipher's twin, block size and key sizes.
CIPHERS = {
    BLOWFISH: (decrepit.Blowfish, 8, [4, 5, 16, 17, 55, 56]),
    CAST128: (decrepit.CAST5, 8, range(5, 17)),
    IDEA: (decrepit.IDEA, 8, [16] * 4),
    AES: (algorithms.AES, 16, [16, 24, 32] * 4),
}


class Case(NamedTuple):
    algorithm: int
    input: bytes
    output: bytes
    key: bytes = b""
    encrypt: bool = True
    in_place: bool = False
    error: int = 0

    def as_c(self):
        def blob(data):
            return '"' + "".join(f"\\x{byte:02x}" for byte in data) + f'", {len(data)}'

        flags = f"{self.algorithm}, {self.encrypt:d}, {self.in_place:d}"
        return f"{{{flags}, {blob(self.key)}, {blob(self.input)}}},"

    def as_printed(self):
        return f"{self.error} {self.output.hex()}"


def published(name, first_field):
    with cryptography_vectors.open_vector_file(name, "r") as file:
        records = re.split(rf"^(?={first_field})", file.read(), flags=re.MULTILINE)[1:]
    assert records
    return [dict(re.findall(r"^(\w+) = (\w+)", each.upper(), re.MULTILINE)) for each in records]


def both_ways(algorithm, key, plaintext, ciphertext, in_place=False):
    yield Case(algorithm, plaintext, ciphertext, key, True, in_place)
    yield Case(algorithm, ciphertext, plaintext, key, False, in_place)


def cipher_vectors(algorithm, name, rng, at_most):
    records = published(f"ciphers/{name}", "COUNT")
    for record in rng.sample(records, min(at_most, len(records))):
        fields = (bytes.fromhex(record[each]) for each in ("KEY", "PLAINTEXT", "CIPHERTEXT"))
        yield from both_ways(algorithm, *fields)


def hash_vectors(algorithm, name):
    for record in published(f"hashes/{name}", "Len"):
        message = bytes.fromhex(record["MSG"])[: int(record["LEN"]) // 8]
        yield Case(algorithm, message, bytes.fromhex(record["MD"]))


def against_openssl(algorithm, key, text, in_place=False):
    sealed = Cipher(CIPHERS[algorithm][0](key), modes.ECB()).encryptor().update(text)
    return both_ways(algorithm, key, text, sealed, in_place)


def nist_aes(rng, share):
    for bits in 128, 192, 256:
        for name in NIST_ECB_SETS:
            yield from cipher_vectors(AES, f"AES/ECB/ECB{name}{bits}.rsp", rng, share // 2)


def schneiers_blowfish(rng, share):
    return cipher_vectors(BLOWFISH, "Blowfish/bf-ecb.txt", rng, share)


def rfc_2144_cast128(rng, share):
    return cipher_vectors(CAST128, "CAST5/cast5-ecb.txt", rng, share)


def nessie_idea(rng, share):
    return cipher_vectors(IDEA, "IDEA/idea-ecb.txt", rng, share)


def rfc_1321_md5(rng, share):
    return hash_vectors(MD5, "MD5/rfc-1321.txt")


def nist_sha1(rng, share):
    yield from hash_vectors(SHA1, "SHA1/SHA1ShortMsg.rsp")
    yield from list(hash_vectors(SHA1, "SHA1/SHA1LongMsg.rsp"))[:share]


def random_keys_and_texts(rng, share):
    for algorithm, (_, block, sizes) in CIPHERS.items():
        for size in sizes:
            text = rng.randbytes(block * rng.randint(1, 20))
            yield from against_openssl(algorithm, rng.randbytes(size), text, rng.random() < 0.5)


def more_blocks_than_a_job_takes(rng, share):
    for algorithm in AES, CAST128:
        text = rng.randbytes(CIPHERS[algorithm][1] * 258)
        yield from against_openssl(algorithm, rng.randbytes(16), text, in_place=True)


def idea_where_zero_stands_for_65536(rng, share):
    def edges(words):
        return b"".join(rng.choices([b"\0\0", b"\0\1", b"\xff\xff", b"\x80\0", b"\1\0"], k=words))

    for key in bytes(16), b"\xff" * 16, edges(8), edges(8):
        yield from against_openssl(IDEA, key, bytes(8) + edges(4 * 20))


def hashes_around_the_ends_of_blocks_and_jobs(rng, share):
    for length in 55, 56, 63, 64, 65, 119, 128, 64 * 257 + 3:
        message = rng.randbytes(length)
        yield Case(MD5, message, hashlib.md5(message).digest())
        yield Case(SHA1, message, hashlib.sha1(message).digest())


def aes_across_deep_sleep(rng, share):
    for case in against_openssl(AES, rng.randbytes(16), rng.randbytes(32)):
        yield case._replace(algorithm=AES_AFTER_SLEEP)


def wrong_lengths(rng, share):
    for algorithm, sizes in (BLOWFISH, (0, 3, 57)), (CAST128, (4, 17)), (IDEA, (15, 17)):
        yield from (Case(algorithm, bytes(8), b"", bytes(size), error=-EINVAL) for size in sizes)
    yield Case(AES, bytes(16), b"", bytes(20), error=-ENOTSUP)
    yield from (Case(each, bytes(12), b"", bytes(16), error=-EINVAL) for each in CIPHERS)


GROUPS = [
    nist_aes,
    schneiers_blowfish,
    rfc_2144_cast128,
    nessie_idea,
    rfc_1321_md5,
    nist_sha1,
    random_keys_and_texts,
    more_blocks_than_a_job_takes,
    idea_where_zero_stands_for_65536,
    hashes_around_the_ends_of_blocks_and_jobs,
    aes_across_deep_sleep,
    wrong_lengths,
]


@pytest.fixture(scope="module", params=[12, pytest.param(2000, marks=pytest.mark.soak)])
def cases(request):
    """The parameter is how many vectors of a long file are taken."""
    return {group: list(group(random.Random(1), request.param)) for group in GROUPS}


@pytest.fixture(scope="module")
def image(cases):
    return build_with_cases(Path(__file__).parents[1] / "firmware/hask", cases)


@pytest.fixture(scope="module", params=EMULATORS)
def printed(request, cases, image):
    return printed_for(cases, image, request.param)


@pytest.mark.parametrize("group", GROUPS)
def test_firmware_gets_the_right_answers(group, cases, printed):
    assert cases[group]
    assert printed[group] == [case.as_printed() for case in cases[group]]
