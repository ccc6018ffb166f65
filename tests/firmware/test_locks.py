"""L1's test-and-set alias, as the HAL uses it."""

import pytest

from support.firmware import EMULATORS, run_c

PROGRAM = """
#include <stdio.h>

#include <fulmine/hal/cluster.h>
#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>

static int wins[4];

static void race(void *lock, unsigned int hart, unsigned int harts)
{
    wins[hart] += fulmine_hal_test_and_set(lock);
}

int main(void)
{
    uint32_t *lock = fulmine_l1_alloc(sizeof(*lock));

    for (int round = 0; round < 5; round++) {
        *lock = 0;
        fulmine_cluster_run(race, lock, 4);
    }
    printf("%d\\n", wins[0] + wins[1] + wins[2] + wins[3]);
    return 0;
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("emulator", EMULATORS)
def test_one_hart_of_four_takes_a_free_lock(emulator):
    run = run_c(PROGRAM, emulator)
    assert (run.exit_code, run.console) == (0, "5\n")
