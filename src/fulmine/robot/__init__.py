"""Robot Framework libraries. As in Robot's own, each module is named after its class."""
