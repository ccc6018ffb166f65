"""Labels are only checked as they arrive."""

from fulmine_gateway.frame import Kind
from fulmine_gateway.kinds import Handler
from fulmine_gateway.payloads import label

HANDLER = Handler(Kind.LABEL, label.decode)
