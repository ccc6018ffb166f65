"""The assembler: what it refuses and how, sources as people save them, and random sources."""

import random
import re
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from fulmine.hask import assemble, generate
from fulmine_base.errors import InputError
from support.cli import fulmine, refusal
from support.hask import Array

ROOT = Path(__file__).parents[2]
SPECK = ROOT / "samples/zephyr/hask/src/speck.hask"


def in_snp(*lines, snp=0):
    return [f".snp {snp}", *lines, "halt", ".end"]


# The line that is wrong ends with "; here".
MISTAKES = {
    "an entry holds 2 operations": in_snp("nop || nop || nop ; here"),
    "both operations write r3": in_snp("mov.w r0, 1 || mov.h r3, 2 ; here"),
    "9 read ports, and there are 8": in_snp("xorv.b r0, r0, r4 || mov.b bus, r8 ; here"),
    "5 write ports, and there are 4": in_snp("addv.b r0, r0, 1 || mov.b r8, 1 ; here"),
    "a multiple of 4 here, not r2": in_snp("addv.h r2, r0, r4 ; here"),
    "a multiple of 2 here, not r5": in_snp("addv.h r0, r0, r5 ; here"),
    "SIMD works on registers, not line(1)": in_snp("xorv.b r0, r0, line(1) ; here"),
    "would both be KEY in C": ["key = 1", "Key = 2", ".export key, Key ; here"],
    "one halt, wait or loop": in_snp("wait 2 || wait 3 ; here"),
    "the table is full, at 128": in_snp(".for i, 0, 129", "nop ; here", ".end"),
    "comes after the halt": in_snp("halt", "nop ; here"),
    "must end with halt": [".snp 0", "nop ; here", ".end"],
    "starts inside another": in_snp("a: nop", "b: loop a, 2", "loop b, 2 ; here"),
    "loops nest at most 4": in_snp("a:", *["loop a, 2"] * 4, "loop a, 2 ; here"),
    "may take 4,096 cycles": in_snp("a: wait 100", "loop a, 41 ; here"),
    "the line of SNP 0 is driven in cycle 0 here": in_snp(
        "mov.b bus, r0 || mov.b r1, 0 -> bus ; here"
    ),
    "the bus of tile 1 is driven in cycle 2 here, and by SNP 16 on line 2 (SNP 24)": [
        *in_snp("a: mov.h tile, r0 || loop a, 3", snp=16),
        *in_snp("wait 2", "mov.h tile, r0 ; here", snp=24),
    ],
    "the line of SNP 1 is read in cycle 2, but nothing drives it a cycle before": [
        *in_snp("wait 2", "mov.h r0, line(1) ; here"),
        *in_snp("mov.h bus, r0", snp=1),
    ],
    "the mesh from tile 0 is read in cycle 1, but nothing drives it two cycles before": [
        *in_snp("mov.h mesh, r0"),
        *in_snp("nop", "mov.h r0, mesh ; here", snp=16),
    ],
    "line 2 sends only the low one": [
        *in_snp("mov.b bus, r0"),
        *in_snp("nop", "lut.b r0, lut[line(0) + 1] ; here", snp=1),
    ],
    "a bus has 16 bits": in_snp("mov.w bus, r0 ; here"),
    "SNP 4 is in another cluster": in_snp("mov.h r0, line(4) ; here"),
    "cannot read its own line": in_snp("mov.h r0, line(0) ; here"),
    "line(1) can only be read": in_snp("mov.h line(1), r0 ; here"),
    "only a gateway": in_snp("mov.h tile, r0 ; here", snp=1),
    "only mov reaches mesh": in_snp("add.h mesh, r0, 1 ; here"),
    "go past r31": in_snp("add.w r29, r0, r0 ; here"),
    "has three inputs": in_snp("logic.b r0, r0 ^ r1 ^ r2 ^ r3 ; here"),
    "1024 bytes from 0xc01 are not all in look-up": in_snp("lut.w r0, 0xc01[r0] ; here"),
    "not all in data memory": in_snp("st.w r0, [lut] ; here"),
    "from 0 to 65535, not 65536": in_snp("mov.w r0, 0x10000 ; here"),
    "a shift must be from 0 to 15": in_snp("shl.h r0, r0, 16 ; here"),
    "add needs a size": in_snp("add r0, r0, r0 ; here"),
    "'mul.w' is no operation": in_snp("mul.w r0, r0, r0 ; here"),
    "add takes: destination, source, source": in_snp("add.w r0, r0 ; here"),
    "has a value already": in_snp(".word 1", ".at 3", ".byte 2 ; here"),
    "no memory at 0x2000": in_snp(".at 0x1fff", ".half 1 ; here"),
    "at most 8 slices": in_snp(".for i, 0, 9", ".input data, 1 ; here", ".end"),
    "(SNP 3, in the macro called on line 5)": [".macro m", "x ; here", ".end", *in_snp("m", snp=3)],
    "belongs in a .snp block": ["nop ; here"],
    "this .for has no .end": [".for i, 0, 1 ; here"],
    "closes nothing": [".end ; here"],
    "'Key' is not defined": ["KEY = 1", "x = Key ; here"],
    "'R1' is reserved": ["R1 = 2 ; here"],
    "could be octal": ["x = 010 ; here"],
    "division by zero": ["x = 1 / 0 ; here"],
    "U+2212": ["x = −1 ; here"],
    # Python that would run, or never end
    "no function '__import__'": ["x = __import__(1) ; here"],
    "cannot read '.'": ["x = r0.kind ; here"],
    "'9 ** 9 ** 9' is no expression": ["x = 9 ** 9 ** 9 ; here"],
    "a shift must be from 0 to 64": ["x = 1 << (1 << 60) ; here"],
    "a result must be from": ["x = 1 << 40", "x = x * x ; here"],
    "macros nest at most 32": [".macro m", "m ; here", ".end", "m"],
    "over 500,000": [".for i, 0, 1 << 60 ; here", ".end"],
    "at most 400 characters": ["x = " + "(" * 400 + " ; here"],
}


def write(folder, content):
    path = folder / "source.hask"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_with_its_line(tmp_path, message):
    lines = MISTAKES[message]
    (line,) = (number for number, text in enumerate(lines, 1) if text.endswith("; here"))
    path = write(tmp_path, "\n".join(lines))
    with pytest.raises(InputError) as refused:
        assemble(path)
    assert str(refused.value).startswith(f"{path}:{line}: ")
    assert message in str(refused.value)


SAVED = {
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "Latin-1 comment": lambda text: f"; café\n{text}".encode("latin-1"),
    "tabs": lambda text: re.sub(" +", "\t", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "tight": lambda text: re.sub(r" *(,|\|\||=|\+) *", r"\1", text).strip(),
    "capitals": str.upper,
    "other comments": lambda text: text.replace(";", "#", 1).replace(";", "//"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_source_is_the_same_however_it_is_saved(tmp_path, form):
    saved = assemble(write(tmp_path, SAVED[form](SPECK.read_text())))
    assert saved.segments == assemble(SPECK).segments


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x7fELF" + bytes(60), "not plain text"),
        ("", "no .snp block"),
        (";\n" * 128_001, "256,000"),
    ],
    ids=["binary", "empty", "too long"],
)
def test_a_file_that_is_no_source_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        assemble(write(tmp_path, content))


def test_the_linked_programs_are_those_of_their_sources():
    stale = [path.name for path, text in generate.headers() if path.read_text() != text]
    assert not stale, "run `python -m fulmine.hask.generate`"
    assert {path.stem for path in generate.PROGRAMS.glob("*.hask")} == set(generate.VARIANTS)


def test_the_command_writes_the_samples_header(tmp_path):
    done = fulmine("hask", "assemble", SPECK, "--out", tmp_path / "speck.h", "--listing")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "speck.h").read_text() == SPECK.with_suffix(".h").read_text()
    assert (tmp_path / "speck.h").stat().st_mode == write(tmp_path, "").stat().st_mode
    assert re.search(r"^ +20 +164 +\d+ +3603f00000 0800000000$", done.stdout, re.MULTILINE)
    assert "8 bytes in, 8 out, 165 cycles" in done.stdout


def test_the_manuals_example_does_what_it_says(tmp_path):
    page = (ROOT / "docs/reference/hask-assembly.md").read_text()
    example, _, error = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)
    array = Array(tmp_path)
    assert array.run(assemble(write(tmp_path, example)), b"\x00\x53") == b"\x63\xed"
    array.chip.close()
    with pytest.raises(InputError, match=re.escape(error.strip().removeprefix("error: sbox"))):
        assemble(write(tmp_path, example.replace("wait 1", "wait 2")))


def test_the_command_refuses_in_one_line_and_loses_nothing(tmp_path):
    source, out = shutil.copy(SPECK, tmp_path / "source.h"), tmp_path / "out.h"
    out.write_text("earlier")
    for arguments, message in (
        ((source, "--out", out, "-D", "ROUNDS=3"), "no .default for 'ROUNDS'"),
        ((tmp_path / "missing", "--out", out), "cannot read"),
        ((source, "--out", tmp_path / "missing/out.h"), "cannot write"),
        ((source, "--out", source), "overwrite the source"),
    ):
        assert message in refusal(fulmine("hask", "assemble", *arguments))
    assert (out.read_text(), source.read_text()) == ("earlier", SPECK.read_text())


def mutate(rng, text, words):
    tokens = re.findall(r" *(?:[\w.]+|\|\||->|.|\n)", text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.choice([at for at, token in enumerate(tokens) if not token.isspace()] or [0])
        if tokens[at].strip().isdigit() and rng.random() < 0.8:
            tokens[at] = f" {rng.choice([0, 1, 2, 3, 4, 16, 31, 32, 255, 4096, 2**64])}"
        elif rng.random() < 0.5:
            # A token that stands in a like place elsewhere often leaves the source valid.
            tokens[at] = rng.choice(
                [b for a, b in pairwise(["", *tokens]) if a == tokens[at - 1]] or [""]
            )
        else:
            word = f" {rng.choice(words)}"
            tokens[at] = rng.choice([word, word, "", tokens[at] + word, chr(rng.randrange(300))])
    lines = "".join(tokens).split("\n")
    if rng.random() < 0.3:
        lines.insert(rng.randrange(len(lines)), rng.choice(lines))
    return "\n".join(lines)


@pytest.mark.parametrize("count", [400, pytest.param(40_000, marks=pytest.mark.soak)])
def test_a_mutated_source_is_refused_or_runs_as_the_assembler_said(tmp_path, count):
    rng = random.Random(count)
    # A pipeline's timing seldom survives a change, so the program of one SNP has more turns.
    programs = [generate.PROGRAMS / f"{name}.hask" for name in ("idea", "md5", "sha1")]
    programs += [SPECK] * 3
    # Each of the mistakes is a small change from a program that is right.
    sources = [path.read_text() for path in programs] * 10
    sources += ["\n".join(lines) for key, lines in MISTAKES.items() if key != "over 500,000"]
    sources = [re.sub(r";.*", "", text) for text in sources]
    words = sorted(set(re.findall(r"[\w.]+|\|\||->|\S", " ".join(sources))))
    array, accepted = Array(tmp_path), 0
    for _ in range(count):
        try:
            program = assemble(write(tmp_path, mutate(rng, rng.choice(sources), words)))
        except InputError as error:
            assert str(error).isprintable()
            continue
        array.run(program, rng.randbytes(256))
        assert array.get("CYCLES") == program.cycles
        accepted += 1
    array.chip.close()
    assert accepted > count / 20
