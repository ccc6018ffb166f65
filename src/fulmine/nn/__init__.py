"""Neural networks for the chip. See docs/how-to/nn.md.

A network goes through `formats` (float layers, as in `graph`), `plan` (engines, tiles and
FRAM) and `quantise`, and ends as a `program`, which `reference` and the firmware both run.
"""
