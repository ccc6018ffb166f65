"""A node's flash, FRAM and keys from one run to the next, and from the first release to this."""

import errno
import json
import os
import re
from dataclasses import replace

import pytest

from fulmine.device import Device
from fulmine.emulators.backends import backend
from fulmine.emulators.base import Emulator
from fulmine.launch.board import programmed
from fulmine.launch.flash import Flash, in_partition
from fulmine.launch.options import Options
from fulmine.launch.outbox import put_back, set_aside
from fulmine.launch.stage import stage
from fulmine.nn import sealing
from fulmine.provision import Slot, key_store
from fulmine_base import files
from fulmine_base.model import Model
from fulmine_gateway.identity.registry import Registry
from support import released, sender
from support.cli import fulmine
from support.networks import compiled_by_the_release
from support.updating_board import HALF, MODELS

# Nothing listens there: the port is not one that a test's broker can get.
NO_BROKER = "--broker", "127.0.0.1:1"


@pytest.fixture
def device_file(stack, state, node, tmp_path):
    path = tmp_path / "device.json"
    path.write_text(json.dumps(Registry(state).ensure(node.name)))
    return path


def arguments(device_file, *more, emulator="qemu", image=None, **settings):
    chosen = (f"--set={each}" for each in sender.settings(**settings))
    image = image or sender.image()
    return "run", image, f"--emulator={emulator}", f"--device={device_file}", *chosen, *more


def outbox(result):
    return tuple(map(int, re.search(r"Outbox: (\d+) waiting.* (\d+) lost", result.stderr).groups()))


@pytest.mark.slow
def test_frames_of_a_run_that_was_stopped_arrive_in_the_next(stack, node, device_file):
    first = fulmine(*arguments(device_file, *NO_BROKER, "--timeout=3", sizes=[100] * 5))
    assert outbox(first) == (6, 0)
    broker = f"--broker=127.0.0.1:{stack.endpoints.mqtt_port}"
    assert outbox(fulmine(*arguments(device_file, broker))) == (0, 0)
    assert sender.stored(stack.archive, node.name) == sender.accepted(first.stdout) != []


@pytest.mark.slow
def test_a_local_stack_keeps_its_nodes_memories(state, node, device_file):
    assert outbox(fulmine(*arguments(device_file, sizes=[100]))) == (0, 0)
    assert b"FBOX" in (state.path / "nodes" / node.name / "fram.bin").read_bytes()[:256]


@pytest.mark.slow
def test_the_end_of_a_run_tells_what_was_lost(device_file):
    result = fulmine(*arguments(device_file, *NO_BROKER, sizes=[131_072] * 17, give_up_ms=0))
    assert outbox(result) == (16, 2)


@pytest.mark.slow
@pytest.mark.parametrize("emulator", ["qemu", "renode"])
def test_a_full_disk_stops_the_run_and_is_named(node, device_file, tmp_path, emulator):
    fram = tmp_path / "state/nodes" / node.name / "fram.bin"
    fram.parent.mkdir(parents=True)
    fram.symlink_to("/dev/full")
    more = *NO_BROKER, f"--state={tmp_path / 'state'}"
    result = fulmine(*arguments(device_file, *more, emulator=emulator, sizes=[9], give_up_ms=0))
    assert result.returncode == 1
    assert f"the run was stopped: {fram}: No space left on device" in result.stderr
    assert not sender.accepted(result.stdout)


def test_a_disk_that_fills_while_flash_is_programmed_costs_no_update(tmp_path, monkeypatch):
    def program():
        flash = Flash(path)
        flash.install(["models"], [in_partition("models", b"shipped")])
        flash.save()

    def replacing(target, *more, real=files.replacing, **options):
        if target == path:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(target, *more, **options)

    path = tmp_path / "flash.bin"
    program()
    path.write_bytes(path.read_bytes().replace(b"shipped", b"updated"))
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(files, "replacing", replacing)
        program()
    program()
    assert b"updated" in path.read_bytes()


@pytest.mark.slow
def test_what_the_first_release_left_on_a_node_opens_whole(stack, node, device_file, tmp_path):
    first = compiled_by_the_release("LeNet")
    pushed = replace(Model.from_bytes(first), version=2).to_bytes()
    (tmp_path / "net.fmdl").write_bytes(first)
    state, folder = f"--state={tmp_path / 'state'}", tmp_path / "state/nodes" / node.name
    old = arguments(
        device_file,
        *(*NO_BROKER, state, "--model", tmp_path / "net.fmdl"),
        image=released.tree() / "tests/node/sender",
        sizes=[4, 100, 9000, 131_072],
        give_up_ms=0,
    )
    waiting = sender.accepted(released.fulmine(*old, check=False).stdout)
    assert len(waiting) == 4
    # That release wrote a pushed model to flash as it came.
    with (folder / "flash.bin").open("r+b") as flash:
        flash.seek(MODELS.base + HALF)
        flash.write(pushed)
    keys = sealing.node_keys(folder)

    broker = f"--broker=127.0.0.1:{stack.endpoints.mqtt_port}"
    assert outbox(fulmine(*arguments(device_file, broker, state))) == (0, 0)
    assert sender.stored(stack.archive, node.name) == waiting
    assert sorted(s.status["model_version"] for s in stack.archive.streams(node.name)) == [1, 2]
    models = (folder / "flash.bin").read_bytes()[MODELS.base :]
    assert models.startswith(sealing.sealed(first, keys))
    assert models[HALF:].startswith(sealing.sealed(pushed, keys))

    script = """if True:
        import sys, pathlib
        from fulmine import provision
        from fulmine.nn.sealing import node_keys
        device, folder = map(pathlib.Path, sys.argv[1:])
        print(provision.key_store(provision.Device.load(device), node_keys(folder)).hex())
    """
    written = released.python(script, device_file, folder).stdout
    assert bytes.fromhex(written) == key_store(Device.load(device_file), keys)


@pytest.mark.slow
def test_a_snapshot_costs_no_frame_that_was_made_after_it(stack, node, device_file, tmp_path):
    def run(*more, **settings):
        return fulmine(*arguments(device_file, "--once", *more, **settings))

    snapshot, sizes = tmp_path / "snapshot", {"sizes": [100] * 6, "pause_ms": 400, "give_up_ms": 0}
    runs = [run(*NO_BROKER, "--save-snapshot", snapshot, "--save-at=1", **sizes)]
    runs.append(run(*NO_BROKER, **sizes))
    runs += [run(*NO_BROKER, "--load-snapshot", snapshot, **sizes) for _ in range(2)]
    assert all(sender.accepted(each.stdout) for each in runs)
    assert outbox(run(f"--broker=127.0.0.1:{stack.endpoints.mqtt_port}")) == (0, 0)
    accepted = sender.accepted("".join(each.stdout for each in runs))
    assert sorted(sender.stored(stack.archive, node.name)) == sorted(accepted)


def test_frames_that_were_set_aside_return_as_there_is_room(boot, gateway, fram):
    payloads = [bytes([number]) * 900 for number in range(15)]
    node = boot(8192)
    for payload in payloads[:5]:
        node.send(0, payload)
    node.flush(60_000)
    snapshot = fram.read_bytes()
    node.link_up = False
    assert [node.send(0, payload) for payload in payloads[5:12]] == [0] * 7
    assert set_aside(fram.parent) == 7
    fram.write_bytes(snapshot)
    node = boot(8192, link_up=False)
    assert [node.send(0, payload) for payload in payloads[12:]] == [0] * 3
    for _ in range(2):
        put_back(fram.parent)
        node = boot(8192)
        assert (node.flush(60_000), node.counters().lost) == (0, 0)
    assert sorted(gateway.payloads()) == payloads
    assert not fram.with_name("waiting.bin").exists()


def test_a_board_that_keeps_nothing_resumes_with_the_keys_of_its_snapshot(tmp_path):
    def network_keys(**options):
        options = Options(emulator=Emulator.QEMU, **options)
        with stage(options, sender.image()) as staged, programmed(staged):
            return (staged.scratch / "keys.bin").read_bytes()[8 + 256 * Slot.NN_WEIGHTS :]

    snapshot = tmp_path / "snapshot"
    saved = network_keys(save_snapshot=snapshot, save_at=1)
    snapshot.write_bytes(backend(Emulator.QEMU).SNAPSHOT_MAGIC)
    assert network_keys(load_snapshot=snapshot) == saved != network_keys()
