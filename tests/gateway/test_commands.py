"""The commands, and `serve` as a process."""

import json
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import psutil
import pytest

from fulmine_base.errors import FulmineError
from fulmine_gateway.commands.serve import parse_age
from fulmine_gateway.identity.registry import Registry
from support.cli import wait_until_gone

ROOT = Path(__file__).parents[2]


def endpoints(state):
    return json.loads((state.path / "endpoints.json").read_text())


def get(state, path):
    where = endpoints(state)
    headers = {"Authorization": f"Bearer {where['token']}"}
    return httpx.get(f"{where['http_url']}/api/v1/{path}", headers=headers, trust_env=False)


def test_a_first_start_serves_a_device_that_is_enrolled_meanwhile(
    state, spawn, command, connect, tmp_path
):
    server = spawn()
    assert server.address == state.endpoints().login_url
    assert command("device", "add", "ward-7", "--out", tmp_path / "d.json").returncode == 0
    device = json.loads((tmp_path / "d.json").read_text())
    connect(device, endpoints(state)["mqtt_port"]).send(0, b"first words")
    assert get(state, f"devices/ward-7/frames/{1:016x}/0").content == b"first words"
    assert json.loads(command("device", "list", "--json").stdout)[0]["stored"] == 1
    assert command("health").returncode == 0

    for path in [tmp_path / "d.json", state.path, *state.path.rglob("*")]:
        assert path.stat().st_mode & 0o077 == 0, path
    secrets = device["xts_key"], device["mac_key"], endpoints(state)["token"], "first words"
    for path in [*state.logs.iterdir(), *state.path.glob("gateway.db*")]:
        assert not any(secret.encode() in path.read_bytes() for secret in secrets), path

    second = command("serve")
    assert (second.returncode, "another process is serving" in second.stderr) == (2, True)
    assert get(state, "devices/ward-7").json()["stored"] == 1


def test_no_signal_leaves_a_process_and_a_restart_keeps_the_addresses(state, spawn):
    seen = []
    for number, status in ((signal.SIGKILL, -9), (signal.SIGINT, 0), (signal.SIGTERM, 0)):
        server = spawn()
        seen.append(endpoints(state))
        children = psutil.Process(server.pid).children(recursive=True)
        assert "mosquitto" in [child.name() for child in children]
        server.send_signal(number)
        assert server.wait(120) == status
        wait_until_gone(children)
        with pytest.raises(FulmineError, match="nothing is serving"):
            state.endpoints()
    assert seen[0] == seen[1] == seen[2]


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(state, spawn, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = command("serve", "--mqtt-port", port)
        state.remember(mqtt_port=port)
        spawn()
    assert (refused.returncode, "cannot listen" in refused.stderr) == (1, True)
    assert endpoints(state)["mqtt_port"] != port


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("device add Node_1 --out OUT", "not a device name"),
        ("device add ../x --out OUT", "not a device name"),
        ("device add old --out OUT", "already enrolled"),
        ("device add new --out OUT/x/y.json", "cannot write"),
        ("device add new --out OUT --keys KEYS", "halves are equal"),
        ("device rotate new --out OUT", "no device named"),
        ("export old OUT --stream 12", "16 hex digits"),
        ("serve --retention 30", "such as 30d"),
        ("serve --listen everywhere", "IP address"),
        ("serve --database mysql://u:secret@127.0.0.1/d", "postgresql://"),
    ],
)
def test_unusable_input_gets_one_line_and_changes_nothing(
    state, command, tmp_path, arguments, cause
):
    Registry(state).add("old")
    keys, out = tmp_path / "keys.json", tmp_path / "out"
    keys.write_text(json.dumps({"xts_key": "11" * 32, "mac_key": "22" * 32}))
    result = command(
        *(w.replace("OUT", str(out)).replace("KEYS", str(keys)) for w in arguments.split())
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2
    assert cause in line
    assert "secret" not in line
    assert not out.exists()
    assert Registry(state).names() == ["old"]


def test_own_keys_are_read_as_windows_saves_them(state, command, tmp_path):
    own = {"xts_key": bytes(range(32)).hex(" ").upper(), "mac_key": "22" * 32}
    (tmp_path / "keys.json").write_text(json.dumps(own, indent=1), "utf-8-sig", newline="\r\n")
    command("device", "add", "a", "--out", tmp_path / "a.json", "--keys", tmp_path / "keys.json")
    assert Registry(state).get("a").accepted[0].xts == bytes(range(32))


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("1.5 H", 5400), ("30d", 2_592_000)])
def test_ages(text, seconds):
    assert parse_age(text) == seconds


def test_the_gateway_stands_alone():
    code = (
        "import pkgutil, sys, fulmine_gateway as g\n"
        "for m in pkgutil.walk_packages(g.__path__, 'fulmine_gateway.'):\n"
        "    m.name.endswith('__main__') or __import__(m.name)\n"
        "print(sorted({'fulmine', 'scipy', 'sklearn', 'psycopg'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_kit_has_every_dependency_of_the_gateway_that_it_bundles():
    kit, gateway = (
        set(tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"])
        for folder in (ROOT, ROOT / "gateway")
    )
    assert gateway <= kit
