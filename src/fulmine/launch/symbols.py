"""What the core's profiler must know of an ELF file: its functions, and where Zephyr has threads.

Each line of the file has a letter, an address and a size in hexadecimal, and a name:

F     A function, in the order of addresses. In its place, B marks the entry point, S the thread
      switch, E the start of every thread, and D the interrupt controller's dispatcher.
K, N  The kernel's pointer to its current thread, and the offset of a thread's name.
O     A variable, in the order of addresses, by which a thread without a name is called.
C     The code in flash, with its Adler-32 for a name. An update leaves other code there.
"""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from elftools.common.exceptions import DWARFError, ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from fulmine.launch.image import Image
from fulmine.memory_map import L1, L2, ROM

_SWITCH = "z_riscv_switch"
_THREAD_ENTRY = "z_thread_entry"
_ROLES = {_SWITCH: "S", _THREAD_ENTRY: "E", "plic_irq_handler": "D"}
# What CONFIG_THREAD_NAME would call them.
_KERNEL_THREADS = {"z_main_thread": "main", "z_idle_threads": "idle", "k_sys_work_q": "sysworkq"}
_DEFINED_THREAD = "_k_thread_obj_"
_NO_TYPE, _OBJECT, _FUNCTION = range(3)
_DAMAGE = (ELFError, struct.error, ValueError, OverflowError, OSError)


class Symbol(NamedTuple):
    name: str
    address: int
    size: int
    kind: int
    local: bool
    section: int


def describe(image: Image) -> bytes:
    """A file without symbols, or with damaged ones, runs all the same."""
    rows = {ROM.base: f"F {ROM.base:x} {ROM.size:x} [boot ROM]"}
    others: list[str] = []
    with (
        suppress(*_DAMAGE),
        image.elf.open("rb") as file,
    ):
        elf = ELFFile(file)
        symbols = list(_symbols(elf))
        for each in _functions(elf, symbols):
            role = "B" if each.address == image.entry else _ROLES.get(each.name, "F")
            rows[each.address] = f"{role} {each.address:x} {each.size:x} {each.name}"
        others = [*_code(elf, image), *_threads(elf, symbols)]
    return "".join(f"{row}\n" for row in [*(rows[at] for at in sorted(rows)), *others]).encode()


def function_names(image: Image) -> set[str]:
    """Empty for a file without symbols, or with damaged ones."""
    with suppress(*_DAMAGE), image.elf.open("rb") as file:
        return {each.name for each in _symbols(ELFFile(file)) if each.kind == _FUNCTION}
    return set()


def functions(elf: ELFFile) -> list[Symbol]:
    """In the order of their addresses."""
    return list(_functions(elf, list(_symbols(elf))))


def _symbols(elf: ELFFile) -> Iterator[Symbol]:
    """pyelftools takes half a second over the symbols of a Zephyr image with a network."""
    for table in elf.iter_sections("SHT_SYMTAB"):
        names = elf.get_section(table["sh_link"]).data()
        for at, address, size, info, _, section in struct.iter_unpack("<IIIBBH", table.data()):
            name = names[at : names.find(b"\0", at)].decode(errors="replace").replace("\n", "?")
            # Those with $ mark the kind of instructions, and .L are the compiler's labels.
            if name and not name.startswith(("$", ".L")):
                yield Symbol(name, address, size, info & 0xF, info >> 4 == 0, section)


def _executable(elf: ELFFile) -> dict[int, range]:
    return {
        index: range(section["sh_addr"], section["sh_addr"] + section["sh_size"])
        for index, section in enumerate(elf.iter_sections())
        if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
    }


def _functions(elf: ELFFile, symbols: list[Symbol]) -> Iterator[Symbol]:
    """Assembly often gives no size or type. Its function then reaches to the next one."""
    sections = _executable(elf)
    code = [
        each
        for each in symbols
        if each.kind in (_NO_TYPE, _FUNCTION) and each.address in sections.get(each.section, ())
    ]
    # Of several names for one address, a function's is better than a label's or a linker's mark.
    code.sort(
        key=lambda s: (s.address, -s.size, -s.kind, s.name not in _ROLES, s.local, len(s.name))
    )
    chosen: list[Symbol] = []
    for each in code:
        if chosen:
            last = chosen[-1]
            within = each.address < last.address + last.size and not each.size
            is_label = each.kind == _NO_TYPE and each.local and last.kind == _FUNCTION
            continues = is_label and not last.size and last.section == each.section
            if each.address == last.address or within or continues:
                continue
        chosen.append(each)
    for each, following in zip(chosen, [*(s.address for s in chosen[1:]), 1 << 32], strict=False):
        end = each.address + each.size if each.size else sections[each.section].stop
        yield each._replace(size=min(end, following) - each.address)


def _code(elf: ELFFile, image: Image) -> Iterator[str]:
    """The checksum by which the core sees that an update has replaced the image."""
    end = max((section.stop for section in _executable(elf).values()), default=0)
    for address, data in image.flash:
        if address <= image.entry < min(end, address + len(data)):
            code = data[image.entry - address : end - address]
            yield f"C {image.entry:x} {len(code):x} {zlib.adler32(code):x}"


def _threads(elf: ELFFile, symbols: list[Symbol]) -> Iterator[str]:
    at = {each.name: each.address for each in symbols}
    parts = ("_kernel", "___kernel_t_cpus_OFFSET", "___cpu_t_current_OFFSET")
    if not at.keys() >= {_SWITCH, _THREAD_ENTRY, *parts}:
        return
    current = sum(at[part] for part in parts)
    if not any(memory.base <= current <= memory.end - 4 for memory in (L1, L2)):
        return
    yield f"K {current:x} 4"
    with suppress(DWARFError, ELFError, KeyError, StopIteration):
        yield "N {:x} {:x}".format(*_name_field(elf, at[_THREAD_ENTRY]))
    objects = {each.address: each for each in symbols if each.kind == _OBJECT and each.size}
    for address, each in sorted(objects.items()):
        name = _KERNEL_THREADS.get(each.name, each.name.removeprefix(_DEFINED_THREAD))
        yield f"O {address:x} {each.size:x} {name}"


def _name_field(elf: ELFFile, kernel_code: int) -> tuple[int, int]:
    """The offset and size of `name` in `struct k_thread`, which only the debug information has."""

    def named(entries: Iterator[Any], name: bytes) -> Any:
        return next(
            entry
            for entry in entries
            if entry.has_children == (name == b"k_thread")
            and getattr(entry.attributes.get("DW_AT_name"), "value", None) == name
        )

    dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
    ranges = dwarf.get_aranges()
    offset = ranges.cu_offset_at_addr(kernel_code) if ranges else None
    if offset is None:
        raise KeyError(kernel_code)
    thread = named(dwarf.get_CU_at(offset).get_top_DIE().iter_children(), b"k_thread")
    member = named(thread.iter_children(), b"name")
    bounds = next(member.get_DIE_from_attribute("DW_AT_type").iter_children())
    return (
        member.attributes["DW_AT_data_member_location"].value,
        bounds.attributes["DW_AT_upper_bound"].value + 1,
    )
