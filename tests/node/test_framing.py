"""What the firmware seals, the gateway's codec opens, and the other way round."""

import errno
import hmac
import json
import random
import struct
import zlib
from dataclasses import replace

import pytest

from fulmine import provision
from fulmine_gateway.payloads import ack, status
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import Kind

COMMAND = 160


def scatter(rng, data):
    cuts = sorted(rng.choices(range(len(data) + 1), k=rng.randrange(6)))
    return [data[a:b] for a, b in zip([0, *cuts], [*cuts, len(data)], strict=True)]


def command(counter, body=b"", version=1):
    return struct.pack("<BQ", version, counter) + body


def test_hmac_and_crc_match_pythons(power_on):
    node, rng = power_on(), random.Random(1)
    for length in [*range(200), 5000]:
        key, data = rng.randbytes(32), rng.randbytes(length)
        expected = zlib.crc32(data), hmac.digest(key, data, "sha256")
        assert node.call("digest", key, *scatter(rng, data)) == expected


def test_payloads_of_every_awkward_length_arrive_however_they_are_scattered(boot, gateway):
    node, rng = boot(), random.Random(2)
    lengths = [*range(35), *range(2040, 2070), *range(4090, 4120), 224 * 224 + 2000, 131_072]
    payloads = [rng.randbytes(length) for length in lengths]
    for payload in payloads:
        assert node.send(0, *scatter(rng, payload)) == 0
    assert node.flush(60_000) == 0
    assert gateway.payloads() == payloads
    # Sealing each again gives the same bytes, so the padding is zeros too.
    resealed = [frame.seal(gateway.name, gateway.keys[0], f) for f in gateway.stored.values()]
    assert resealed == gateway.arrivals


def test_bad_arguments_are_refused_and_use_no_sequence_number(boot, gateway):
    node = boot(outbox=8192)
    assert node.send(128, b"x") == -errno.EINVAL
    assert node.send(0, bytes(131_072), b"x") == -errno.EMSGSIZE
    assert node.send(0, bytes(8192)) == -errno.EMSGSIZE
    assert node.init(0, "", "") == -errno.EINVAL
    assert node.send(127, b"x") == 0
    assert node.close(60_000) == 0
    assert list(gateway.stored) == [(1, 0), (1, 1)]
    assert node.send(0, b"x") == -errno.EINVAL


@pytest.mark.parametrize("outbox", [1, 4095, (256 << 10) + 1])
def test_an_outbox_must_fit_in_fram(power_on, outbox):
    assert power_on().init(outbox, "", "") == -errno.EINVAL


def test_fram_holds_no_plain_payload_and_no_key(boot, fram, device):
    secret = b"a plain sample!!"
    node = boot(link_up=False)
    for pieces in ([secret * 300], [secret, secret * 200], [secret[:9]]):
        assert node.send(0, *pieces) == 0
    content = fram.read_bytes()
    assert content.count(b"FM\x01") == 4
    for plain in (secret[:8], b"baremetal", device.xts_key[:8], device.mac_key[:8]):
        assert plain not in content


def test_the_longest_status_is_whole_and_odd_text_is_tamed(boot, power_on, device, fram, gateway):
    node = boot()
    node.downlink.append(gateway.seal(COMMAND, command(2**64 - 1)))
    node.flush(60_000)
    node = power_on()
    node.provision(device)
    assert node.init(0, 'a"b\\c\né' + "x" * 99, "9" * 99) == 0
    node.flush(60_000)
    payload = gateway.payloads(Kind.STATUS)[-1]
    assert status.decode(payload).name == "a?b?c???" + "x" * 24
    assert status.decode(payload).command_counter == 2**64 - 1
    widest = json.loads(payload[1:]) | dict.fromkeys(["previous_frames", "previous_us"], 2**64 - 1)
    widest |= dict.fromkeys(["lost", "pending", "model_version"], 2**32 - 1)
    widest["image_version"] = "255.255.65535+4294967295"
    widest |= dict.fromkeys(["modelled_s", "energy_uj", "power_mw"], 10**20) | {"regions_uj": {}}
    assert 1 + len(json.dumps(widest, separators=",:")) <= 1024


@pytest.mark.parametrize("blank", ["keys", "settings", "both", "no device"])
def test_a_blank_node_runs_and_says_so(power_on, device, fram, gateway, blank):
    node = power_on()
    if blank == "keys":
        node.settings(provision.settings(device))
    elif blank == "settings":
        node.keys(provision.key_store(device))
    elif blank == "no device":
        node.provision(None)
    assert node.init(0, "", "") == 0
    assert not node.provisioned()
    assert node.send(0, b"hello") == 0
    node.poll(1500)
    assert node.now_us() == 1_500_000
    assert node.close(0) == 0
    assert "not provisioned" in node.console()
    assert not gateway.arrivals and not any(fram.read_bytes())


def test_a_command_runs_once_also_across_a_reset(boot, gateway):
    first, second = (gateway.seal(COMMAND + n, command(10 + n, b"go" * n)) for n in range(2))
    node = boot()
    node.poll(0)
    node.downlink += [first, first, second, first, gateway.seal(COMMAND, command(99, version=2))]
    node.poll(0)
    assert node.commands == [(160, b""), (161, b"go")]
    assert node.counters().rejected == 3

    node = boot()
    node.poll(0)
    node.downlink += [second, gateway.seal(255, command(12, bytes(4096 - 9)))]
    node.flush(60_000)
    assert node.commands == [(255, bytes(4096 - 9))]
    assert status.decode(gateway.payloads(Kind.STATUS)[-1]).command_counter == 12


def test_a_command_gets_a_receipt_and_so_does_its_repeat(boot, gateway):
    node, message = boot(), gateway.seal(COMMAND, command(7))
    for _ in range(2):
        node.flush(60_000)
        node.downlink += [message] * 5
        node.poll(1000)
    counters = [status.decode(each).command_counter for each in gateway.payloads(Kind.STATUS)]
    assert counters == [0, 7, 7]
    assert node.commands == [(160, b"")]


def test_a_command_handler_may_send_but_never_waits(boot, gateway):
    node, results = boot(outbox=4096), []
    node.flush(60_000)
    node.on_command = lambda: results.extend(node.send(0, bytes(3000)) for _ in range(2))
    node.downlink.append(gateway.seal(COMMAND, command(1)))
    assert node.flush(60_000) == 0
    assert results == [0, -errno.ENOSPC]
    assert gateway.payloads() == [bytes(3000)]


def test_no_damaged_foreign_or_reflected_message_has_any_effect(boot, gateway, device):
    node, rng = boot(), random.Random(3)
    gateway.alive = False
    node.send(0, b"keep me")
    everything = ack.encode([ack.Range(1, 0, 2**64 - 1)])
    genuine = [gateway.seal(Kind.ACK, everything), gateway.seal(COMMAND, command(1, bytes(40)))]
    opened = frame.Frame(Kind.ACK, 99, 0, 0, everything)
    messages = [
        frame.seal("node-2", gateway.keys[0], opened),
        frame.seal(device.name, replace(gateway.keys[0], mac=bytes(32)), opened),
        gateway.seal(Kind.OPAQUE, everything),
        gateway.seal(Kind.ACK, everything + b"\0"),
        gateway.seal(Kind.ACK, ack.encode([ack.Range(1, 0, 2)])[:-1]),
        *(gateway.seal(COMMAND, command(1)[:length]) for length in range(9)),
        *gateway.arrivals,
    ]
    for message in genuine:
        messages += [message[:length] for length in range(len(message))]
        messages += [message + bytes(extra) for extra in (1, 16)]
        for bit in range(8 * len(message)):
            flipped = bytearray(message)
            flipped[bit // 8] ^= 1 << bit % 8
            messages.append(bytes(flipped))
    for _ in range(2000):
        length = rng.choice([0, 15, 16, 17, 4096, 2**31, 2**32 - 1, 2**32 - 48, rng.randrange(99)])
        messages.append(
            b"FM\x01\x80" + struct.pack("<I", length) + rng.randbytes(rng.randrange(99))
        )
    node.downlink += messages
    node.poll(0)
    assert node.counters().rejected == len(messages)
    assert (node.counters().pending, node.commands) == (2, [])

    node.downlink += genuine
    node.poll(0)
    assert (node.counters().acknowledged, len(node.commands)) == (2, 1)


def test_an_authentic_acknowledgement_frees_only_what_it_names(boot, gateway):
    node = boot()
    gateway.alive = False
    node.send(0, b"keep me")
    misses = [(2, 0, 9), (1, 0, 0), (1, 2, 2**64 - 1), (1, 2**64 - 1, 5), (1, 1, 1)]
    node.downlink.append(gateway.seal(Kind.ACK, ack.encode(misses)))
    node.poll(0)
    assert (node.counters().pending, node.counters().rejected) == (2, 0)
    node.downlink.append(gateway.seal(Kind.ACK, ack.encode([(1, 0, 1)])))
    node.poll(0)
    assert node.counters().pending == 0
