"""`python -m fulmine.hask.generate` rewrites the headers of the programs that the HAL links."""

from collections.abc import Iterator
from pathlib import Path

from fulmine import paths
from fulmine.hask import assemble, header, tables

_DIRECTIONS = {"encrypt": 0, "decrypt": 1}

VARIANTS: dict[str, dict[str, dict[str, int]]] = {
    "aes": {
        f"aes_{32 * (rounds - 6)}_{direction}": {"ROUNDS": rounds, "DECRYPT": decrypt}
        for rounds in (10, 12, 14)
        for direction, decrypt in _DIRECTIONS.items()
    },
    "blowfish": {"blowfish": {}},
    "cast128": {
        f"cast128_{rounds}_{direction}": {"ROUNDS": rounds, "DECRYPT": decrypt}
        for rounds in (12, 16)
        for direction, decrypt in _DIRECTIONS.items()
    },
    "idea": {"idea": {}},
    "md5": {"md5": {}},
    "sha1": {"sha1": {}},
}
"""For each source, its programs' names in C and their settings."""

PROGRAMS = paths.share("firmware") / "hal/hask/programs"


def headers() -> Iterator[tuple[Path, str]]:
    for_key_schedules = {
        "aes": header.array("aes_sbox", tables.aes_sbox()),
        "blowfish": header.array("blowfish_p", tables.pi_words()[:18], 32),
    }
    for name, variants in VARIANTS.items():
        source = PROGRAMS / f"{name}.hask"
        programs = {each: assemble(source, settings) for each, settings in variants.items()}
        notice = (
            "/* SPDX-License-Identifier: Apache-2.0 */\n"
            f"/* Generated from {source.name} by `python -m fulmine.hask.generate`. Do not edit. */"
        )
        text = header.render(name, programs, notice, for_key_schedules.get(name, ()))
        yield source.with_suffix(".h"), text


if __name__ == "__main__":
    for path, text in headers():
        path.write_text(text)
