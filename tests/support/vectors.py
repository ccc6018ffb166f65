"""Published cipher vectors, for tests of the core and of firmware alike."""

import re
from pathlib import Path
from typing import NamedTuple

import cryptography_vectors

NIST_XTS_FORMS = ["tweak-128hexstr", "tweak-dataunitseqno"]
NIST_ECB_SETS = ["GFSbox", "KeySbox", "MMT", "VarKey", "VarTxt"]


class Vector(NamedTuple):
    """One case. It holds in both directions, whichever its file lists it under."""

    count: int
    key: bytes
    plaintext: bytes
    ciphertext: bytes
    tweak: bytes = b""


def nist_ecb(name, bits=128):
    """The cases of one of NIST_ECB_SETS for a key size."""
    return [
        Vector(int(case["COUNT"]), *_bytes(case, "KEY", "PLAINTEXT", "CIPHERTEXT"))
        for case in _cases(_nist(f"ECB/ECB{name}{bits}.rsp"))
    ]


def nist_xts(form):
    """The XTS-AES-128 cases of one of NIST_XTS_FORMS, but for those that end inside a byte."""
    return _xts(_nist(f"XTS/{form}/XTSGenAES128.rsp"))


def ieee_xts(data):
    """The XTS-AES-128 cases of IEEE 1619, annex B. `data` is the fixture."""
    return _xts(data("vectors/ieee1619-xts.rsp").read_text())


def keccak_f400_traces(data):
    """For each of the Keccak team's examples, 21 states: the input, then one after each round."""
    text = data("vectors/KeccakF-400-IntermediateValues.txt").read_text()
    traces = []
    for example in text.split("Input of permutation:")[1:]:
        states = re.findall(r"(?:16-bit words|After iota):\s+((?:[0-9A-F]{4}\s+){25})", example)
        traces.append([_lanes(state) for state in states])
    return traces


def _lanes(text):
    return b"".join(int(lane, 16).to_bytes(2, "little") for lane in text.split())


def _nist(name):
    with cryptography_vectors.open_vector_file(str(Path("ciphers/AES", name)), "r") as file:
        return file.read()


def _cases(text):
    for case in re.split(r"^(?=COUNT)", text, flags=re.MULTILINE)[1:]:
        yield dict(re.findall(r"^(\w+) = (\w+)", case, flags=re.MULTILINE))


def _bytes(case, *names):
    return [bytes.fromhex(case[name]) for name in names]


def _xts(text):
    vectors = []
    for case in _cases(text):
        if int(case["DataUnitLen"]) % 8 or len(case["Key"]) != 64:
            continue
        if "i" in case:
            tweak = bytes.fromhex(case["i"])
        else:
            tweak = int(case["DataUnitSeqNumber"]).to_bytes(16, "little")
        vectors.append(Vector(int(case["COUNT"]), *_bytes(case, "Key", "PT", "CT"), tweak))
    return vectors
