"""Sleep and the operating modes, as firmware meets them."""

import pytest

from support.firmware import EMULATORS, run_c

pytestmark = pytest.mark.slow

PROGRAM = """
#include <stdio.h>

#include <fulmine/port/cluster.h>
#include <fulmine/port/power.h>

static int calls[4];

static void count(void *unused, unsigned int hart, unsigned int harts)
{
    calls[hart]++;
}

int main(void)
{
    fulmine_power_set_sensor_sleep(FULMINE_POWER_SLEEP_DEEP);
    for (unsigned int harts = 1; harts <= 4; harts++) {
        fulmine_cluster_run(count, NULL, harts);
        fulmine_power_sleep();
        fulmine_power_wake();
    }
    printf("%d %d %d %d\\n", calls[0], calls[1], calls[2], calls[3]);
    return 0;
}
"""


@pytest.mark.parametrize("emulator", EMULATORS)
def test_workers_survive_deep_sleep_even_if_they_never_had_a_turn(emulator):
    run = run_c(PROGRAM, emulator)
    assert (run.exit_code, run.console) == (0, "4 3 2 1\n")
    assert run.ledger["regions"]["idle"]["modelled_s"] == pytest.approx(4 * 500e-6)
