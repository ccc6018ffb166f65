"""HWCRYPT against OpenSSL, and its sponge against the golden model that tests/core checks."""

import random

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine import core
from fulmine.memory_map import L1, L2
from scenarios.harness import board
from scenarios.harness.recorder import Error

ECB, XTS, ROUND, PERMUTE, SPONGE, AEAD = range(6)
DECRYPT, RESUME, LAST, AAD = (1 << bit for bit in range(4, 8))
SOURCE, TARGET, TAG = L1.base, L1.base + 0x1000, L1.base + 0x2000
KEY, IV, TEXT = (random.Random(length).randbytes(length) for length in (32, 16, 200))


def sponge(rate_log2=7, rounds=20):
    return rate_log2 << 8 | rounds << 12


def openssl(key, mode, data):
    return Cipher(algorithms.AES(key), mode).encryptor().update(data)


def transform(chip, config, data):
    chip.store(SOURCE, data)
    job = {"CONFIG": config, "SRC": SOURCE, "DST": TARGET, "LENGTH": len(data)}
    assert chip.hwcrypt.run(**job, START=1) == Error.NONE
    return chip.load(TARGET, len(data))


def random_job(chip, seeded):
    op = seeded.randrange(6)
    unit = {ECB: 16, ROUND: 16, PERMUTE: 50}.get(op, seeded.choice([1, 16]))
    flags = seeded.choice([0, DECRYPT]) | seeded.choice([0, 0, LAST, RESUME, RESUME | LAST, AAD])
    source, target, tag = (L1.base + seeded.randrange(L1.size - 1024) for _ in range(3))
    chip.hwcrypt.write(seeded.randrange(8), KEY=seeded.getrandbits(32))
    chip.hwcrypt.write(
        CONFIG=op | flags | sponge(seeded.randint(4, 7), seeded.choice([3, 12, 20])),
        SRC=source,
        DST=target,
        TAG=tag,
        LENGTH=unit * seeded.randint(1, 1024 // unit),
        START=1,
    )


def test_ecb_equals_openssl(chip):
    chip.hwcrypt.write(KEY=KEY)
    ciphertext = transform(chip, ECB, TEXT[:64])
    assert ciphertext == openssl(KEY[:16], modes.ECB(), TEXT[:64])
    assert transform(chip, ECB | DECRYPT, ciphertext) == TEXT[:64]


def test_xts_equals_openssl_with_and_without_stealing(chip):
    chip.hwcrypt.write(KEY=KEY, IV=IV)
    for length in 16, 17, 31, 32, 200:
        ciphertext = transform(chip, XTS, TEXT[:length])
        assert ciphertext == openssl(KEY, modes.XTS(IV), TEXT[:length])
        assert transform(chip, XTS | DECRYPT, ciphertext) == TEXT[:length]


def test_a_unit_queued_in_pieces_equals_the_whole(chip):
    chip.store(SOURCE, TEXT)
    chip.hwcrypt.write(KEY=KEY, IV=IV)
    # One job more than the queue holds, so that the last one stalls.
    for start, length in (0, 16), (16, 48), (64, 32), (96, 64), (160, 40):
        place = {"SRC": SOURCE + start, "DST": SOURCE + start, "LENGTH": length}
        chip.hwcrypt.write(CONFIG=XTS | (RESUME if start else 0), **place, START=1)
    assert chip.hwcrypt.finish() == Error.NONE
    assert chip.hwcrypt.read("JOB_DONE") == 5
    assert chip.load(SOURCE, len(TEXT)) == openssl(KEY, modes.XTS(IV), TEXT)


def test_one_round_equals_the_example_in_fips_197(chip):
    """Appendix B, from the start of round 1 to the start of round 2."""
    chip.hwcrypt.write(KEY=bytes.fromhex("a0fafe1788542cb123a339392a6c7605"))
    state = transform(chip, ROUND, bytes.fromhex("193de3bea0f4e22b9ac68d2ae9f84808"))
    assert state.hex() == "a49c7ff2689f352b6b5bea43026a5049"


def test_each_state_is_permuted(chip):
    expected = core.keccak_f400(TEXT[:50], 7) + core.keccak_f400(TEXT[50:100], 7)
    assert transform(chip, PERMUTE | sponge(rounds=7), TEXT[:100]) == expected


def test_the_sponge_seals_and_refuses_a_wrong_tag(chip):
    sealed = core.sponge_seal(KEY[:16], IV, TEXT[:41], b"header")
    chip.hwcrypt.write(KEY=KEY, IV=IV, TAG=TAG)
    assert transform(chip, SPONGE | sponge(), TEXT[:41]) == sealed[:-16]
    transform(chip, AEAD | sponge() | AAD, b"header")
    ciphertext = transform(chip, AEAD | sponge() | RESUME | LAST, TEXT[:41])
    assert ciphertext + chip.load(TAG, 16) == sealed

    chip.store(SOURCE, ciphertext)
    assert chip.hwcrypt.run(CONFIG=AEAD | sponge() | DECRYPT | LAST, START=1) == Error.TAG


def test_a_secret_key_is_used_and_never_shown(chip):
    assert chip.hwcrypt.run(KEY_SLOT=board.SECRET_SLOT) == Error.NONE
    expected = openssl(board.KEYS[board.SECRET_SLOT], modes.ECB(), TEXT[:16])
    assert transform(chip, ECB, TEXT[:16]) == expected
    assert chip.load(chip.hwcrypt.address("KEY"), 32) == bytes(32)
    chip.hwcrypt.write(CLEAR=1)
    assert chip.hwcrypt.run(CONFIG=ECB, SRC=SOURCE, DST=TARGET, LENGTH=16, START=1) == Error.KEY
    for slot in board.EMPTY_SLOT, board.LONG_SLOT:
        assert chip.hwcrypt.run(KEY_SLOT=slot) == Error.KEY


def test_a_refused_job_changes_nothing(chip):
    chip.store(TARGET, TEXT)
    good = {"CONFIG": XTS, "SRC": SOURCE, "DST": TARGET, "LENGTH": 32}
    for fault, error in [
        ({"LENGTH": 0}, Error.LENGTH),
        ({"LENGTH": 15}, Error.LENGTH),
        ({"CONFIG": ECB, "LENGTH": 17}, Error.LENGTH),
        ({"SRC": L2.base}, Error.ADDRESS),
        ({"SRC": L1.end - 16}, Error.ADDRESS),
        ({"CONFIG": 15}, Error.CONFIG),
        ({"CONFIG": XTS | RESUME}, Error.SEQUENCE),
    ]:
        assert chip.hwcrypt.run(**good | fault, START=1) == error
    assert chip.hwcrypt.read("JOB_SUBMITTED") == 0
    assert chip.load(TARGET, len(TEXT)) == TEXT


def test_a_job_that_nobody_waits_for_finishes_and_interrupts(chip):
    chip.store(SOURCE, TEXT)
    chip.hwcrypt.write(JOB_IRQ_ENABLE=1, KEY=KEY, CONFIG=ECB, SRC=SOURCE, DST=TARGET, LENGTH=192)
    assert not chip.hwcrypt.interrupts()
    chip.hwcrypt.write(START=1)
    chip.sleep(5)
    assert chip.hwcrypt.interrupts()
    assert chip.load(TARGET, 192) == openssl(KEY[:16], modes.ECB(), TEXT[:192])
    chip.hwcrypt.write(JOB_IRQ_STATUS=1)
    assert not chip.hwcrypt.interrupts()
