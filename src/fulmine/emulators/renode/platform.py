"""The board's platform description, filled in from the memory map."""

from pathlib import Path

from fulmine import memory_map, paths

_STOCK_PARTS = "plic", "uart", "gpio", "spi", "i2c", "virtio"


def write(folder: Path) -> Path:
    template = paths.share("renode", "platforms", "fulmine.repl.in").read_text(encoding="utf-8")
    entries = [_device(name, window) for name, window in memory_map.DEVICES.items()]
    entries += map(_gate, _STOCK_PARTS)
    file = folder / "fulmine.repl"
    file.write_text("\n".join([template.format_map(vars(memory_map)), *entries]), encoding="utf-8")
    return file


def _device(name: str, window: memory_map.Range) -> str:
    lines = [f"{name}: Fulmine.Device @ sysbus {window.base:#x}", "chip: chip", f'window: "{name}"']
    if window.irq:
        lines.append(f"-> plic@{window.irq}")
    return "\n    ".join(lines) + "\n"


def _gate(part: str) -> str:
    window: memory_map.Range = getattr(memory_map, part.upper())
    settings = f"part: {part}; origin: {window.base:#x}; size: {window.size:#x}"
    return f"{part}Gate: Fulmine.Gate @ sysbus {window.base:#x} {{ {settings} }}\n"
