"""CMSIS-SVD, which gives a debugger the registers' names."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .model import NOTICE, Chip, Field, Register

ACCESS = {"r": "read-only", "w": "write-only", "rw": "read-write"}


def _fill(element: Element, **children: object) -> Element:
    for name, value in children.items():
        if value not in ("", None):
            SubElement(element, name).text = str(value)
    return element


def _field(parent: Element, field: Field) -> None:
    element = SubElement(parent, "field")
    _fill(element, name=field.name, description=field.text)
    _fill(element, bitOffset=field.low, bitWidth=field.width)
    if field.values:
        values = SubElement(element, "enumeratedValues")
        for name, value, text in field.values:
            _fill(SubElement(values, "enumeratedValue"), name=name, description=text, value=value)


def _register(parent: Element, prefix: str, register: Register) -> None:
    element = SubElement(parent, "register")
    if register.count > 1:
        _fill(element, dim=register.count, dimIncrement=4)
    _fill(
        element,
        name=prefix + register.name + "[%s]" * (register.count > 1),
        description=register.text,
        addressOffset=hex(register.offset),
        access=ACCESS[register.access],
        resetValue=None if register.reset is None else hex(register.reset),
    )
    if register.fields:
        fields = SubElement(element, "fields")
        for field in register.fields:
            _field(fields, field)


def write(chip: Chip) -> Iterator[tuple[str, str]]:
    root = Element("device", schemaVersion="1.3")
    _fill(root, name="Fulmine", version=1, description=NOTICE, addressUnitBits=8, width=32, size=32)
    peripherals = SubElement(root, "peripherals")
    for each, block in chip.devices:
        if each.name == "l1_alias":  # a debugger that showed it would overwrite L1
            continue
        name = each.name.upper()
        element = SubElement(peripherals, "peripheral")
        _fill(element, name=name, description=block.text, baseAddress=hex(each.base))
        _fill(SubElement(element, "addressBlock"), offset=0, size=hex(each.size), usage="registers")
        if each.irq:
            _fill(SubElement(element, "interrupt"), name=name, value=each.irq)
        registers = SubElement(element, "registers")
        for register in block.registers:
            _register(registers, "", register)
        for register in chip.jobs.registers if block.has_jobs else []:
            _register(registers, "JOB_", register)
    indent(root, " ")
    yield "regs/fulmine.svd", tostring(root, encoding="unicode", xml_declaration=True) + "\n"
