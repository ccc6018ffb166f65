"""The assembler for HASK. docs/reference/hask-assembly.md describes the language and its limits."""

from fulmine.hask.assembler import assemble
from fulmine.hask.program import Program

__all__ = ["Program", "assemble"]
