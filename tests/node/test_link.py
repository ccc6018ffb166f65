"""The bare-metal port on the emulators, against Mosquitto and the gateway."""

import random
import re
from dataclasses import replace

import pytest

from fulmine.launch.link import Link
from fulmine_gateway.features.commands import queue
from fulmine_gateway.payloads.status import Status
from support import sender
from support.firmware import EMULATORS, run_c
from support.flaky_link import LOOPBACK, flaky_link

pytestmark = pytest.mark.slow

CLIENT_RANDOM = slice(11, 43)


def send(node, port, settings, emulator="qemu", **options):
    link = Link(node, LOOPBACK, port)
    return run_c(sender.image(), emulator, link=link, settings=settings, **options)


def assert_all_stored_once(stack, node, run, frames):
    assert run.exit_code == 0, run.console
    assert len(sender.accepted(run.console)) == frames
    assert sender.stored(stack.archive, node.name) == sender.accepted(run.console)
    counters = stack.archive.counters(node.name)
    assert (counters.rejected, counters.missing) == (0, 0)


@pytest.mark.parametrize("emulator", EMULATORS)
def test_payloads_up_to_the_limit_arrive_identical(stack, node, emulator):
    sizes = [0, 1, 1487, 4096, 20_480, 224 * 224 + 2000, 65_536, 131_072]
    run = send(node, stack.endpoints.mqtt_port, sender.settings(sizes), emulator)
    assert_all_stored_once(stack, node, run, len(sizes))
    assert sender.counters(run.console)["sent"] == stack.archive.counters(node.name).stored == 9
    assert stack.archive.streams(node.name)[0].status["emulator"] == emulator
    assert run.ledger["regions"]["xts"]["calls"] == 9
    assert {"tag", "outbox", "network"} <= set(run.ledger["regions"])


def test_the_link_drops_in_mid_publish_twenty_times_and_the_heap_stays_flat(stack, node):
    limits = random.Random(9).choices(range(22_000, 40_000), k=20)

    def drop(connection):
        limit = limits[connection.number : connection.number + 1]
        connection.dropped = bool(limit) and len(connection.upstream) > limit[0]

    with flaky_link(stack.endpoints.mqtt_port, drop) as link:
        run = send(node, link.port, sender.settings([20_000], rounds=30))
    assert_all_stored_once(stack, node, run, 30)
    assert sender.counters(run.console)["connections"] == len(link.connections) == 21
    heap = [tuple(map(int, pair)) for pair in re.findall(r"used=(\d+) extent=(\d+)", run.console)]
    assert len(heap) > 10
    assert max(extent for _, extent in heap) < 20 << 10
    assert heap[-1][0] <= heap[0][0] + 64 and heap[-1][1] <= heap[1][1] + 512


def test_a_frozen_broker_is_noticed_by_its_pings_and_the_back_off_is_jittered(stack, node):
    """Renode skips idle time at full speed, so the node's minutes pass in seconds."""

    def freeze_when_idle_then_refuse(connection):
        if connection.number == 0:
            connection.frozen = stack.archive.counters(node.name).stored == 2
        connection.dropped = 0 < connection.number < 6

    with flaky_link(stack.endpoints.mqtt_port, freeze_when_idle_then_refuse) as link:
        run = send(node, link.port, sender.settings([100], linger_ms=80_000), "renode")
    assert_all_stored_once(stack, node, run, 1)
    failures = re.findall(r"uplink: (.*); next try in (\d+) ms", run.console)
    assert failures[0][0] == "the broker does not answer"
    shares = [int(pause) / (250 << n) for n, (_, pause) in enumerate(failures)]
    assert len(shares) == 6 and all(0.5 <= share < 1 for share in shares)
    assert len(set(shares)) > 3
    assert sender.counters(run.console)["connections"] == 2


def test_time_that_races_causes_no_storm_of_pings_or_connections(stack, node):
    with flaky_link(stack.endpoints.mqtt_port) as link:
        run = send(node, link.port, sender.settings([10], rounds=3, pause_ms=45_000), "renode")
    assert_all_stored_once(stack, node, run, 3)
    assert run.ledger["virtual_s"] > 135
    (connection,) = link.connections
    # A TLS record of application data with a two-byte packet: three pings and the goodbye.
    assert connection.upstream.count(b"\x17\x03\x03\x00\x12") <= 4


@pytest.mark.parametrize("fault", ["ca", "name", "certificate"])
def test_neither_side_talks_to_a_stranger(stack, node, device, fault):
    impostor, cause = {
        "ca": (replace(node, ca=device.ca), "not from this node's CA"),
        "name": (replace(node, server_name="elsewhere"), "for another name"),
        "certificate": (replace(device, name=node.name, ca=node.ca), "refused"),
    }[fault]
    run = send(impostor, stack.endpoints.mqtt_port, sender.settings([10], give_up_ms=8000))
    assert run.exit_code == 2
    assert cause in run.console and "connected" not in run.console
    assert stack.archive.counters(node.name).stored == 0


def test_unusable_credentials_leave_the_node_running(node):
    run = send(replace(node, ca=b"junk"), 1, sender.settings([10]))
    assert run.exit_code == 0
    assert "not provisioned (unusable" in run.console


@pytest.mark.parametrize("broker", ["none", "refusing", "answering"])
def test_a_node_with_nothing_to_do_sleeps(stack, node, broker):
    def refuse(connection):
        connection.dropped = broker == "refusing"

    with flaky_link(stack.endpoints.mqtt_port, refuse) as relay:
        link = None if broker == "none" else Link(node, LOOPBACK, relay.port)
        run = run_c(
            sender.image(), link=link, settings=sender.settings(linger_ms=2000, give_up_ms=0)
        )
    # Spinning through those two seconds would take some hundred million.
    assert run.ledger["regions"]["system"]["cycles"] < 5_000_000


def test_the_network_is_served_while_the_application_waits_for_its_sensor(stack, node, tmp_path):
    source = """
        #include <fulmine/port/sensor.h>
        #include <fulmine/uplink.h>
        int main(void)
        {
            struct fulmine_sensor sensor;
            int16_t samples[1];
            fulmine_uplink_init(NULL);
            fulmine_uplink_send(FULMINE_KIND_OPAQUE, "hello", 5);
            fulmine_sensor_open(&sensor);
            while (fulmine_uplink_get_counters().pending > 0) {
                if (fulmine_sensor_read(samples, 1, NULL) != 1) return 1;
            }
            return 0;
        }
    """
    recording = tmp_path / "slow.csv"
    recording.write_text("time,x\n0,1\n0.5,2\n1,3\n")
    link = Link(node, LOOPBACK, stack.endpoints.mqtt_port)
    run = run_c(source, link=link, full_speed=False, input=recording, loop=True)
    assert run.exit_code == 0
    assert [payload for _, payload in sender.stored(stack.archive, node.name)] == [b"hello"]


@pytest.mark.parametrize("emulator", EMULATORS)
def test_a_command_waits_for_its_node_whose_receipt_has_the_reports_cost(stack, node, emulator):
    source = """
        #include <stdio.h>
        #include <fulmine/region.h>
        #include <fulmine/uplink.h>
        static void show(uint8_t kind, const uint8_t *body, size_t length, void *context)
        {
            printf("command %u: %.*s.", kind, (int)length, body);
        }
        int main(void)
        {
            FULMINE_REGION("a region with the longest name!") {
                for (volatile int i = 0; i < 10000; i++) {}
            }
            fulmine_uplink_init(&(struct fulmine_uplink_config){.on_command = show});
            return fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
        }
    """
    sent = queue.add(stack.archive, node.name, 161, b"wake up")
    run = run_c(source, emulator, link=Link(node, LOOPBACK, stack.endpoints.mqtt_port))
    assert run.console.count("command 161: wake up.") == 1
    assert queue.get(stack.archive, node.name, sent.id).state == "taken"

    (stream,) = stack.archive.streams(node.name)
    receipt, name = Status(**stream.status), "a region with the longest name!"
    spent = run.ledger["regions"][name]["energy_uj"]
    assert receipt.regions_uj[name] == pytest.approx(spent, abs=0.002)
    assert sum(receipt.regions_uj.values()) == pytest.approx(receipt.energy_uj, rel=0.01)
    assert 0 < receipt.modelled_s < run.ledger["virtual_s"]


@pytest.mark.parametrize("emulator", EMULATORS)
def test_each_restored_node_starts_a_stream_reseeds_and_reconnects(stack, node, tmp_path, emulator):
    """With a seed, which would make the copies' entropy alike if anything could."""
    settings, snapshot = sender.settings([3000], rounds=12, pause_ms=500), tmp_path / "snapshot"
    with flaky_link(stack.endpoints.mqtt_port) as link:
        original = send(
            node, link.port, settings, emulator, seed=1, save_snapshot=snapshot, save_at=4.2
        )
        before = len(link.connections)
        copies = [
            send(node, link.port, settings, emulator, seed=1, load_snapshot=snapshot)
            for _ in range(2)
        ]
    assert [copy.exit_code for copy in copies] == [0, 0]
    assert len(link.connections) == before + 2
    assert len({bytes(c.upstream[CLIENT_RANDOM]) for c in link.connections}) == before + 2

    old_stream = sender.accepted(original.console)[0][0]
    streams = {entry.stream: entry for entry in stack.archive.streams(node.name)}
    stored = sender.stored(stack.archive, node.name)
    assert len(streams) == 3
    for copy in copies:
        new_stream = sender.accepted(copy.console)[-1][0]
        assert streams[new_stream].status["previous_stream"] == f"{old_stream:016x}"
        whole = [p for stream, p in stored if stream in (old_stream, new_stream)]
        assert sorted(whole) == [sender.payload(number, 3000) for number in range(12)]
    counters = stack.archive.counters(node.name)
    assert (counters.rejected, counters.missing) == (0, 0)
