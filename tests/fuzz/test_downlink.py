"""What comes down to a node: MQTT packets, and frames with right tags around wrong contents."""

import hmac
from collections import Counter

from fulmine_base.model import Kind as ModelKind
from fulmine_base.model import Model
from fulmine_gateway.payloads import command as wire_command
from fulmine_gateway.payloads import status, update
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import Kind
from support import mqtt_packets as mqtt
from support.mutation import garbled, near, with_checksum, with_field
from support.puppet import Restart
from support.updates import CHUNK, IMAGE, MODEL, OFFER, command, image, model
from support.updating_board import MODELS, SLOT0, SLOT1, Board

FIRST_COMMAND = 160
LAYOUTS = {OFFER: "BQQBIQ", CHUNK: "BQQIB"}


def read_packets(stream):
    """The verdict on a broker's bytes and the packets before it, by the standard and the limits."""
    packets = []
    while stream:
        digits = next((n for n, digit in enumerate(stream[1:5], 1) if digit < 128), None)
        if digits is None:
            return (mqtt.INCOMPLETE if len(stream) < 5 else mqtt.MALFORMED), packets
        end = 1 + digits + sum((stream[1 + n] & 127) << 7 * n for n in range(digits))
        if end > len(stream):
            return mqtt.INCOMPLETE, packets
        (type_, flags), body, stream = divmod(stream[0], 16), stream[1 + digits : end], stream[end:]
        if type_ == mqtt.PUBLISH:
            topic_end, quality = 2 + int.from_bytes(body[:2]), flags >> 1 & 3
            start = topic_end + 2 * quality
            if quality > 1 or topic_end > 2 + 64 or start > len(body):
                return mqtt.MALFORMED, packets
            message = body[start:] if len(body) - start <= mqtt.LONGEST else b""
            packets.append((type_, False, int.from_bytes(body[topic_end:start]), message))
            continue
        lengths = {mqtt.CONNACK: 2, mqtt.PUBACK: 2, mqtt.SUBACK: 3, mqtt.PINGRESP: 0}
        if lengths.get(type_) != len(body):
            return mqtt.MALFORMED, packets
        worst = {mqtt.CONNACK: 0, mqtt.SUBACK: 1}.get(type_)
        packets.append((type_, worst is not None and body[-1] > worst, 0, b""))
    return mqtt.COMPLETE, packets


def test_mqtt_packets(power_on, draw, effort):
    def any_packet():
        if draw.random() < 0.4:
            first, length = draw.choice([(0x20, 2), (0x40, 2), (0x90, 3), (0xD0, 0)])
            data = mqtt.packet(first, bytes(draw.choices([0, 1, 2, 128], k=length)))
        else:
            size = draw.choice([0, 9, 200, mqtt.LONGEST + draw.randint(-2, 90), 17_000])
            topic = b"t" * draw.choice([0, 19, 19, 64, 65])
            data = mqtt.publish(draw.randbytes(size), draw.choice([0, 1, 65_535]), topic)
        if draw.random() < 0.25:
            return with_field(draw, data, "BBBBI") if draw.random() < 0.8 else garbled(draw, data)
        return data

    node, verdicts = power_on(), Counter()
    for _ in range(1000 * effort):
        stream = b"".join(any_packet() for _ in range(3)) or b"\0"
        cuts = sorted(draw.choices(range(len(stream)), k=3) + draw.choices(range(9), k=2))
        node.packets.clear()
        verdict = node.mqtt(*(stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))
        assert (verdict, node.packets) == read_packets(stream)
        verdicts[verdict] += 1
    assert min(verdicts.values()) > 50 and len(verdicts) == 3


class GarblingBoard(Board):
    """Its gateway has the keys, and garbles a share of what it sends."""

    def __init__(self, draw, *arguments):
        self.draw, self.share, self.counter = draw, 0, 0
        super().__init__(*arguments)

    def reset(self):
        super().reset()
        self.node.received = self._deliver

    def _garble(self, kind, payload):
        draw = self.draw
        if draw.random() < self.share:
            layout = "QQQ" if kind == Kind.ACK else LAYOUTS.get(kind, "BQ")
            payload = draw.choice([with_field(draw, payload, layout), garbled(draw, payload)])
            kind = kind if draw.random() < 0.9 else near(draw, kind, 8)
        message = self.gateway.seal(kind, payload[:4096])
        if draw.random() < self.share / 2:
            message = draw.choice([with_field(draw, message, "HBBIQQ"), garbled(draw, message)])
            signed = self.gateway.name.encode() + b"\0" + message[:-16]
            if draw.random() < 0.8:
                return message[:-16] + hmac.digest(self.gateway.keys[0].mac, signed, "sha256")[:16]
        return message

    def _open(self, message):
        try:
            opened = frame.unseal(self.gateway.name, self.gateway.keys[0], message)
        except frame.FrameError:
            return 0, b""
        return opened.kind, opened.payload

    def _deliver(self, message):
        """The application must get each fresh, authentic command, and nothing else."""
        kind, payload = self._open(message)
        if kind != Kind.ACK:
            payload = wire_command.encode(self.counter + 1, payload[9:])
        message = self._garble(kind, payload)
        (kind, payload), expected = self._open(message), []
        counter = int.from_bytes(payload[1:9], "little")
        if kind > Kind.ACK and len(payload) >= 9 and payload[0] == 1 and counter > self.counter:
            if counter - self.counter > 2**48:
                return  # It would leave too few for later commands.
            self.counter = counter
            expected = [(kind, payload[9:])] if kind >= FIRST_COMMAND else []
        self.node.commands.clear()
        self.node.call("received", message)
        assert self.node.commands == expected


def any_update(draw, version):
    size = draw.choice([512, 4096, 4097, 9000, draw.randrange(512, 20_000)])
    if draw.random() < 0.5:
        target, file, layout = IMAGE, image((2, 0, version), size), "IIHHIIBBH"
    else:
        file = Model(ModelKind.EEG, [(b"DATA", draw.randbytes(size))], version).to_bytes()
        target, layout = MODEL, "IIHHIIIIII"
    while draw.random() < 0.45:
        cut = file[: draw.choice([31, 32, 33, -1])]
        file = draw.choice([*[with_field(draw, file, layout)] * 4, garbled(draw, file), cut])
    if target == MODEL and draw.random() < 0.8:
        file = with_checksum(file)
    return target, file or b"\0"


def test_commands_and_updates(boot, fram, flash, gateway, draw, effort):
    outcomes = Counter()
    for _ in range(8 * effort):
        fram.write_bytes(bytes(fram.stat().st_size))
        gateway.stored.clear()
        board, sent = GarblingBoard(draw, boot, gateway, flash), []
        for version in range(6, 16):
            board.share = draw.choice([0, 0.05, 0.3])
            push = board.begin(*any_update(draw, version), chunk=draw.choice([700, 4000, 4074]))
            try:
                for _ in range(draw.choice([1, 6, 6])):
                    payload = draw.randbytes(20)
                    assert board.node.send(Kind.OPAQUE, payload) == 0
                    sent.append(payload)
                    board.send(draw.randrange(131, 256), command(draw.randbytes(9)))
                    board.node.poll(1000)
                    push.offer()
            except Restart:
                board.reset()
                if draw.random() < 0.2:
                    board.reset()  # which fails an image's trial

        # Whatever has happened, nothing is lost and the node still takes an update.
        board.share = 0
        board.begin(MODEL, model(2**32 - 1))
        assert board.finish() in [("installed", ""), ("refused", "not-newer")]
        assert board.versions()[1] == 2**32 - 1
        assert set(sent) <= set(gateway.payloads())
        assert all(map(status.decode, gateway.payloads(Kind.STATUS)))
        reports = map(update.decode, gateway.payloads(Kind.UPDATE))
        outcomes.update((report.state, report.reason) for report in reports)
        for start, end in (0, SLOT0.base), (SLOT1.end, MODELS.base):
            assert not board.read(start, end - start).strip(b"\0")
    assert {"damaged", "not-newer", "not-a-model"} <= {reason for _, reason in outcomes}
    assert outcomes["installed", ""] > 10
