"""A node that starts with damaged settings, or with a damaged outbox."""

import struct
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from fulmine import provision
from fulmine_gateway.payloads import status, update
from fulmine_gateway.wire.frame import Kind
from support.mutation import garbled, overwritten, with_field
from support.puppet import Restart
from support.updates import IMAGE, MODEL, image, model
from support.updating_board import MODELS, OLD_IMAGE, OLD_MODEL, SLOT0, Board

NAMES = ["device", "broker.address", "broker.port", "broker.name", "tls.ca", "tls.cert", "n", ""]
OUTBOX_BYTES, RECORD_BYTES = 8192, 128
# Of the state record, after its magic: the ring, the stream, the command counter and the update.
RING_FIELDS, UPDATE_AT, UPDATE_FIELDS = "I" * 7 + "Q" * 4, 72, "BI"
PROGRESS_AT, PROGRESS_FIELDS = 109, "BBBII"


def read_settings(partition):
    """The format of docs/reference/firmware.md, and where each entry starts."""
    magic, version, _, length, crc = struct.unpack_from("<4sHHII", partition)
    values, starts, at = {}, [], 16
    if (magic, version, crc) != (b"FSET", 1, zlib.crc32(partition[16 : 16 + length])):
        length = 0
    while at + 4 <= 16 + length:
        name, value = struct.unpack_from("<HH", partition, at)
        end = at + 4 + name + value
        if end >= 16 + length or partition[end]:
            break
        values.setdefault(partition[at + 4 : at + 4 + name], partition[end - value : end])
        starts.append(at)
        at = end + 1
    return values, starts


def test_settings(power_on, device, draw, effort):
    node, outcomes = power_on(), Counter()
    node.keys(provision.key_store(device))
    for _ in range(300 * effort):
        number = draw.choice(["0", "4294967295", "4294967296", "9" * 30, "-1", "1x"])
        named = replace(device, name="n" * draw.choice([1, 32, 32, 33]))
        data = provision.settings(named, options={"n": number})
        for start in draw.choices(read_settings(data)[1], k=draw.randint(1, 2)):
            head, tail = data[:start], data[start:]
            data = head + draw.choice(
                [with_field(draw, tail, "HH"), garbled(draw, tail[:40]) + tail[40:]]
            )
        data = data[:8] + struct.pack("<I", len(data) - 16) + data[12:]
        data = with_field(draw, data, "IHHI") if draw.random() < 0.1 else data
        length = int.from_bytes(data[8:12], "little")
        data = data.ljust(2048, b"\xff")
        data = data[:12] + struct.pack("<I", zlib.crc32(data[16 : 16 + length])) + data[16:]

        node.settings(data)
        values = read_settings(data)[0] if 16 + length <= len(data) else {}
        assert [node.setting(name) for name in NAMES] == [values.get(n.encode()) for n in NAMES]
        digits = values.get(b"n", b"")
        fits = digits.isdigit() and int(digits) < 2**32
        assert node.setting_number("n", 7) == (int(digits) if fits else 7)
        assert node.init(0, "puppet", "1") == 0
        outcomes[node.provisioned()] += 1
        node.link_up = False
        node.close(0)
    assert min(outcomes[0], outcomes[1]) > 20


def damaged_records(draw, fram):
    """Their checksums are right, as if a later release, or a faulty one, had written them."""
    for start in draw.choice([[0], [RECORD_BYTES], *[[0, RECORD_BYTES]] * 4]):
        record = fram[start : start + RECORD_BYTES - 4]
        for _ in range(draw.randint(1, 2)):
            fields = [(RING_FIELDS, 4), (UPDATE_FIELDS, UPDATE_AT), (PROGRESS_FIELDS, PROGRESS_AT)]
            record = with_field(draw, record, *draw.choice(fields))
        record += struct.pack("<I", zlib.crc32(record))
        fram = fram[:start] + record + fram[start + RECORD_BYTES :]
    return fram


def damaged_header(draw, fram):
    starts = [at for at in range(OUTBOX_BYTES) if fram.startswith(b"FM\1", at)]
    return with_field(draw, fram, "HBBIIIQQ", draw.choice(starts))


def damaged_anywhere(draw, fram):
    at = draw.randrange(draw.choice([2 * RECORD_BYTES, OUTBOX_BYTES]))
    return overwritten(draw, fram, at, min(draw.choice([1, 16, 600]), OUTBOX_BYTES - at))


def test_outbox(boot, fram, flash, gateway, draw, effort):
    def start(**options):
        return boot(outbox_bytes, **options)

    outcomes = Counter()
    for _ in range(3 * effort):
        # An update is under way, and the backlog wraps around the ring's end.
        fram.write_bytes(bytes(fram.stat().st_size))
        outbox_bytes = OUTBOX_BYTES
        gateway.stored.clear()
        board = Board(start, gateway, flash)
        push = board.begin(
            *draw.choice([(IMAGE, image((2, 0, 0), 40_000)), (MODEL, model(9, 40_000))])
        )
        board.node.poll(0)
        board.node.poll(0)
        gateway.on_frame, board.node.link_up = lambda frame: None, False
        sent = [draw.randbytes(draw.randrange(600)) for _ in range(24)]
        for number, payload in enumerate(sent):
            board.node.link_up = number % 4 == 0 and number < 18
            board.node.send(Kind.OPAQUE, payload)
        whole = fram.read_bytes()

        for _ in range(20):
            damage = draw.choice(
                [damaged_records, damaged_records, damaged_header, damaged_anywhere]
            )
            fram.write_bytes(damage(draw, whole))
            outbox_bytes = draw.choice([OUTBOX_BYTES] * 6 + [4096, 9000])
            gateway.stored.clear()
            gateway.on_frame = push.on_frame
            board.reset()
            push.offer()
            with suppress(Restart):
                assert board.node.flush(3_600_000) == 0
                assert board.node.send(Kind.OPAQUE, b"afterwards") == 0
                assert board.node.flush(60_000) == 0
                assert b"afterwards" in gateway.payloads()
                outcomes[board.node.counters().lost > 0] += 1

            assert set(gateway.payloads()) <= {*sent, b"afterwards"}
            assert all(map(status.decode, gateway.payloads(Kind.STATUS)))
            assert all(map(update.decode, gateway.payloads(Kind.UPDATE)))
            assert fram.read_bytes()[max(outbox_bytes, OUTBOX_BYTES) :].strip(b"\0") == b""
            assert board.read(SLOT0.base, len(OLD_IMAGE)) == OLD_IMAGE
            assert board.read(MODELS.base, len(OLD_MODEL)) == OLD_MODEL
            board.forget_updates()
    assert min(outcomes[False], outcomes[True]) > 5
