"""The firmware's runtime on the emulators, against the host's reference."""

import errno
import os
import random
from dataclasses import replace

import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine.memory_map import PARTITIONS
from fulmine.nn import sealing
from fulmine.nn.compiler import compile_network
from fulmine.nn.reference import Reference, to_counts
from fulmine.nn.soundness import read_program
from fulmine.provision import Slot
from fulmine_base.model import Model
from support import released
from support.firmware import EMULATORS
from support.networks import NETWORKS, Case, compiled, node_folder, run_cases

pytestmark = pytest.mark.slow

# As picolibc numbers them.
EBADMSG, ENOTSUP = 77, 134
L2_BYTES, L1_BYTES = 192 << 10, 64 << 10


def case_of(name, bits, loudness=1.0, **options):
    """A case, and the outputs that it must give."""
    program = compiled(name, bits)
    values = np.random.default_rng(2).normal(size=NETWORKS[name]().shape) * loudness
    counts, host = to_counts(values, program.sample_step), Reference(program)
    expected = host.outputs(host.scores(counts))[0].tolist()
    return Case(program.to_model().to_bytes(), counts, **options), expected


@pytest.mark.parametrize("emulator", EMULATORS)
def test_every_network_gives_the_references_bits(emulator, tmp_path):
    widths = (16, 8, 4) if emulator == "qemu" else (8,)
    cases = {(name, bits): case_of(name, bits) for name in NETWORKS for bits in widths}
    cases |= {
        "saturating on HWCE": case_of("two groups", 8, loudness=100),
        "saturating on the cores": case_of("reshapes", 16, loudness=100),
        "switching modes": case_of("LeNet", 8, always_switch=True),
        "in strips": case_of("LeNet", 8, strip_lines=3),
        "on one hart": case_of("LeNet", 8, harts=1),
        "in software": case_of("inverted residual", 4, harts=3, software=True),
        "with FRAM for L2": case_of("large global pool", 8, l2_sixteenths=0),
        "with both": case_of("3x3 in many tiles", 8, l2_sixteenths=8),
        "saturating in chunks": case_of("1x1 in chunks", 8, loudness=100),
        "saturating depthwise": case_of("depthwise with stride 2", 8, loudness=100),
        "on three harts": case_of("inverted residual", 8, harts=3),
        "not sealed": case_of("LeNet", 16, seal=False),
    }
    results, _ = run_cases([case for case, _ in cases.values()], tmp_path, emulator)
    pairs = zip(cases.items(), results, strict=True)
    assert [name for (name, (_, expected)), found in pairs if found != expected] == []


def test_firmware_sees_how_many_values_of_each_input_were_clipped(tmp_path):
    net = NETWORKS["shortcuts"]()
    program = compile_network(net.model(), 8, net.inputs(4), sample_step=0.01).program
    quiet = to_counts(net.inputs(1)[0], 0.01)
    loud = quiet.copy()
    loud.flat[::100], loud.flat[7] = 9000, -9000  # 90, where the calibration reaches 4
    file = program.to_model().to_bytes()
    cases = [Case(file, loud), Case(file, loud, harts=1, strip_lines=8), Case(file, quiet)]
    results, _ = run_cases(cases, tmp_path, defines=("PRINT_CLIPPED",))
    assert [outputs[-1] for outputs in results] == [33, 33, 0]


def test_resnet_20_is_exact_and_costs_what_was_predicted(resnet20, photos, tmp_path):
    pixels = next(iter(photos(32).values()))
    case = Case(resnet20.program.to_model().to_bytes(), pixels, strip_lines=8)
    (outputs,), run = run_cases([case], tmp_path)
    assert outputs == Reference(resnet20.program).scores(pixels)[0].tolist()
    regions = [run.ledger["regions"][name] for name in ("input", "conv", "dense", "copy")]
    predicted = sum(layer.cycles for layer in resnet20.layers)
    assert sum(region["cycles"] for region in regions) == pytest.approx(predicted, rel=0.1)


def test_the_first_releases_models_give_the_bits_that_they_gave(tmp_path):
    names = "LeNet", "inverted residual", "shortcuts", "long signal"
    script = """if True:
        import sys, numpy as np
        from fulmine.nn.reference import Reference
        from support.networks import compiled
        for name in sys.argv[1:]:
            host = Reference(compiled(name, 8))
            counts = np.resize(np.arange(-999, 999, 7, np.int16), host.program.tensors[0].shape)
            print(host.program.to_model().to_bytes().hex(), *host.outputs(host.scores(counts))[0])
    """
    cases, expected = [], []
    for line in released.python(script, *names).stdout.splitlines():
        file, *outputs = line.split()
        host = Reference(read_program(Model.from_bytes(bytes.fromhex(file))))
        counts = np.resize(np.arange(-999, 999, 7, np.int16), host.program.tensors[0].shape)
        assert host.answer(counts)[1] == list(map(int, outputs))
        cases += [Case(bytes.fromhex(file), counts, l2_sixteenths=lent) for lent in (0, 16)]
        expected += [list(map(int, outputs))] * 2
    assert len(cases) == 2 * len(names)
    assert run_cases(cases, tmp_path)[0] == expected


def test_a_node_refuses_what_is_not_its_own_or_not_whole(tmp_path):
    case, _ = case_of("long signal", 8)
    foreign = sealing.sealed(case.file, {Slot.NN_WEIGHTS: os.urandom(32)})
    model = Model.from_bytes(case.file)

    def changed(type_, change):
        sections = [(t, change(data) if t == type_ else data) for t, data in model.sections]
        return replace(case, file=replace(model, sections=sections).to_bytes(), seal=False)

    cases = [
        replace(case, file=foreign),
        changed(b"NNET", lambda data: b"\3" + data[1:]),
        changed(b"WGHT", lambda data: data[:-16]),
        replace(case, strip_lines=7),
        replace(case, harts=5),
    ]
    results, _ = run_cases(cases, tmp_path)
    assert results == [-errno.EACCES, -ENOTSUP, -EBADMSG, -errno.EINVAL, -errno.EINVAL]


def test_a_damaged_description_is_refused_or_stays_within_its_buffers(tmp_path):
    draw = random.Random(0)
    cases = []
    for _ in range(300):
        case, _ = case_of(draw.choice(["shortcuts", "reshapes", "groups on the cores"]), 4)
        model = Model.from_bytes(case.file)
        sections = dict(model.sections)
        type_ = draw.choice([b"LAYR", b"LAYR", b"TENS"])
        words = np.frombuffer(sections[type_], "<i4").copy()
        at = draw.randrange(len(words))
        word = int(words[at])
        words[at] = draw.choice([0, -1, word + 1, word - 1, 2 * word, word - 16, 65535, 2**31 - 1])
        sections[type_] = words.tobytes()
        file = replace(model, sections=list(sections.items())).to_bytes()
        cases.append(replace(case, file=file, seal=False))
    good, expected = case_of("LeNet", 8)
    results, run = run_cases([*cases, good], tmp_path)
    assert results[-1] == expected
    assert 100 < results.count(-EBADMSG) < 300
    assert "must lie" not in run.log


def blocks_of(data):
    """The aligned blocks of 16 bytes that are too varied to occur by chance."""
    blocks = (data[at : at + 16] for at in range(0, len(data) - 15, 16))
    return {block for block in blocks if len(set(block)) >= 10}


def found_in(memory, secrets):
    """The secrets that lie at any even address."""
    halves = np.frombuffer(b"".join(secrets), "<u8")[::2]
    found = set()
    for start in range(0, 8, 2):
        words = np.frombuffer(memory, "<u8", (len(memory) - start) // 8, start)
        for at in start + 8 * np.flatnonzero(np.isin(words, halves)):
            found.add(memory[at : at + 16])
    return found & secrets


def test_flash_fram_and_l2_hold_no_key_and_nothing_plain(resnet20, photos, tmp_path):
    program, pixels = resnet20.program, next(iter(photos(32).values()))
    host = Reference(program)
    folder = node_folder(tmp_path / "state")
    keys = {half for key in sealing.node_keys(folder).values() for half in (key[:16], key[16:])}
    weights = blocks_of(program.weights)
    *partial, _ = (tensor.tobytes() for tensor in host.tensors(pixels))
    results = blocks_of(b"".join(partial))
    offset = PARTITIONS["models"].end - 32 * L2_BYTES

    def memories(every, with_l1):
        defines = (f"SCAN_OFFSET={offset}", f"SCAN_EVERY={every}", f"SCAN_L1={with_l1}")
        (folder / "flash.bin").unlink(missing_ok=True)
        # With this much of L2, each of the three memories holds some tensors.
        case = Case(program.to_model().to_bytes(), pixels, l2_sixteenths=6)
        assert run_cases([case], tmp_path, defines=defines)[0] == host.scores(pixels).tolist()
        return (folder / "flash.bin").read_bytes(), (folder / "fram.bin").read_bytes()

    # The flash now holds copies of L2 from all through the inference.
    flash, fram = memories(every=17, with_l1=0)
    copies = len(flash[offset:].rstrip(b"\xff")) // L2_BYTES
    assert 15 <= copies < 32
    assert (
        found_in(flash[: offset + (copies + 1) * L2_BYTES] + fram, keys | weights | results)
        == set()
    )

    # The same search does find both in L1. And the same input is encrypted anew each time.
    flash, second_fram = memories(every=97, with_l1=1)
    with_l1 = flash[offset : offset + 6 * (L2_BYTES + L1_BYTES)]
    assert len(found_in(with_l1, weights)) > 100
    assert len(found_in(with_l1, results)) > 100
    assert len(blocks_of(fram)) > 1000
    assert blocks_of(fram).isdisjoint(blocks_of(second_fram))


def test_weights_are_standard_xts_with_the_documented_tweaks(tmp_path):
    program = compiled("LeNet", 8)
    keys = sealing.node_keys(tmp_path)
    file = sealing.sealed(program.to_model().to_bytes(), keys)
    sealed = read_program(Model.from_bytes(file))
    size = program.layers[0].chunk_bytes
    cipher = Cipher(algorithms.AES(keys[Slot.NN_WEIGHTS]), modes.XTS(sealed.digest + b"\1\0\0\0"))
    assert cipher.decryptor().update(sealed.weights[16:][:size]) == program.weights[16:][:size]
    assert sealing.node_keys(tmp_path) == keys
    assert sealing.sealed(file, keys) == file
