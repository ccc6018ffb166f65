# `make demo` and `make test` set up all that they need. README.md lists the targets.

PYTHON ?= python3
ARGS ?=

BIN := .venv/bin
UV := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraints constraints.txt
CORE := $(shell find src/CMakeLists.txt core/CMakeLists.txt core/include core/src regs/include -type f)
PYTEST := $(BIN)/pytest
# Tests often wait, so there is a worker more than cores. Reordered, the longest files would come last.
PARALLEL := --numprocesses $(shell expr $$(nproc) + 1) --maxprocesses 4 --dist loadfile --no-loadscope-reorder
BIOME := npx --yes @biomejs/biome@2.6.12
TSC := npx --yes --package typescript@7.1.2 tsc
tracked = git ls-files -z $(1) | xargs -0 -r

PACKAGES := $(addprefix packages-,emulators run dev arm compose)

.PHONY: demo emulators setup setup-dev test test-core test-arm test-compose quick soak lint \
	lint-dashboard format regs figures clean $(PACKAGES)
.NOTPARALLEL:

demo: packages-run .venv/installed
	@exec $(BIN)/fulmine demo $(ARGS)

emulators: packages-emulators .venv/installed
	$(BIN)/fulmine setup mosquitto renode

setup: packages-run .venv/installed
	$(BIN)/fulmine setup mosquitto renode qemu eeg

setup-dev: packages-dev .venv/installed-dev setup

test: setup-dev test-core
	$(PYTEST) $(PARALLEL) $(ARGS)

quick: packages-dev .venv/installed-dev
	$(PYTEST) $(PARALLEL) -m 'not slow and not soak and not compose' $(ARGS)

soak: setup-dev
	$(PYTEST) $(PARALLEL) -m soak --timeout 7200 $(ARGS)

test-compose: packages-compose .venv/installed-dev
	$(PYTEST) -m compose --timeout 3600 $(ARGS)

# The C tests, under ASan and UBSan.
test-core: packages-dev
	cmake -S core -B build/core -G Ninja --log-level=WARNING -DFULMINE_TESTS=ON -DFULMINE_SANITIZE=ON
	cmake --build build/core
	ctest --test-dir build/core --output-on-failure --parallel 2

# Apart from the rest, because Debian cannot have this compiler beside Zephyr's gcc-multilib.
test-arm: packages-arm
	cmake -S core -B build/core-aarch64 -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
		-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_C_FLAGS=-Werror
	cmake --build build/core-aarch64

lint: packages-dev .venv/installed-dev lint-dashboard
	$(BIN)/python -m regs.generate --check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(call tracked,'*.c' '*.h') clang-format --dry-run --Werror
	$(BIN)/python renode/format.py --verify-no-changes
	git grep -z -l -I -E '^#!.*\b(ba)?sh$$' | xargs -0 -r shellcheck

lint-dashboard: packages-dev .venv/installed-dev
	cd gateway && $(BIOME) ci --error-on-warnings
	mkdir -p build && $(BIN)/python gateway/api_types.py > build/api.d.ts
	$(TSC) --project gateway

format: .venv/installed-dev
	cd gateway && $(BIOME) check --write
	$(BIN)/ruff format
	$(call tracked,'*.c' '*.h') clang-format -i
	$(BIN)/python renode/format.py

# Not after the core's build, which may need the registers that this generates.
regs:
	@test -e .venv/installed-dev || $(MAKE) .venv/installed-dev
	$(BIN)/python -m regs.generate
	$(BIN)/python -m fulmine.hask.generate

figures: .venv/installed-dev
	$(BIN)/python -m fulmine.measure.manual

clean:
	rm -rf .venv build

$(PACKAGES):
	@scripts/system-packages $(@:packages-%=%)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Fulmine needs Python 3.11 or later, and $(PYTHON) is %d.%d. Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12" % sys.version_info[:2])'
	@echo "Making a Python environment in .venv"
	@$(PYTHON) -m venv --clear .venv
	@$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/installed: $(BIN)/uv pyproject.toml constraints.txt $(CORE)
	@echo "Installing Python packages and building the core"
	@$(UV) --reinstall-package fulmine -Cbuild-dir=build/package --editable .
	@$(BIN)/python -m compileall -q src/fulmine gateway/src
	@touch $@

.venv/installed-dev: .venv/installed
	@$(UV) --requirements pyproject.toml --all-extras --group dev
	@touch $@
