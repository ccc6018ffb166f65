"""Start-up, the C library and traps on bare metal."""

import pytest

from support.cli import fulmine
from support.firmware import EMULATORS, build_c, run_c

pytestmark = pytest.mark.slow

PROGRAM = r"""
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fulmine/settings.h>

static volatile int initialised = 42, zeroed;

static void goodbye(void) { puts("goodbye"); }

int main(void)
{
    const char *mode = fulmine_settings_text("mode", "");

    assert(strcmp(mode, "assert") != 0);
    if (strcmp(mode, "instruction") == 0) __asm__ volatile("li sp, 0\nunimp");
    if (strcmp(mode, "echo") == 0) {
        char line[32];
        printf("got %s", fgets(line, sizeof(line), stdin));
    }
    atexit(goodbye);
    int refused = malloc(192 << 10) == NULL && errno == ENOMEM;
    printf("%d %d %d %llu %.2f\n", initialised, zeroed, refused, 1ull << 40, 0.25 * initialised);
    return 3;
}
"""


@pytest.fixture(scope="module")
def image():
    return build_c(PROGRAM)


def test_the_c_library_works_and_mains_result_is_the_exit_code(image):
    run = run_c(image)
    assert (run.exit_code, run.console) == (3, "42 0 1 1099511627776 10.50\ngoodbye\n")


def test_a_failed_assertion_is_printed(image):
    run = run_c(image, settings=["mode=assert"])
    assert run.exit_code == 134 and "main.c" in run.console


@pytest.mark.parametrize("emulator", EMULATORS)
def test_a_trap_is_reported_even_without_a_stack(image, emulator):
    run = run_c(image, emulator, settings=["mode=instruction"])
    assert run.exit_code == 139
    assert "fault: illegal instruction (mcause 0x2) at pc 0x2004" in run.console


@pytest.mark.parametrize("emulator", EMULATORS)
def test_standard_input_is_the_uart(image, emulator):
    result = fulmine("run", image, "--emulator", emulator, "--set=mode=echo", input="two words\n")
    assert "got two words" in result.stdout
