"""The one launcher, which `fulmine run`, `fulmine demo`, west, twister and Robot go through.

with stage(Options(...), firmware) as board:   # check the inputs, then build what is missing
    outcome = execute(board, link)             # program the flash, run, collect the ledger
"""
