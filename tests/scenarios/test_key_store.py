"""The key store against the file that the host wrote."""

from scenarios.harness import board

READABLE = 1 << 8


def open_slot(chip, slot):
    chip.key_store.write(SLOT=slot)
    return chip.key_store.read("INFO"), chip.load(chip.key_store.address("DATA"), 252)


def test_a_readable_key_is_read_whole(chip):
    for slot in board.READABLE_SLOT, board.LONG_SLOT:
        key = board.KEYS[slot]
        assert open_slot(chip, slot) == (READABLE | len(key), key.ljust(252, b"\0"))


def test_a_secret_key_shows_only_its_length(chip):
    assert open_slot(chip, board.SECRET_SLOT) == (16, bytes(252))
    assert open_slot(chip, board.EMPTY_SLOT) == (0, bytes(252))


def test_firmware_cannot_write_a_key(chip):
    before = open_slot(chip, board.READABLE_SLOT)
    chip.key_store.write(DATA=bytes(32), INFO=0)
    assert open_slot(chip, board.READABLE_SLOT) == before
