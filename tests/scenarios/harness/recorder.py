"""The `chip` of a scenario: it acts on the bare core, and keeps a script of what it did."""

import struct
from contextlib import contextmanager
from enum import IntEnum

from fulmine.memory_map import DEVICES, PLIC, REGISTERS
from scenarios.harness import board, player
from scenarios.harness.bare import BareChip

HARTS = 4
CUSTOM_0, XS2, XS1, XD = 0x0B, 1, 2, 4
PLIC_ENABLE, PLIC_CLAIM = PLIC.base + 0x2000, PLIC.base + 0x200004

# The boot ROM's instructions from its load of BOOT, where a hart's clock starts, to the entry.
ROM_INSTRUCTIONS = 4


class Error(IntEnum):
    """The codes of JOB_ERROR."""

    NONE, ADDRESS, LENGTH, CONFIG, SEQUENCE, KEY, TAG, MODE, FULL = range(9)


def words(data):
    return [word for (word,) in struct.iter_unpack("<I", data + bytes(-len(data) % 4))]


class Device:
    """One device's registers, by their names in the register manual."""

    def __init__(self, chip, name):
        self._chip, self._window, self._registers = chip, DEVICES[name], REGISTERS[name]

    def address(self, register, index=0):
        return self._window.base + self._registers[register].offset + 4 * index

    def read(self, register, index=0):
        return self._chip.read(self.address(register, index))

    def write(self, index=0, /, **values):
        """Write registers in the order given. Bytes fill an array from `index` on."""
        for register, value in values.items():
            for at, word in enumerate(words(value) if isinstance(value, bytes) else [value], index):
                self._chip.write(self.address(register, at), word)

    def finish(self):
        """Wait for every job, then take the error that any of them left."""
        self.write(JOB_WAIT=self.read("JOB_SUBMITTED"))
        error = Error(self.read("JOB_ERROR"))
        self.write(JOB_ERROR=0)
        return error

    def run(self, **values):
        self.write(**values)
        return self.finish()

    def interrupts(self):
        return self._chip.interrupts(self._window.irq)


class Recorder:
    """Each device is an attribute, such as `chip.hwcrypt`."""

    def __init__(self, folder):
        self.folder = folder
        self.bare = BareChip(board.write(folder))
        self.steps = []
        self.labels = {0: "start-up"}
        self._player = player.build()
        self._retired = [0] * HARTS
        self._hart = 0
        for name in DEVICES:
            setattr(self, name, Device(self, name))
        self._boot()

    def read(self, address):
        return self._load("read", address)

    def peek(self, address):
        """A read whose value rightly differs from one machine to the next."""
        return self._load("peek", address)

    def write(self, address, value):
        value &= 0xFFFFFFFF
        self.bare.write(self._hart, self._step("write", address, value), address, value)

    def custom(self, function, rs1=None, rs2=None):
        """A RoCC instruction with this funct7. Without a source register, it has a result."""
        operands = XS1 * (rs1 is not None) | XS2 * (rs2 is not None) or XD
        op, sources = f"custom_{function:d}_{operands}", (rs1 or 0, rs2 or 0)
        instruction = function << 25 | operands << 12 | CUSTOM_0
        result = self.bare.execute(self._hart, self._step(op, *sources), instruction, *sources)
        if operands == XD:
            self.steps[-1] = op, 0, result
        return result

    def store(self, address, data):
        """Put bytes in memory at an aligned address, with zeros to the end of the last word."""
        for index, word in enumerate(words(data)):
            self.write(address + 4 * index, word)

    def load(self, address, length):
        skipped = address % 4
        addresses = range(address - skipped, address + length, 4)
        return b"".join(self.read(at).to_bytes(4, "little") for at in addresses)[skipped:][:length]

    def interrupts(self, source):
        """Whether this line of the interrupt controller is high."""
        level = self.bare.irqs.get(source, False)
        self._step("write", PLIC.base + 4 * source, 1)
        self._step("write", PLIC_ENABLE + source // 32 * 4, 1 << source % 32)
        self._step("claim", PLIC_CLAIM, source if level else 0)
        self._step("write", PLIC_ENABLE + source // 32 * 4, 0)
        return level

    def is_woken(self):
        """Whether the wake line of the hart that plays is high."""
        level = self.bare.wakes.get(self._hart, False)
        self._step("wake", 0, level)
        return level

    def sleep(self, milliseconds):
        self._step("sleep", milliseconds * player.TICKS_PER_MS, 0)
        self.bare.run_until(self.bare.now_ns + milliseconds * 1_000_000)

    def switch_to(self, hart):
        if hart != self._hart:
            self._step("hand_over", player.timer_of(hart), len(self.steps) + 1)
            self._retire(self._hart, "await")
            self._hart = hart

    @contextmanager
    def hart(self, hart):
        before = self._hart
        self.switch_to(hart)
        yield
        self.switch_to(before)

    def reset(self):
        self.reset_after(self.soc_control.address("RESET"), 1)

    def reset_after(self, address, value, within_ms=0):
        """Make a write after which the machine must reset by itself."""
        self.write(player.BOOKMARK, len(self.steps) + 3)
        self.write(address, value)
        self._step("halt", 0, 0)
        self.bare.run_until(self.bare.now_ns + within_ms * 1_000_000)
        assert self.bare.wants_reset
        self.bare.reset()
        self._boot()

    def begin(self, label):
        """Name what follows, for the message if an emulator differs."""
        self.labels[len(self.steps)] = label

    def exit(self):
        self.soc_control.write(EXIT=0)
        self._step("halt", 0, 0)
        assert self.bare.exit_status == 0

    def _load(self, op, address):
        value = self.bare.read(self._hart, self._step(op, address, 0), address)
        self.steps[-1] = op, address, value
        return value

    def _step(self, op, first, second):
        """Add a step. Returns the hart's instruction count at the start of its handler."""
        self.steps.append((op, first, second))
        count = self._retire(self._hart, "fetch")
        self._retire(self._hart, op)
        return count

    def _retire(self, hart, part):
        self._retired[hart] += self._player.instructions[part]
        return self._retired[hart]

    def _boot(self):
        self._hart = 0
        self._leave_rom(0, "_start")
        self.event_unit.write(WORKER_BOOT=self._player.addresses["worker"])
        for hart in range(1, HARTS):
            self._leave_rom(hart, "worker")
            self._retire(hart, "await")
            self.switch_to(hart)
        self.switch_to(0)

    def _leave_rom(self, hart, entry):
        boot = self.bare.read(hart, self._retired[hart], self.demux.address("BOOT"))
        assert boot == self._player.addresses[entry]
        self._retired[hart] += ROM_INSTRUCTIONS
        self._retire(hart, entry)
