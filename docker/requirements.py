"""Print what the containers use of a pyproject.toml's dependencies, and of the named extras."""

import re
import sys
import tomllib
from pathlib import Path

# These download programs, read and train models, or run tests.
UNUSED = {
    "huggingface-hub",
    "onnx",
    "py-rattler",
    "robotframework",
    "safetensors",
    "scikit-learn",
    "tflite",
    "timescoring",
}

file, *extras = sys.argv[1:]
project = tomllib.loads(Path(file).read_text())["project"]
for group in (project["dependencies"], *(project["optional-dependencies"][e] for e in extras)):
    print(*sorted(each for each in group if re.split(r"[^\w-]", each)[0] not in UNUSED), sep="\n")
