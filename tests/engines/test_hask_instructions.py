"""The instruction set, from source text to the model's result, against plain arithmetic."""

import json
import operator
import random

import pytest

from fulmine.hask import assemble, generate
from fulmine.hask.isa import Opcode
from support.cli import fulmine
from support.hask import Array

SIZES = {"b": 1, "h": 2, "w": 4}
ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
SHIFTS = {
    "shl": lambda a, n, bits: a << n,
    "shr": lambda a, n, bits: a >> n,
    "rol": lambda a, n, bits: a << n | a >> bits - n,
}


@pytest.fixture
def array(tmp_path):
    array = Array(tmp_path)
    yield array
    array.chip.close()


@pytest.fixture
def program(tmp_path):
    def of(text):
        (tmp_path / "test.hask").write_text(text)
        return assemble(tmp_path / "test.hask")

    return of


def number(data):
    return int.from_bytes(data, "little")


def as_bytes(value, size):
    return (value % 256**size).to_bytes(size, "little")


def random_logic(rng, inputs, depth=3):
    """An expression, and its value."""
    if depth == 0:
        return rng.choice(inputs)
    (left, a), (right, b) = (random_logic(rng, inputs, depth - 1) for _ in range(2))
    sign, gate = rng.choice([("&", operator.and_), ("|", operator.or_), ("^", operator.xor)])
    text, value = f"({left} {sign} {right})", gate(a, b)
    return (f"~{text}", ~value) if rng.random() < 0.3 else (text, value)


def random_operation(rng, registers, table):
    """Its text, with {} for the destination, and its result."""
    kind = rng.choice([*ARITHMETIC, *SHIFTS, "mov", "swap", "logic", "lut", "ld"])
    suffix = rng.choice("bhw")
    size = SIZES[suffix]

    def register(width):
        at = rng.randrange(33 - width)
        return f"r{at}", number(registers[at : at + width])

    def operand(width, span):
        immediate = rng.randrange(span)
        return rng.choice([register(width), (immediate, immediate)])

    (first, a), (second, b) = register(size), operand(size, min(256**size, 65536))
    if kind in ARITHMETIC:
        text, value = f"{first}, {second}", ARITHMETIC[kind](a, b)
    elif kind in SHIFTS:
        second, b = operand(1, 8 * size)
        text, value = f"{first}, {second}", SHIFTS[kind](a, b % (8 * size), 8 * size)
    elif kind == "mov":
        text, value = second, b
    elif kind == "swap":
        text, value = first, number(as_bytes(a, size)[::-1])
    elif kind == "logic":
        text, value = random_logic(rng, [register(size) for _ in range(3)])
    else:
        (index, i), offset = register(1), rng.randrange(8)
        base = "lut" if kind == "lut" else "data + 32"
        text, value = f"({base} + {offset})[{index}]", number(table[offset + i * size :][:size])
    return f"{kind}.{suffix} {{}}, {text}", as_bytes(value, size)


@pytest.mark.parametrize("seed", range(8))
def test_random_pairs_of_operations_read_before_either_writes(array, program, seed):
    rng = random.Random(seed)
    table = rng.randbytes(1032)
    rows = [f".byte {', '.join(map(str, table[at : at + 8]))}" for at in range(0, len(table), 8)]
    start = rng.randbytes(32)
    registers, results = bytearray(start), b""
    lines = [".snp 0", *rows, ".at data + 32", *rows, ".input data, 32", ".output data + 2048, 256"]
    lines += [f"ld.d r{at}, [data + {at}]" for at in range(0, 32, 8)]

    # Every result is stored, since a later one might hide it.
    for _ in range(32):
        slots = [random_operation(rng, registers, table) for _ in range(2)]
        places = rng.randrange(13), rng.randrange(16, 29)
        lines.append(
            " || ".join(t.format(f"r{at}") for (t, _), at in zip(slots, places, strict=True))
        )
        for (_, result), at in zip(slots, places, strict=True):
            registers[at : at + len(result)] = result
        for at in places:
            lines.append(f"st.w r{at}, [data + 2048 + {len(results)}]")
            results += registers[at : at + 4]
    assert array.run(program("\n".join([*lines, "halt", ".end"])), start) == results


@pytest.mark.parametrize("kind", ["add", "sub", "xor"])
@pytest.mark.parametrize("suffix", "bh")
def test_simd_lanes_stay_apart_and_wrap_around_in_their_group(array, program, kind, suffix):
    rng, size = random.Random(kind + suffix), SIZES[suffix]
    registers = rng.randbytes(32)
    lines = [".snp 0", ".input data, 32", ".output data + 32, 160"]
    lines += [f"ld.d r{at}, [data + {at}]" for at in range(0, 32, 8)]

    def lanes():
        first = rng.randrange(4, 32, size)
        places = (first & ~3 | (first + lane) & 3 for lane in range(0, 4, size))
        return f"r{first}", [number(registers[at : at + size]) for at in places]

    results = b""
    for _ in range(40):
        immediate = rng.randrange(256**size)
        first, a = lanes()
        second, b = rng.choice([lanes(), lanes(), (immediate, [immediate] * len(a))])
        lines += [f"{kind}v.{suffix} r0, {first}, {second}"]
        lines += [f"st.w r0, [data + 32 + {len(results)}]"]
        results += b"".join(as_bytes(n, size) for n in map(ARITHMETIC[kind], a, b))
    assert array.run(program("\n".join([*lines, "halt", ".end"])), registers) == results


@pytest.mark.parametrize(
    "entry",
    [
        "ld.d r0, [data] || ld.d r8, [data]",
        "st.d r0, data[r16] || st.d r8, data[r17]",
        "logic.w r0, r0 ^ r4 ^ r8 || logic.w r4, r12 & r16 | r20",
        "addv.h r0, r0, r4 || xorv.h r4, r8, r14",
        "xorv.b r0, r1, r6 || mov.h bus, 1",
        "addv.b r0, r0, 1 || st.d r8, data[r16]",
    ],
)
def test_the_register_files_ports_suffice_for(array, program, entry):
    array.run(program(f".snp 0\n{entry}\nhalt\n.end"))
    assert array.get("CYCLES") == 2


def test_a_value_crosses_a_cluster_a_tile_and_the_mesh_both_ways(array, program):
    relay = program("""
        .snp 2
            .input data, 2
            ld.h r0, [data] -> bus || halt
        .end
        .snp 0
            wait 1
            mov.h tile, line(2) || halt
        .end
        .snp 12
            .output data, 2
            wait 2
            mov.h mesh, tile
            wait 5
            mov.h r0, mesh
            st.h r0, [data] || halt
        .end
        .snp 20
            wait 4
            mov.h r0, mesh
            add.h r0, r0, 0x101
            mov.h mesh, r0 || halt
        .end
    """)
    assert array.run(relay, b"\1\2\xff\7", blocks=2) == b"\2\3\0\x09"
    assert array.get("CYCLES") == relay.cycles == 10
    moves = 170 + 2189 + 4 * 2356
    assert array.get("DYNAMIC_FJ") == 2 * 3913 + 1696 + moves + 8 * 1358


def test_loops_nest_and_memory_carries_over_between_blocks(array, program):
    counting = program("""
        .snp 31
            .output data + 2, 4
            mov.b r4, 1 || ld.h r0, [data + 2]
        a:  nop
        b:  nop
        c:  nop
        d:  add.h r0, r0, 1 || loop d, 2
            loop c, 3
            loop b, 4
            loop a, 5
            st.h r0, data[r4] || halt
        .end
    """)
    assert array.run(counting, blocks=2) == bytes([120, 0, 0, 0, 240, 0, 0, 0])
    assert array.get("CYCLES") == counting.cycles == 2 + 5 * (2 + 4 * (2 + 3 * (2 + 2)))


@pytest.mark.parametrize(
    ("operation", "picojoules"),
    [
        ("ld.d r0, [data]", 3.913),
        ("st.d r0, [data]", 3.913),
        ("lut.b r0, lut[r0]", 1.962),
        ("lut.h r0, lut[r0]", 2.242),
        ("lut.w r0, lut[r0] -> bus", 2.971),
        ("add.w r0, r0, r4", 1.696),
        ("xor.h bus, r0, r4", 1.866),
        ("rol.w r0, r0, 1", 1.714),
        ("logic.w r0, r0 & r4 | r8", 1.697),
        ("mov.h bus, r0", 1.848),
        ("mov.h tile, r0", 2.189),
        ("mov.h mesh, r0", 2.356),
    ],
)
def test_an_operation_costs_what_table_1_says(array, program, operation, picojoules):
    array.run(program(f".snp 0\n{operation} || halt\n.end"))
    # The table's sums are rounded apart from their terms.
    assert array.get("DYNAMIC_FJ") - 1358 == pytest.approx(1000 * picojoules, abs=1.01)


def test_the_ledger_is_charged_for_operations_copies_and_leakage(array, program):
    idle = program(".snp 0, 1, 2\nwait 2499\nhalt\n.end")
    array.run(idle, blocks=100)
    ledger = array.ledger()
    operations_pj, copies_pj = 100 * 3 * 2 * 1.358, 3 * 3 * 2.234
    leakage_pj = 3 * 3.024e9 * ledger["modelled_s"]
    assert ledger["modelled_s"] == pytest.approx(100 * 2500 / 1.25e9, rel=0.01)
    total_pj = operations_pj + copies_pj + leakage_pj
    assert ledger["units_uj"]["hask"] * 1e6 == pytest.approx(total_pj, abs=10)  # its last digit


@pytest.mark.slow
def test_validate_gives_the_published_rows():
    done = fulmine("validate", "hask", "--json", "--emulator", "qemu")
    rows = json.loads(done.stdout)
    model = {row["what"]: row["model"] for row in rows}
    cycles = {"AES": 88, "Blowfish": 86, "CAST-128": 121, "IDEA": 105, "MD5": 393, "SHA-1": 707}
    assert {name: round(model[f"{name} latency"] / 0.8) for name in cycles} == cycles
    assert all(bool(row["note"]) == (abs(row["error"]) > 0.25) for row in rows)
    assert [row["what"] for row in rows if row["kind"] == "fitted"] == ["Blowfish energy"]
    assert {row["system"] for row in rows} == {"hask"}


@pytest.mark.parametrize(
    ("name", "snps"),
    [("aes", 4), ("blowfish", 1), ("cast128", 3), ("idea", 9), ("md5", 4), ("sha1", 4)],
)
def test_a_kernel_has_the_papers_snps_and_each_does_a_share(name, snps):
    schedules = assemble(generate.PROGRAMS / f"{name}.hask").schedules
    work = [
        sum(each.opcode > Opcode.MOV for _, entry in schedule.issues() for each in entry.operations)
        for schedule in schedules
    ]
    assert len(work) == snps
    assert min(work) > max(work) / 3  # IDEA's last stage is half a round
