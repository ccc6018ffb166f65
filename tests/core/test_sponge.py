"""Keccak-f[400] against the Keccak team's vectors, and the sponge against the manual."""

import random

import pytest

from fulmine import core
from support import vectors

KEY, IV = bytes(range(16)), bytes(range(16, 32))


class Instance:
    """A second version of the documented sponge. Its state is one number, and it works on bits."""

    def __init__(self, key, iv, domain, rate, rounds):
        self.rate, self.rounds = rate, rounds
        self.state = int.from_bytes(key + iv + bytes([domain, rate, rounds]), "little")
        self.permute()

    def permute(self):
        state = core.keccak_f400(self.state.to_bytes(50, "little"), self.rounds)
        self.state = int.from_bytes(state, "little")

    def take_block(self, number):
        return number % (1 << self.rate)

    def absorb(self, segment, frame):
        padded = int.from_bytes(segment + b"\x01", "little")
        while padded:
            self.state ^= self.take_block(padded)
            padded >>= self.rate
            if not padded:
                self.state ^= frame << 392
            self.permute()

    def squeeze(self, length):
        bits = 0
        for offset in range(0, 8 * length, self.rate):
            bits |= self.take_block(self.state) << offset
            self.permute()
        return (bits % 256**length).to_bytes(length, "little")


def reference_seal(key, iv, plaintext, aad, rate, rounds):
    keystream = Instance(key, iv, 1, rate, rounds).squeeze(len(plaintext))
    ciphertext = bytes(a ^ b for a, b in zip(plaintext, keystream, strict=True))
    mac = Instance(key, iv, 2, rate, rounds)
    if ciphertext:
        mac.absorb(aad, 1)
        mac.absorb(ciphertext, 2 + 4)
    else:
        mac.absorb(aad, 1 + 4)
    return ciphertext + mac.squeeze(16)


def test_any_number_of_rounds_is_the_end_of_the_published_permutation(data):
    traces = vectors.keccak_f400_traces(data)
    assert [len(trace) for trace in traces] == [21, 21]
    for trace in traces:
        assert core.keccak_f400(trace[0]) == trace[20]
        for rounds in range(1, 21):
            assert core.keccak_f400(trace[20 - rounds], rounds) == trace[20]


@pytest.mark.parametrize("rate", [1, 2, 4, 8, 16, 32, 64, 128])
def test_every_setting_equals_the_documented_construction(rate):
    seeded = random.Random(rate)
    for rounds in (3, 6, 9, 12, 15, 18, 20):
        settings = {"rate_bits": rate, "rounds": rounds}
        for lengths in [(0, 0), (0, 5), (1, 0), (15, 16), (16, 17), (33, 3)]:
            key, iv, plaintext, aad = (seeded.randbytes(n) for n in (16, 16, *lengths))
            sealed = reference_seal(key, iv, plaintext, aad, rate, rounds)
            assert core.sponge_seal(key, iv, plaintext, aad, **settings) == sealed
            assert core.sponge_open(key, iv, sealed, aad, **settings) == plaintext
            assert core.sponge_crypt(key, iv, plaintext, **settings) == sealed[:-16]


def test_the_example_in_the_manual():
    assert (
        core.sponge_seal(KEY, IV, b"Fulmine", b"header").hex()
        == "407dbf91e3bd6d6d18445addb3f5bd037c939c9377772c"
    )


def test_any_flipped_bit_fails_the_tag():
    arguments = [KEY, IV, core.sponge_seal(KEY, IV, b"twenty bytes of text", b"header"), b"header"]
    for index, argument in enumerate(arguments):
        for bit in range(8 * len(argument)):
            changed = (int.from_bytes(argument) ^ 1 << bit).to_bytes(len(argument))
            with pytest.raises(ValueError, match="tag does not match"):
                core.sponge_open(*arguments[:index], changed, *arguments[index + 1 :])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.keccak_f400(bytes(49)), "state must be 50 bytes"),
        (lambda: core.keccak_f400(bytes(200)), "state must be 50 bytes"),
        (lambda: core.keccak_f400(50), "state must be bytes"),
        (lambda: core.keccak_f400(bytes(50), 0), "rounds must be from 1 to 20"),
        (lambda: core.keccak_f400(bytes(50), 21), "rounds must be from 1 to 20"),
        (lambda: core.keccak_f400(bytes(50), 2**32 + 3), "rounds must be from 1 to 20"),
        (lambda: core.keccak_f400(bytes(50), 3.0), "rounds must be from 1 to 20"),
        (lambda: core.sponge_crypt(KEY[:15], IV, b""), "key must be 16 bytes"),
        (lambda: core.sponge_crypt(KEY, IV[:12], b""), "iv must be 16 bytes"),
        (lambda: core.sponge_crypt(KEY, IV, b"", rate_bits=0), "power of two"),
        (lambda: core.sponge_crypt(KEY, IV, b"", rate_bits=24), "power of two"),
        (lambda: core.sponge_crypt(KEY, IV, b"", rate_bits=256), "power of two"),
        (lambda: core.sponge_seal(KEY, IV, b"", rounds=4), "multiple of 3"),
        (lambda: core.sponge_seal(KEY, IV, b"", "header"), "aad must be bytes"),
        (lambda: core.sponge_open(KEY, IV, bytes(15)), "16-byte tag"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
