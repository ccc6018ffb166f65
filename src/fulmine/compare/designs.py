"""The conditions behind each engine's figures. They differ, and no figure is rescaled."""

from typing import NamedTuple

from fulmine.launch.options import Engine


class Design(NamedTuple):
    title: str
    clock_mhz: float
    process: str
    remark: str


_CLUSTER = 85, "65 nm, 0.8 V"

DESIGNS = {
    Engine.HWCRYPT: Design(
        "HWCRYPT", *_CLUSTER, "The DMA brings the message through L1. XTS is in hardware."
    ),
    Engine.FAC_V: Design(
        "FAC-V",
        85,
        "Artix-7 FPGA",
        "On the hart's clock; the paper ran 65 MHz. RoCC with memory access, rolled. "
        "The power is the FPGA tool's estimate.",
    ),
    Engine.RECRYPTOR: Design(
        "Recryptor",
        85,
        "40 nm, 0.7 V",
        "On the hart's clock; the paper ran 28.8 MHz. The energy is that of its whole test chip.",
    ),
    Engine.HASK: Design("HASK", 1250, "", ""),
    Engine.SOFTWARE: Design("Software, 1 core", *_CLUSTER, "Portable C with one S-box table."),
    Engine.CLUSTER: Design("Software, 4 cores", *_CLUSTER, "The same, a block to each hart."),
}
