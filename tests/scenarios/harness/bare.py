"""The core with no emulator: plain memories, and a clock that moves only when told to."""

import ctypes
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p

from fulmine import memory_map, paths

NEVER = 2**64 - 1
RAM = memory_map.L1, memory_map.L2, memory_map.CRYPTO_SRAM
MEMORIES = *RAM, memory_map.ROM, memory_map.FLASH

CALLBACKS = {
    "read": CFUNCTYPE(None, c_void_p, c_uint32, c_void_p, c_uint32),
    "write": CFUNCTYPE(None, c_void_p, c_uint32, c_void_p, c_uint32),
    "set_irq": CFUNCTYPE(None, c_void_p, c_uint32, c_bool),
    "set_wake": CFUNCTYPE(None, c_void_p, c_uint32, c_bool),
    "now_ns": CFUNCTYPE(c_uint64, c_void_p),
    "arm_timer": CFUNCTYPE(None, c_void_p, c_uint64),
    "log": CFUNCTYPE(None, c_void_p, c_int, c_char_p),
    "request_reset": CFUNCTYPE(None, c_void_p),
    "request_exit": CFUNCTYPE(None, c_void_p, c_uint32),
}
FUNCTIONS = {
    "create": (c_void_p, [c_void_p, c_char_p]),
    "power_on": (None, [c_void_p]),
    "reset": (None, [c_void_p]),
    "destroy": (None, [c_void_p]),
    "advance": (None, [c_void_p]),
    "next_deadline": (c_uint64, [c_void_p]),
    "ledger": (c_size_t, [c_void_p, c_char_p, c_size_t]),
    "read": (c_uint32, [c_void_p, c_uint32, c_uint64, c_uint32]),
    "write": (None, [c_void_p, c_uint32, c_uint64, c_uint32, c_uint32]),
    "execute": (c_bool, [c_void_p, c_uint32, c_uint64, c_uint32, c_uint32, c_uint32, c_void_p]),
}


class Host(ctypes.Structure):
    _fields_ = (("context", c_void_p), *CALLBACKS.items())


class BareChip:
    def __init__(self, board_file):
        self.memories = {each: ctypes.create_string_buffer(each.size) for each in MEMORIES}
        self.irqs, self.wakes = {}, {}
        self.now_ns = 0
        self.messages = []
        self.wants_reset = False
        self.exit_status = None

        self._core = ctypes.CDLL(str(paths.core_library()))
        for name, (result, arguments) in FUNCTIONS.items():
            function = getattr(self._core, f"fulmine_chip_{name}")
            function.restype, function.argtypes = result, arguments
        self._host = Host(None, *(kind(getattr(self, f"_{n}")) for n, kind in CALLBACKS.items()))
        self._chip = self._core.fulmine_chip_create(ctypes.byref(self._host), bytes(board_file))
        assert self._chip, self.messages
        self._core.fulmine_chip_power_on(self._chip)

    def close(self):
        self._core.fulmine_chip_destroy(self._chip)

    def reset(self):
        self.wants_reset = False
        self._core.fulmine_chip_reset(self._chip)

    def read(self, hart, instructions, address):
        if pointer := self._pointer(address, 4):
            return c_uint32.from_address(pointer).value
        return self._core.fulmine_chip_read(self._chip, hart, instructions, address)

    def write(self, hart, instructions, address, value):
        if pointer := self._pointer(address, 4):
            if any(self._holds(memory, address, 4) for memory in RAM):
                c_uint32.from_address(pointer).value = value
        else:
            self._core.fulmine_chip_write(self._chip, hart, instructions, address, value)

    def execute(self, hart, instructions, instruction, rs1, rs2):
        result = c_uint32()
        legal = self._core.fulmine_chip_execute(
            self._chip, hart, instructions, instruction, rs1, rs2, ctypes.byref(result)
        )
        assert legal, f"the instruction {instruction:#010x} traps, which the player cannot follow"
        return result.value

    @property
    def deadline(self):
        return self._core.fulmine_chip_next_deadline(self._chip)

    def run_until(self, time_ns):
        while self.deadline <= time_ns and not self.wants_reset:
            self.now_ns = max(self.now_ns, self.deadline)
            self._core.fulmine_chip_advance(self._chip)
        self.now_ns = time_ns

    def ledger(self):
        text = ctypes.create_string_buffer(self._core.fulmine_chip_ledger(self._chip, None, 0) + 1)
        self._core.fulmine_chip_ledger(self._chip, text, len(text))
        return text.value

    @staticmethod
    def _holds(memory, address, length):
        return memory.base <= address and address + length <= memory.end

    def _pointer(self, address, length):
        for memory, content in self.memories.items():
            if self._holds(memory, address, length):
                return ctypes.addressof(content) + address - memory.base
        return None

    def _checked_pointer(self, address, length):
        pointer = self._pointer(address, length)
        assert pointer, f"the core asked for {length} bytes at {address:#x}"
        return pointer

    def _read(self, _, address, data, length):
        ctypes.memmove(data, self._checked_pointer(address, length), length)

    def _write(self, _, address, data, length):
        ctypes.memmove(self._checked_pointer(address, length), data, length)

    def _set_irq(self, _, source, level):
        self.irqs[source] = level

    def _set_wake(self, _, hart, level):
        self.wakes[hart] = level

    def _now_ns(self, _):
        return self.now_ns

    def _arm_timer(self, _, deadline_ns):
        """`run_until` asks for the deadline itself."""

    def _log(self, _, level, message):
        self.messages.append(message.decode(errors="replace"))

    def _request_reset(self, _):
        self.wants_reset = True

    def _request_exit(self, _, status):
        self.exit_status = status
