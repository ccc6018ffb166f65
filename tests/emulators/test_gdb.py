"""A real GDB on each emulator's port."""

import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from fulmine.memory_map import SOC_CONTROL
from support.cli import wait_for
from support.firmware import run_c

pytestmark = pytest.mark.slow


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening_addresses():
    """Those of this test's children, of which the emulator is the only server."""
    found = set()
    for child in psutil.Process().children(recursive=True):
        try:
            found |= {each.laddr for each in child.net_connections() if each.status == "LISTEN"}
        except psutil.NoSuchProcess:
            continue
    return found


def test_gdb_sees_four_harts_and_stops_a_worker(program, emulator):
    elf, port = program("team"), free_port()
    commands = [
        "set remotetimeout 120",
        f"target remote 127.0.0.1:{port}",
        "info threads",
        "break task thread 4",
        "continue",
        r'printf "stopped hart %d\n", $a1',
        f"x/wx {SOC_CONTROL.base}",
        "delete",
        "continue",
    ]
    with ThreadPoolExecutor() as pool:
        others = listening_addresses()
        run = pool.submit(run_c, elf, emulator, gdb_port=port)
        wait_for(lambda: run.done() or listening_addresses() - others, "the GDB port")
        addresses = listening_addresses() - others
        gdb = ["gdb-multiarch", "-nx", "-batch", elf, *(f"-ex={each}" for each in commands)]
        said = subprocess.run(gdb, capture_output=True, text=True, timeout=300)

    assert addresses == {("127.0.0.1", port)}
    assert len(re.findall(r"^[* ] \d +Thread ", said.stdout, re.MULTILINE)) == 4, said
    assert "stopped hart 3" in said.stdout, said
    assert f"0x{int.from_bytes(b'FULM', 'little'):x}" in said.stdout
    assert run.result().exit_code == 0
