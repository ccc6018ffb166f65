# SPDX-License-Identifier: Apache-2.0

"""The west runner: `west flash`, `west simulate` and `west debugserver` start `fulmine run`."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from runners.core import RunnerCaps, RunnerConfig, ZephyrBinaryRunner

LAUNCH = Path(__file__).with_name("launch.py")


class FulmineRunner(ZephyrBinaryRunner):
    def __init__(self, cfg: RunnerConfig, emulator: str, options: list[str]) -> None:
        super().__init__(cfg)
        self.emulator = emulator
        self.options = options

    @classmethod
    def name(cls) -> str:
        return "fulmine"

    @classmethod
    def capabilities(cls) -> RunnerCaps:
        commands = {"flash", "simulate", "debugserver"}
        return RunnerCaps(commands=commands, tool_opt=True, hide_load_files=True)

    @classmethod
    def tool_opt_help(cls) -> str:
        return "options for `fulmine run`, such as -O'--input samples.csv'"

    @classmethod
    def do_add_parser(cls, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--emulator", choices=["renode", "qemu"], default="renode")

    @classmethod
    def do_create(cls, cfg: RunnerConfig, args: argparse.Namespace) -> "FulmineRunner":
        return cls(cfg, args.emulator, shlex.split(" ".join(args.tool_opt)))

    def do_run(self, command: str, **kwargs: Any) -> None:
        # West calls the runner for each image of a sysbuild, and the application's run boots both.
        if self.build_conf.getboolean("CONFIG_MCUBOOT"):
            return
        launch = [sys.executable, str(LAUNCH), self.cfg.elf_file, "--emulator", self.emulator]
        debug = ["--gdb"] if command == "debugserver" else []
        self.check_call([*launch, *debug, *self.options])
