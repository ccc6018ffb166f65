"""Print the dependencies in a pyproject.toml, with those of the extras named after it."""

import sys
import tomllib
from pathlib import Path

file, *extras = sys.argv[1:]
project = tomllib.loads(Path(file).read_text())["project"]
for group in (project["dependencies"], *(project["optional-dependencies"][e] for e in extras)):
    print(*sorted(group), sep="\n")
