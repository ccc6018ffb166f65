"""Faces are only checked as they arrive. They are named when read, by who is enrolled then."""

from fulmine_gateway.frame import Kind
from fulmine_gateway.kinds import Handler
from fulmine_gateway.payloads import face

HANDLER = Handler(Kind.FACE, lambda payload: face.decode(payload).frame)
