"""The memory map, the flash partitions and the register offsets.

Generated from regs/fulmine.rdl by `make regs`. Do not edit.
"""

from typing import NamedTuple


class Range(NamedTuple):
    base: int
    size: int
    irq: int = 0

    @property
    def end(self) -> int:
        return self.base + self.size


class Register(NamedTuple):
    offset: int
    words: int
    access: str


CLINT = Range(0x2000000, 0xC000)
PLIC = Range(0xC000000, 0x4000000)
L1 = Range(0x10000000, 0x10000)
L1_ALIAS = Range(0x10100000, 0x10000)
LEDGER = Range(0x10200400, 0x200)
EVENT_UNIT = Range(0x10200800, 0x400)
HWCE = Range(0x10201000, 0x200, irq=7)
HWCRYPT = Range(0x10201800, 0x200, irq=6)
DEMUX = Range(0x10204000, 0x200)
DMA = Range(0x10204400, 0x200, irq=5)
ROM = Range(0x1A000000, 0x1000)
ADC = Range(0x1A102000, 0x200, irq=8)
CAMERA = Range(0x1A102200, 0x200, irq=9)
FLASH_DMA = Range(0x1A102400, 0x200, irq=10)
FRAM_DMA = Range(0x1A102600, 0x200, irq=11)
SOC_CONTROL = Range(0x1A103000, 0x200)
POWER = Range(0x1A103400, 0x200)
KEY_STORE = Range(0x1A120000, 0x200)
ENTROPY = Range(0x1A121000, 0x200)
WATCHDOG = Range(0x1A122000, 0x200, irq=12)
UART = Range(0x1A130000, 0x100, irq=1)
VIRTIO = Range(0x1A131000, 0x200, irq=2)
GPIO = Range(0x1A132000, 0x1000, irq=32)
SPI = Range(0x1A133000, 0x1000, irq=3)
I2C = Range(0x1A134000, 0x1000, irq=4)
FACV = Range(0x1A142000, 0x200)
RECRYPTOR = Range(0x1A150000, 0x200)
CRYPTO_SRAM = Range(0x1A158000, 0x2000)
HASK = Range(0x1A160000, 0x200, irq=15)
L2 = Range(0x1C000000, 0x30000)
FLASH = Range(0x20000000, 0x1000000)
CLINT_HZ = 10000000
UART_HZ = 1843200
GPIO_PINS = 32

# Bases are offsets in the flash.
PARTITIONS = {
    "boot": Range(0x0, 0x40000),
    "slot0": Range(0x40000, 0x180000),
    "slot1": Range(0x1C0000, 0x180000),
    "settings": Range(0x340000, 0x40000),
    "storage": Range(0x380000, 0x80000),
    "models": Range(0x400000, 0xC00000),
}

# The devices that the core models.
DEVICES = {
    "clint": CLINT,
    "l1_alias": L1_ALIAS,
    "ledger": LEDGER,
    "event_unit": EVENT_UNIT,
    "hwce": HWCE,
    "hwcrypt": HWCRYPT,
    "demux": DEMUX,
    "dma": DMA,
    "adc": ADC,
    "camera": CAMERA,
    "flash_dma": FLASH_DMA,
    "fram_dma": FRAM_DMA,
    "soc_control": SOC_CONTROL,
    "power": POWER,
    "key_store": KEY_STORE,
    "entropy": ENTROPY,
    "watchdog": WATCHDOG,
    "facv": FACV,
    "recryptor": RECRYPTOR,
    "hask": HASK,
}

REGISTERS = {
    "clint": {
        "MTIMECMP": Register(0x4000, 8, "rw"),
        "MTIME": Register(0xBFF8, 2, "rw"),
    },
    "l1_alias": {
        "WORD": Register(0x0, 16384, "rw"),
    },
    "ledger": {
        "CYCLES": Register(0x0, 2, "r"),
        "ENERGY": Register(0x8, 2, "r"),
        "BEGIN": Register(0x10, 1, "w"),
        "END": Register(0x14, 1, "w"),
        "SUSPEND": Register(0x18, 1, "w"),
        "RESUME": Register(0x1C, 1, "w"),
        "ELAPSED": Register(0x20, 2, "r"),
        "SELECT": Register(0x28, 1, "w"),
        "REGION_ENERGY": Register(0x30, 2, "r"),
        "REGION_NAME": Register(0x40, 8, "r"),
    },
    "event_unit": {
        "EVENT_MASK": Register(0x100, 4, "rw"),
        "EVENT_BUFFER": Register(0x180, 4, "rw"),
        "IRQ_MASK": Register(0x200, 4, "rw"),
        "IRQ_BUFFER": Register(0x280, 4, "rw"),
        "WORKER_BOOT": Register(0x300, 1, "rw"),
        "BARRIER_TRIGGER": Register(0x35C, 1, "w"),
        "SOFTWARE_EVENT": Register(0x360, 3, "w"),
        "BARRIER_WAIT": Register(0x36C, 1, "w"),
        "BARRIER_SETUP": Register(0x374, 6, "rw"),
    },
    "hwce": {
        "TRIGGER": Register(0x0, 1, "w"),
        "ACQUIRE": Register(0x4, 1, "r"),
        "SYNC_MODE": Register(0x8, 1, "rw"),
        "STATUS": Register(0xC, 1, "r"),
        "RUNNING_JOB": Register(0x10, 1, "r"),
        "SOFT_CLEAR": Register(0x14, 1, "w"),
        "Y_SIZE": Register(0x40, 1, "rw"),
        "Y_LINE": Register(0x44, 1, "rw"),
        "Y_FEATURE": Register(0x48, 1, "rw"),
        "Y_OUT": Register(0x4C, 4, "rw"),
        "Y_IN": Register(0x5C, 4, "rw"),
        "X_SIZE": Register(0x6C, 1, "rw"),
        "X_LINE": Register(0x70, 1, "rw"),
        "X_FEATURE": Register(0x74, 1, "rw"),
        "X": Register(0x78, 1, "rw"),
        "WEIGHTS": Register(0x7C, 1, "rw"),
        "FEATURES": Register(0x80, 1, "rw"),
        "CONFIG": Register(0x84, 1, "rw"),
        "LINE_BUFFER": Register(0x88, 1, "rw"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "hwcrypt": {
        "CONFIG": Register(0x0, 1, "rw"),
        "SRC": Register(0x4, 1, "rw"),
        "DST": Register(0x8, 1, "rw"),
        "LENGTH": Register(0xC, 1, "rw"),
        "TAG": Register(0x10, 1, "rw"),
        "START": Register(0x14, 1, "w"),
        "KEY_SLOT": Register(0x18, 1, "w"),
        "CLEAR": Register(0x1C, 1, "w"),
        "KEY": Register(0x20, 8, "w"),
        "IV": Register(0x40, 4, "rw"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "demux": {
        "SLEEP": Register(0x0, 1, "r"),
        "CLEAR_EVENTS": Register(0x4, 1, "w"),
        "CLEAR_IRQS": Register(0x8, 1, "w"),
        "BOOT": Register(0xC, 1, "r"),
        "WAIT": Register(0x80, 32, "r"),
    },
    "dma": {
        "COMMAND": Register(0x0, 1, "rw"),
        "STATUS": Register(0x4, 1, "rw"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "adc": {
        "CONTROL": Register(0x0, 1, "rw"),
        "ADDRESS": Register(0x4, 1, "rw"),
        "FRAMES": Register(0x8, 1, "rw"),
        "START": Register(0xC, 1, "w"),
        "SELECT": Register(0x10, 2, "rw"),
        "CHANNELS": Register(0x20, 1, "r"),
        "RATE": Register(0x24, 1, "r"),
        "STORED": Register(0x28, 1, "r"),
        "LOST": Register(0x2C, 1, "r"),
        "FIRST": Register(0x30, 2, "r"),
        "DESCRIPTOR_LENGTH": Register(0x38, 1, "r"),
        "DESCRIPTOR_OFFSET": Register(0x3C, 1, "rw"),
        "DESCRIPTOR_DATA": Register(0x40, 1, "r"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "camera": {
        "CONTROL": Register(0x0, 1, "rw"),
        "ADDRESS": Register(0x4, 1, "rw"),
        "LINES": Register(0x8, 1, "rw"),
        "START": Register(0xC, 1, "w"),
        "SHAPE": Register(0x20, 1, "r"),
        "RATE": Register(0x24, 1, "r"),
        "STORED": Register(0x28, 1, "r"),
        "FRAME": Register(0x2C, 1, "r"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "flash_dma": {
        "ADDRESS": Register(0x0, 1, "rw"),
        "OFFSET": Register(0x4, 1, "rw"),
        "LENGTH": Register(0x8, 1, "rw"),
        "START": Register(0xC, 1, "w"),
        "CAPACITY": Register(0x10, 1, "r"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "fram_dma": {
        "ADDRESS": Register(0x0, 1, "rw"),
        "OFFSET": Register(0x4, 1, "rw"),
        "LENGTH": Register(0x8, 1, "rw"),
        "START": Register(0xC, 1, "w"),
        "CAPACITY": Register(0x10, 1, "r"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
    "soc_control": {
        "ID": Register(0x0, 1, "r"),
        "PLATFORM": Register(0x4, 1, "r"),
        "STREAM": Register(0x8, 2, "r"),
        "EXIT": Register(0x10, 1, "w"),
        "RESET": Register(0x14, 1, "w"),
        "RESET_CAUSE": Register(0x18, 1, "r"),
        "FRAMES_SENT": Register(0x1C, 1, "w"),
        "FRAMES_LOST": Register(0x20, 1, "w"),
        "FRAMES_WAITING": Register(0x24, 1, "w"),
        "FAULT": Register(0x28, 1, "w"),
        "STACK": Register(0x2C, 1, "w"),
    },
    "power": {
        "MODE": Register(0x0, 1, "rw"),
        "SUPPLY": Register(0x4, 1, "rw"),
        "FREQUENCY": Register(0x8, 1, "r"),
        "SLEEP": Register(0xC, 1, "rw"),
    },
    "key_store": {
        "SLOT": Register(0x0, 1, "rw"),
        "INFO": Register(0x4, 1, "r"),
        "DATA": Register(0x100, 63, "r"),
    },
    "entropy": {
        "DATA": Register(0x0, 1, "r"),
    },
    "watchdog": {
        "CONTROL": Register(0x0, 1, "rw"),
        "TIMEOUT": Register(0x4, 1, "rw"),
        "FEED": Register(0x8, 1, "w"),
        "STATUS": Register(0xC, 1, "rw"),
    },
    "facv": {
        "STATUS": Register(0x0, 1, "r"),
        "KEY": Register(0x4, 8, "w"),
        "MESSAGE": Register(0x24, 4, "rw"),
        "CIPHER_SEL": Register(0x34, 1, "w"),
        "POWER": Register(0x40, 1, "rw"),
        "CYCLES": Register(0x44, 1, "r"),
        "INSTRUCTION": Register(0x48, 1, "r"),
        "LIMIT": Register(0x4C, 1, "r"),
        "ERROR": Register(0x118, 1, "rw"),
    },
    "recryptor": {
        "POWER": Register(0x0, 1, "rw"),
        "ERROR": Register(0x4, 1, "rw"),
        "CYCLES": Register(0x8, 1, "r"),
        "COMPUTE": Register(0x10, 1, "w"),
        "NARROW": Register(0x14, 1, "w"),
        "ROTATE": Register(0x18, 1, "w"),
        "SUBSTITUTE": Register(0x1C, 1, "w"),
        "START": Register(0x20, 1, "w"),
    },
    "hask": {
        "POWER": Register(0x0, 1, "rw"),
        "SRC": Register(0x4, 1, "rw"),
        "DST": Register(0x8, 1, "rw"),
        "LENGTH": Register(0xC, 1, "rw"),
        "SNPS": Register(0x10, 1, "rw"),
        "ADDRESS": Register(0x14, 1, "rw"),
        "START": Register(0x18, 1, "w"),
        "FAULT": Register(0x1C, 1, "r"),
        "CYCLES": Register(0x20, 1, "r"),
        "DYNAMIC_FJ": Register(0x24, 1, "r"),
        "LEAKAGE_FJ": Register(0x28, 1, "r"),
        "INPUT": Register(0x40, 8, "rw"),
        "OUTPUT": Register(0x60, 8, "rw"),
        "JOB_STATUS": Register(0x100, 1, "r"),
        "JOB_SUBMITTED": Register(0x104, 1, "r"),
        "JOB_DONE": Register(0x108, 1, "r"),
        "JOB_WAIT": Register(0x10C, 1, "w"),
        "JOB_IRQ_ENABLE": Register(0x110, 1, "rw"),
        "JOB_IRQ_STATUS": Register(0x114, 1, "rw"),
        "JOB_ERROR": Register(0x118, 1, "rw"),
    },
}
