"""Runs `dotnet format` on the C# sources. Pass --verify-no-changes to check them only."""

import os
import subprocess
import sys
from pathlib import Path

from fulmine.emulators.renode import install

sdk = install.prefix()
argv = [str(install.dotnet(sdk)), "format", "whitespace", "--folder", str(Path(__file__).parent)]
sys.exit(subprocess.call([*argv, *sys.argv[1:]], env=os.environ | install.sdk_environment(sdk)))
