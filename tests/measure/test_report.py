"""`fulmine report`, `fulmine ladder` and `--trace`."""

import json
import re
from itertools import pairwise

import pytest
from edfio import Edf, EdfSignal
from PIL import Image

from fulmine.measure.cost.battery import Cell
from fulmine_base.errors import InputError
from support.cli import fulmine
from support.eeg import coloured_noise
from support.firmware import run_c
from support.networks import compiled


def region(energy_uj, modelled_s):
    units = {"cores": energy_uj}
    return {
        "calls": 1,
        "cycles": 1,
        "modelled_s": modelled_s,
        "energy_uj": energy_uj,
        "units_uj": units,
    }


@pytest.fixture
def report(tmp_path):
    regions = {"idle": region(600, 0.9), "<b>": region(300, 0.05), "fft": region(100, 0.05)}
    path = tmp_path / "run.json"
    path.write_text(
        json.dumps({"version": 1, "modelled_s": 1, "energy_uj": 1000, "regions": regions})
    )
    return path


def test_bars_are_to_scale_and_names_stay_text(report, tmp_path):
    page = tmp_path / "page.html"
    done = fulmine("report", report, "--out", page, "--battery", "2 Ah at 3.3 V")
    # 6.6 Wh at 1 mW is 6,600 hours.
    assert done.stdout.endswith("1 mW, 275 days on 2000 mAh at 3.3 V\n")
    html = page.read_text()
    assert re.findall(r"width: ([\d.]+)%\"", html)[:2] == ["75.000", "25.000"]
    assert "<b>" not in html
    assert "&lt;b&gt;: 300 µJ" in html


STALLING = """
#include <fulmine/region.h>

static volatile int in_l2;

int main(void)
{
    FULMINE_REGION("loads") {
        int rounds = 100000;

        __asm__ volatile(".balign 4\\n1: lw zero, 0(%1)\\naddi %0, %0, -1\\nbnez %0, 1b"
                         : "+r"(rounds) : "r"(&in_l2));
    }
    return 0;
}
"""


@pytest.mark.slow
def test_the_table_and_the_page_say_where_the_cycles_went(tmp_path):
    (tmp_path / "main.c").write_text(STALLING)
    run = fulmine("run", tmp_path, "--emulator", "qemu", "--report", tmp_path / "run.json")
    assert fulmine("report", "run.json", cwd=tmp_path).returncode == 0
    page = (tmp_path / "report.html").read_text()

    # A round has 3 instructions, 2 more cycles for its branch, and 14 for L2.
    shares = ["15.8%", "10.5%", "0.0%", "73.7%"]
    assert re.search(r"work +pipeline +fetch +L2 +banks +waiting", run.stderr)
    assert re.findall(r"^ +loads .*", run.stderr, re.MULTILINE)[-1].split()[1:] == shares
    assert re.findall(r"[\d.]+%", page.partition("<tr><th>loads")[2]) == shares
    assert re.search(r'title="L2: 1,40\d,\d{3} cycles"', page)


def test_a_report_of_the_first_release_opens_beside_a_new_one(report, tmp_path):
    """`report` has that release's keys, so no `cycles_by`."""
    newer = json.loads(report.read_text())
    for each in newer["regions"].values():
        each["cycles_by"] = {"work": 1}
    (tmp_path / "new.json").write_text(json.dumps(newer))
    assert fulmine("report", report.name, "new.json", cwd=tmp_path).returncode == 0

    energy, _, causes = (tmp_path / "report.html").read_text().partition("cycles by cause")
    assert re.findall(r"<span>(\w+)\.json", energy) == 3 * ["run", "new"]
    assert re.findall(r"<span>(\w+)\.json", causes) == ["new"]
    assert causes.count("<tr><th>fft") == 2


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2}', '{"version": 1, "regions": 3}'])
def test_another_file_is_refused_in_a_line(tmp_path, text):
    path = tmp_path / "other.json"
    path.write_text(text)
    done = fulmine("report", path, "--out", tmp_path / "page.html")
    assert done.returncode == 2
    assert re.fullmatch("error: .* is not what --report writes: .*\n", done.stderr)


def test_the_page_does_not_replace_its_input(report):
    before = report.read_text()
    assert fulmine("report", report, "--out", report).returncode == 2
    assert report.read_text() == before


@pytest.mark.parametrize("text", ["150mAh@4V", "150 mah, 4.0 v", ".15Ah 4V"])
def test_a_cell_is_read_as_people_write_it(text):
    assert Cell.parse(text) == Cell(150, 4)


@pytest.mark.parametrize("text", ["150mAh", "0mAh@3V", "1,500mAh@3V", "CR2032"])
def test_an_unclear_cell_is_refused(text):
    with pytest.raises(InputError, match="as in 220mAh"):
        Cell.parse(text)


@pytest.mark.slow
def test_each_rung_of_the_ladder_is_faster_and_cheaper(tmp_path):
    samples = tmp_path / "eeg.edf"
    write_noise(samples)
    page = tmp_path / "ladder.html"
    done = fulmine("ladder", "--input", samples, "--emulator", "qemu", "--json", "--out", page)
    assert done.returncode == 0, done.stderr
    rungs = json.loads(done.stdout)
    assert [rung["rung"] for rung in rungs] == ["1 core", "4 cores", "+ SIMD", "+ HWCRYPT"]
    for lower, higher in pairwise(rungs):
        # Where SIMD comes in, software AES and the serial diagonalisation take most of the time.
        share = 0.92 if higher["rung"] == "+ SIMD" else 0.9
        assert higher["modelled_s"] < share * lower["modelled_s"]
        assert higher["energy_uj"] < lower["energy_uj"]
    assert "xts" in page.read_text()


@pytest.mark.slow
def test_a_network_has_a_ladder(tmp_path):
    model, photo = tmp_path / "lenet.fmdl", tmp_path / "grey.png"
    model.write_bytes(compiled("LeNet", 8).to_model().to_bytes())
    Image.new("L", (224, 224), 99).save(photo)
    inputs = "--model", model, "--input", photo, "--emulator", "qemu"
    done = fulmine("ladder", "aerial", *inputs, "--json", "--out", tmp_path / "ladder.html")
    assert done.returncode == 0, done.stderr
    seconds = {rung["rung"]: rung["modelled_s"] for rung in json.loads(done.stdout)}
    assert list(seconds) == ["1 core", "4 cores", "+ SIMD", "+ HWCE"]
    assert all(higher < 0.95 * lower for lower, higher in pairwise(seconds.values()))


def write_noise(path):
    noise = 50 * coloured_noise(512, 23).T
    signals = [
        EdfSignal(each, 256, label=f"EEG {i}", physical_dimension="uV")
        for i, each in enumerate(noise)
    ]
    Edf(signals).write(path)


TRACED = """
#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>
#include <fulmine/region.h>

static char text[8192];

static void count(void *unused, unsigned int hart, unsigned int harts)
{
    for (int i = 0; i < 5000 * hart; i++) {
        __asm__ volatile(""); /* No load or store, so that the harts do not meet in a bank. */
    }
}

int main(void)
{
    struct fulmine_hal_hwcrypt_op op = {.in = text, .out = text, .length = sizeof(text),
                                        .staging = fulmine_l1_alloc(4096), .staging_size = 4096};

    FULMINE_REGION("work") {
        fulmine_cluster_run(count, 0, 4);
        fulmine_hal_hwcrypt_run(&op);
    }
    return 0;
}
"""


@pytest.mark.slow
def test_the_trace_agrees_with_the_ledger(tmp_path):
    run = run_c(TRACED, trace=tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    spans = {name: [] for name in names.values()}
    for event in events:
        if event["ph"] == "X":
            spans[names[event["tid"]]].append((event["ts"], event["ts"] + event["dur"]))

    begin, end = (e["ts"] for e in events if e["ph"] in "BE")
    assert (end - begin) * 1e-6 == pytest.approx(run.ledger["regions"]["work"]["modelled_s"], 1e-4)
    assert [len(spans[name]) for name in ("dma", "hwcrypt")] == [4, 2]
    assert all(begin < start < stop < end for start, stop in spans["dma"] + spans["hwcrypt"])
    longest = [max(stop - start for start, stop in spans[f"hart {n}"]) for n in (1, 2, 3)]
    assert longest == pytest.approx([n * longest[0] for n in (1, 2, 3)], rel=0.02)

    power = [(e["ts"], e["args"]["mW"]) for e in events if e["ph"] == "C"]
    power.append((run.ledger["modelled_s"] * 1e6, 0))
    nanojoules = sum((later - at) * mw for (at, mw), (later, _) in pairwise(power))
    assert nanojoules / 1e3 == pytest.approx(run.ledger["energy_uj"], rel=1e-3)
