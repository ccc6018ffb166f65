import itertools
import random
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import httpx
import pytest

from fulmine_gateway.commands import cli
from fulmine_gateway.identity.state import State
from fulmine_gateway.service.stack import Options, serve
from fulmine_gateway.service.workers import repeating
from fulmine_gateway.storage.archive import Archive
from support.feed import Feed
from support.mqtt_node import MqttNode, make_frame, open_frame
from support.packages import run_imgtool
from support.postgres import Postgres
from support.updater import Updater

BOTH_DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
COMMAND = [sys.executable, "-m", "fulmine_gateway"]

_numbers = itertools.count()


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="module", params=BOTH_DATABASES)
def backend(request):
    """Makes the URL of a new database; None stands for the state folder's SQLite."""
    if request.param == "sqlite":
        return lambda **_: None
    return request.getfixturevalue("postgres").new_database


@pytest.fixture
def archive(state, backend):
    with Archive.open(state, backend(as_schema=True)) as opened:
        yield opened


@pytest.fixture
def feed(archive):
    return Feed(archive, "node-1")


@pytest.fixture(scope="module")
def options():
    return Options()


@pytest.fixture(scope="module")
def stack(tmp_path_factory, options):
    """A broker and a gateway that a module's tests share, each with devices of its own."""
    with serve(State(tmp_path_factory.mktemp("stack") / "état partagé"), options) as running:
        yield running


@pytest.fixture(scope="module")
def api(stack):
    headers = {"Authorization": f"Bearer {stack.endpoints.token}"}
    base = f"{stack.endpoints.http_url}/api/v1/"
    with httpx.Client(base_url=base, headers=headers, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def new_feed(stack):
    return lambda: Feed(stack.archive, f"node-{next(_numbers)}")


@pytest.fixture
def connect(tmp_path):
    nodes = []

    def open_node(device, port, **arguments):
        nodes.append(MqttNode(device, port, tmp_path, **arguments))
        return nodes[-1]

    yield open_node
    for node in nodes:
        node.close()


@pytest.fixture
def new_node(stack, new_feed, connect):
    return lambda device=None, **arguments: connect(
        device or new_feed().device, stack.endpoints.mqtt_port, **arguments
    )


@pytest.fixture
def live_updater(new_node):
    node = new_node()
    updater = Updater(lambda *a, **k: node.publish(make_frame(node.device, *a, **k)))
    updater.name = node.name

    def step():
        while node.heard:
            kind, payload = open_frame(node.device, node.heard.pop(0)[1])
            if kind != 128:
                updater.take(kind, payload)

    with repeating("node", step, 0.02):
        yield updater


@pytest.fixture
def command(state, monkeypatch):
    """Runs a command on the test's state folder. Only `serve` needs a process of its own."""

    def run(*arguments, state=state):
        line = [*COMMAND, *map(str, arguments), "--state", state.path]
        if arguments[0] == "serve":
            return subprocess.run(line, capture_output=True, text=True, timeout=300)
        with (
            monkeypatch.context() as patch,
            redirect_stdout(StringIO()) as out,
            redirect_stderr(StringIO()) as err,
            pytest.raises(SystemExit) as end,
        ):
            patch.setattr(sys, "argv", list(map(str, line[len(COMMAND) - 1 :])))
            cli.main()
        return subprocess.CompletedProcess(line, end.value.code, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def spawn(state):
    """Starts `serve` as a process, and gives it once it has printed its `last_line`."""
    processes = []

    def start(*arguments, last_line="Dashboard:"):
        line = [*COMMAND, "serve", "--state", state.path, *map(str, arguments)]
        process = subprocess.Popen(line, stdout=subprocess.PIPE, text=True)
        processes.append(process)
        printed = next((text for text in process.stdout if text.startswith(last_line)), None)
        assert printed, "serve did not start"
        process.address = printed.split()[-1]
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(autouse=True)
def no_key_of_the_users(monkeypatch, tmp_path):
    monkeypatch.delenv("FULMINE_SIGNING_KEY", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("keys") / name for name in ("ours.pem", "theirs.pem")]
    for path in paths:
        run_imgtool("keygen", "-t", "ecdsa-p256", "-k", path)
    return paths


@pytest.fixture
def sign(keys, tmp_path):
    def make(*options, version="2.0.0", key=keys[0], size=100_000):
        plain, signed = tmp_path / "plain.bin", tmp_path / "signed.bin"
        plain.write_bytes(random.Random(1).randbytes(size))
        layout = ["-H", "0x200", "--pad-header", "-S", "0x180000", "--align", "4"]
        run_imgtool(
            "sign", *layout, "-v", version, *options, *(["-k", key] if key else []), plain, signed
        )
        return signed.read_bytes()

    return make
