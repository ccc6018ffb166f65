"""What can be checked of the Zephyr module without a Zephyr workspace."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from devicetree import dtlib, edtlib
from west.manifest import ImportFlag, Manifest
from yamllint import linter
from yamllint.config import YamlLintConfig

from fulmine import memory_map

ROOT = Path(__file__).parents[2]
BOARD = ROOT / "boards/fulmine/fulmine"
BINDINGS = sorted(ROOT.glob("dts/bindings/*/*.yaml"))
SUITES = sorted([*ROOT.glob("samples/**/sample.yaml"), *ROOT.glob("tests/zephyr/**/testcase.yaml")])
MODULE_YAML = [ROOT / "west.yml", ROOT / "zephyr/module.yml", *sorted(BOARD.glob("*.y*ml"))]
SNIPPETS = sorted(ROOT.glob("zephyr-module/snippets/*/snippet.yml"))
OVERLAYS = sorted(path for each in SUITES + SNIPPETS for path in each.parent.glob("*.overlay"))


def name_of(path):
    return str(path.relative_to(ROOT))


def load(path):
    return yaml.safe_load(path.read_text())


def compile_tree(folder, *overlays, defines=()):
    """The board's devicetree, as Zephyr makes it. A warning of dtc's is an error."""
    source = "".join(f'#include "{path}"\n' for path in (BOARD / "fulmine.dts", *overlays))
    merged = folder / "merged.dts"
    preprocess = ["cc", "-E", "-P", "-nostdinc", "-undef", "-x", "assembler-with-cpp", *defines]
    includes = ["-I", ROOT / "dts/riscv", "-I", ROOT / "zephyr-module/include"]
    subprocess.run([*preprocess, *includes, "-o", merged, "-"], input=source, text=True, check=True)
    dtc = ["dtc", "-O", "dtb", "-o", folder / "merged.dtb", merged]
    assert subprocess.run(dtc, capture_output=True, text=True, check=True).stderr == ""
    return dtlib.DT(str(merged))


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return compile_tree(tmp_path_factory.mktemp("dts"))


def numbers(node, name):
    return node.props[name].to_nums() if name in node.props else []


def own_compatibles(node):
    compatibles = node.props["compatible"].to_strings() if "compatible" in node.props else []
    return [name for name in compatibles if name.startswith("fulmine,") and node.parent]


def assert_nodes_keep_their_bindings(tree):
    bindings = {binding["compatible"]: binding for binding in map(load, BINDINGS)}
    for node in tree.node_iter():
        for compatible in own_compatibles(node):
            assert compatible in bindings, f"{node.path} has no binding"
            for name, rule in bindings[compatible].get("properties", {}).items():
                if rule.get("required"):
                    assert name in node.props, f"{node.path} lacks {name}"
                if "const" in rule:
                    assert numbers(node, name) == [rule["const"]]


def test_devices_are_where_the_register_description_puts_them(tree):
    on_the_bus = tree.get_node("/soc").node_iter()
    nodes = [node for node in on_the_bus if own_compatibles(node) and "reg" in node.props]
    assert len(nodes) >= 11
    for node in nodes:
        device = getattr(memory_map, node.labels[0].upper())
        assert numbers(node, "reg") == [device.base, device.size]
        assert numbers(node, "interrupts")[:1] == ([device.irq] if device.irq else [])


def test_facts_added_by_hand_agree_with_the_register_description(tree):
    header = (ROOT / "regs/include/fulmine/regs/map.h").read_text()
    clocks = dict(re.findall(r"FULMINE_(\w+)_HZ\s+(\d+)", header))
    node = tree.label2node
    assert numbers(tree.get_node("/cpus"), "timebase-frequency") == [int(clocks["CLINT"])]
    assert numbers(node["uart"], "clock-frequency") == [int(clocks["UART"])]
    clint = numbers(node["clint"], "reg")[0]
    assert numbers(node["mtimer"], "reg") == [clint + 0xBFF8, 8, clint + 0x4000, 8]
    sources = [n for each in tree.node_iter() for n in numbers(each, "interrupts")[::2]]
    assert len(sources) == len(set(sources))
    assert max(sources) < numbers(node["plic"], "riscv,ndev")[0]


def test_the_board_states_its_memories(tree):
    board, chosen = load(BOARD / "fulmine.yaml"), tree.get_node("/chosen").props
    assert board["ram"] * 1024 == numbers(chosen["zephyr,sram"].to_path(), "reg")[1]
    assert board["flash"] * 1024 == numbers(chosen["zephyr,code-partition"].to_path(), "reg")[1]


def configure_as(version, folder):
    """What the board adds to the devicetree's preprocessor under this Zephyr, and its warnings."""
    (folder / "script.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        function(zephyr_get)
        endfunction()
        set(KERNEL_VERSION_STRING {version})
        set(ZEPHYR_FULMINE_MODULE_DIR "{ROOT}")
        include("{BOARD}/pre_dt_board.cmake")
        include("{ROOT}/zephyr-module/cmake/version.cmake")
        message(STATUS "${{DTS_EXTRA_CPPFLAGS}}")
    """)
    cmake = ["cmake", "-P", folder / "script.cmake"]
    done = subprocess.run(cmake, capture_output=True, text=True, check=True)
    return done.stdout.split()[1:], " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("version", "warnings"), [("4.2.1", 1), ("4.3.0", 0), ("4.3.1", 0), ("4.4.0-rc1", 1)]
)
def test_an_untested_zephyr_gets_one_message(tmp_path, version, warnings):
    assert configure_as(version, tmp_path)[1].count(f"this is Zephyr {version}.") == warnings


@pytest.mark.parametrize(("version", "mapped"), [("4.3.0", False), ("4.4.0", True)])
def test_partitions_are_mapped_only_for_a_zephyr_that_expects_it(tmp_path, version, mapped):
    flash = compile_tree(tmp_path, defines=configure_as(version, tmp_path)[0]).label2node["flash0"]
    assert numbers(flash, "ranges") == [0, memory_map.FLASH.base, memory_map.FLASH.size]
    assert ("ranges" in flash.nodes["partitions"].props) == mapped


def test_nodes_keep_their_bindings(tree):
    assert_nodes_keep_their_bindings(tree)


@pytest.mark.parametrize("overlay", OVERLAYS, ids=name_of)
def test_an_overlay_applies(tmp_path, overlay):
    assert_nodes_keep_their_bindings(compile_tree(tmp_path, overlay))


@pytest.mark.parametrize("path", BINDINGS, ids=name_of)
def test_a_binding_is_valid(path):
    raw = load(path)
    # What it includes is Zephyr's, and gives the types of the properties that it only tightens.
    del raw["include"]
    raw["properties"] = {
        name: rule for name, rule in raw.get("properties", {}).items() if "type" in rule
    }
    assert edtlib.Binding(str(path), {}, raw=raw).compatible == path.stem


@pytest.mark.parametrize("path", [*MODULE_YAML, *BINDINGS, *SUITES, *SNIPPETS], ids=name_of)
def test_yaml_keeps_zephyrs_style(path):
    rules = "{document-start: disable, truthy: disable, line-length: {max: 100}}"
    config = YamlLintConfig(f"{{extends: default, rules: {rules}}}")
    assert [str(problem) for problem in linter.run(path.read_text(), config)] == []


def test_the_manifest_pins_a_release():
    manifest = Manifest.from_data((ROOT / "west.yml").read_text(), import_flags=ImportFlag.IGNORE)
    (zephyr,) = manifest.get_projects(["zephyr"], allow_paths=False)
    assert zephyr.revision == "v4.3.0"


def test_the_module_names_files_that_exist():
    module = load(ROOT / "zephyr/module.yml")
    build = module["build"]
    paths = [f"{build['cmake']}/CMakeLists.txt", build["kconfig"], *build["settings"].values()]
    paths += [*module["samples"], *module["tests"], *(each["file"] for each in module["runners"])]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("suite", SUITES, ids=name_of)
def test_an_application_is_complete(suite):
    folder = suite.parent
    needed = ["CMakeLists.txt", "prj.conf", *re.findall(r"[\w.-]+\.robot", suite.read_text())]
    if suite.name == "sample.yaml":
        needed.append("README.md")
    assert [name for name in needed if not (folder / name).exists()] == []

    kconfig = [*ROOT.glob("drivers/**/Kconfig*"), *ROOT.glob("zephyr-module/**/Kconfig*")]
    kconfig += folder.glob("Kconfig")
    defined = {
        name for path in kconfig for name in re.findall(r"config (FULMINE_\w+)", path.read_text())
    }
    settings = (folder / "prj.conf").read_text() + suite.read_text()
    assert set(re.findall(r"CONFIG_(FULMINE_\w+)", settings)) <= defined


@pytest.fixture
def launch(tmp_path):
    """Runs a copy of the run target's script, with a stand-in for the command on PATH."""
    script = tmp_path / "a module/zephyr-module/scripts/launch.py"
    script.parent.mkdir(parents=True)
    script.write_text((ROOT / "zephyr-module/scripts/launch.py").read_text())
    (tmp_path / "fulmine").write_text('#!/bin/sh\nprintf "%s|" "$@" $$\nexit 7\n')
    (tmp_path / "fulmine").chmod(0o755)

    def run(*arguments, image="my app.elf"):
        command = [sys.executable, script, image, "--emulator", "qemu", *arguments]
        environment = {"PATH": str(tmp_path)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
        )

    return run


def test_the_run_target_says_how_to_set_up(launch, tmp_path):
    (tmp_path / "fulmine").unlink()
    result = launch()
    assert result.returncode == 1
    assert result.stderr.endswith(f"make -C '{tmp_path / 'a module'}' emulators\n")


def test_the_run_target_hands_over_to_the_launcher(launch, tmp_path):
    result = launch("--input", "a b.csv")
    pid = (tmp_path / "qemu.pid").read_text()
    assert result.stdout == f"run|my app.elf|--emulator|qemu|--input|a b.csv|{pid}|"
    assert result.returncode == 7


@pytest.mark.parametrize("order", [("in", "out"), ("out", "in")], ids=["handler", "pytest"])
def test_twister_may_open_its_fifos_in_either_order_and_they_stay_open(launch, tmp_path, order):
    (tmp_path / "fulmine").write_text('#!/bin/sh\nread -r line\necho "got $line"\n')
    for name in order:
        os.mkfifo(tmp_path / f"pipe.{name}")
    ends = {"in": "3>pipe.in", "out": "4<pipe.out"}
    script = f"exec {ends[order[0]]}; sleep 0.2; exec {ends[order[1]]}; echo key >&3; "
    script += "head -n 1 <&4; timeout 0.5 cat <&4 || echo still open"
    argv = ["timeout", "60", "sh", "-c", script]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as twister:
        assert launch("--twister-pipe", "pipe").returncode == 0
        assert twister.stdout.read() == b"got key\nstill open\n"


def test_under_sysbuild_the_bootloader_runs_too(launch, tmp_path):
    (tmp_path / "domains.yaml").touch()
    (tmp_path / "app").mkdir()
    assert launch(image="app/zephyr/zephyr.elf").stdout.startswith(f"run|{tmp_path}|")


@pytest.mark.parametrize("suite", SUITES, ids=name_of)
def test_a_scenarios_overlays_keep_the_applications_own(suite):
    """Twister's list takes the place of app.overlay."""
    lists = [each.get("extra_dtc_overlay_files") for each in load(suite)["tests"].values()]
    has_own = (suite.parent / "app.overlay").exists()
    assert all(("app.overlay" in names) == has_own for names in lists if names)


def test_a_threads_variable_has_its_name():
    """Without CONFIG_THREAD_NAME, a profile has only the variable to call the thread by."""
    sources = "".join(path.read_text() for path in ROOT.glob("zephyr-module/**/*.c"))
    names = dict(re.findall(r'k_thread_name_set\(&(\w+), "(\w+)"\)', sources))
    assert names
    assert list(names) == list(names.values())
