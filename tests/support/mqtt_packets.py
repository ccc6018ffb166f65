"""What a broker sends, from the MQTT 3.1.1 standard, and what the bare-metal reader says of it."""

INCOMPLETE, COMPLETE, MALFORMED = range(3)
CONNACK, PUBLISH, PUBACK, SUBACK, PINGRESP = 2, 3, 4, 9, 13
LONGEST = 4096 + 48


def packet(first, body):
    length, digits = len(body), b""
    while length > 127:
        length, digit = divmod(length, 128)
        digits += bytes([digit | 128])
    return bytes([first]) + digits + bytes([length]) + body


def publish(message, identifier=0, topic=b"fulmine/node-1/down"):
    head = len(topic).to_bytes(2) + topic + (identifier.to_bytes(2) if identifier else b"")
    return packet(0x32 if identifier else 0x30, head + message)
