"""The gateway's commands, for another command line to offer."""

from fulmine_gateway.commands import cli
