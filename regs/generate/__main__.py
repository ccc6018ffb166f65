"""`python -m regs.generate` rewrites the generated files; with `--check` it reports drift."""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from . import model

ROOT = Path(__file__).parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    chip = model.load(ROOT / "regs")
    stale = False
    names = {each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])}
    for module in sorted(names - {"__main__", "model"}):
        writer = import_module(f".{module}", __package__)
        for name, text in writer.write(chip):
            path = ROOT / name
            if path.exists() and path.read_text("utf-8") == text:
                continue
            if check:
                print(f"{name} does not match regs/: run `make regs`", file=sys.stderr)
                stale = True
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, "utf-8")
    return int(stale)


sys.exit(main())
