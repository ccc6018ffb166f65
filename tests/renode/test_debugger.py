"""Stopping and resuming, which on Renode are ours. tests/emulators has the breakpoints."""

import re
import socket
import subprocess

import pytest

from support.cli import read_until, started
from support.firmware import build_c

pytestmark = pytest.mark.slow

COUNTER = "volatile unsigned count; int main(void) { for (;;) { count += 5; } }"


def packet(text):
    return f"${text}#{sum(text.encode()) % 256:02x}".encode()


def test_a_watchpoint_the_monitor_a_second_client_and_ctrl_c():
    image = build_c(COUNTER)
    with started("run", image, "--gdb", "--timeout", 300) as run:
        port = re.search(r"127.0.0.1:(\d+)", read_until(run, "Waiting for GDB"))[1]
        commands = ["set remotetimeout 120", f"target remote 127.0.0.1:{port}", "watch count"]
        commands += ["continue", "continue", "monitor chip Ledger", "detach"]
        gdb = ["gdb-multiarch", "-nx", "-batch", image, *(f"-ex={each}" for each in commands)]
        said = subprocess.run(gdb, capture_output=True, text=True, timeout=200)
        assert "Old value = 5\nNew value = 10\n" in said.stdout, said
        assert '"energy_uj"' in said.stderr

        with socket.create_connection(("127.0.0.1", port), timeout=200) as client:
            client.sendall(packet("vCont;c") + b"\x03")
            assert client.makefile("rb").read(5) == b"+$T02"
            client.sendall(packet("k"))
            assert run.wait(200) == 1
