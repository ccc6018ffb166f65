"""Identity, reset and the stream."""

from fulmine.memory_map import FLASH, L1, L2, ROM

SOFTWARE = 1


def stream(chip):
    return [chip.peek(chip.soc_control.address("STREAM", index)) for index in range(2)]


def test_the_chip_names_itself(chip):
    assert chip.soc_control.read("ID").to_bytes(4, "little") == b"FULM"


def test_a_reset_clears_devices_and_lines_and_keeps_memory(chip):
    chip.write(L1.base, 1)
    chip.write(L2.base, 2)
    chip.hwcrypt.write(JOB_IRQ_ENABLE=4, SRC=L1.base, LENGTH=1, START=1)
    assert chip.hwcrypt.interrupts()
    before = stream(chip)
    chip.reset()
    assert chip.soc_control.read("RESET_CAUSE") == SOFTWARE
    assert not chip.hwcrypt.interrupts()
    assert (chip.hwcrypt.read("SRC"), chip.hwcrypt.read("JOB_ERROR")) == (0, 0)
    assert (chip.read(L1.base), chip.read(L2.base)) == (1, 2)
    assert stream(chip) != before


def test_a_store_does_not_change_the_rom_or_the_flash(chip):
    for address in ROM.base, FLASH.base:
        before = chip.read(address)
        chip.write(address, ~before)
        assert chip.read(address) == before
