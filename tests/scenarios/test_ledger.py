"""The clocks and regions. On an emulator these also prove each hart's instruction count."""

import json

from fulmine.memory_map import L2


def region(chip, name):
    return json.loads(chip.bare.ledger())["regions"][name]


def work(chip, stores):
    chip.store(L2.base + 256, bytes(4 * stores))


def cycles_of(chip, stores):
    before = chip.ledger.read("CYCLES")
    work(chip, stores)
    return chip.ledger.read("CYCLES") - before


def test_every_hart_pays_the_same_for_the_same_work(chip):
    costs = set()
    for hart in range(4):
        with chip.hart(hart):
            costs.add(cycles_of(chip, 1100) - cycles_of(chip, 100))
    # The player takes seven instructions for a store, and none is faster than a cycle.
    assert 7000 <= min(costs) <= max(costs) <= min(costs) + 2


def test_sleep_and_other_harts_do_not_move_a_clock(chip):
    before = chip.ledger.read("CYCLES")
    chip.sleep(20)
    with chip.hart(1):
        work(chip, 1000)
    assert chip.ledger.read("CYCLES") - before < 100


def test_a_region_excludes_nested_and_suspended_work(chip):
    chip.store(L2.base, b"outer\0\0\0inner\0\0\0")
    chip.ledger.write(BEGIN=L2.base)
    for _ in range(2):
        chip.ledger.write(BEGIN=L2.base + 8)
        work(chip, 500)
        chip.ledger.write(END=0)
    chip.ledger.write(SUSPEND=0)
    work(chip, 500)
    chip.ledger.write(RESUME=0, END=0)
    outer, inner = region(chip, "outer"), region(chip, "inner")
    assert (outer["calls"], inner["calls"]) == (1, 2)
    assert outer["cycles"] < 100 < 7000 <= inner["cycles"]


def test_work_costs_energy(chip):
    before = chip.ledger.read("ENERGY")
    work(chip, 100)
    assert chip.ledger.read("ENERGY") > before
