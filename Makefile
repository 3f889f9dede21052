PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: demo test unit lint format schemas eval lift faults bench clean

demo: .venv/.local  ## Start everything, learn from example events, and recall. MODEL=name judges.
	@MODEL="$(MODEL)" $(BIN)/python examples/refund_desk/demo.py

test: lint  ## Lint, then test on a real Kafka and a real Postgres.
	$(BIN)/python -m compileall -q src  # Hundreds of the tests' processes import it.
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

unit: .venv/.dev  ## The tests that need no server. Other libraries' plugins would only slow them.
	$(BIN)/pytest --disable-plugin-autoload -p xdist -p asyncio -p timeout -p hypothesispytest \
		--numprocesses 2 --dist loadfile tests/unit $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

schemas: .venv/.dev  ## Write schemas/ anew.
	$(BIN)/python -m tests.support.schemas

eval: .venv/.bench  ## Score masking, recall and learning, and with MODEL=name a judge.
	$(BIN)/python -m benchmarks.eval_masking
	$(BIN)/python -m benchmarks.eval_names
	$(BIN)/python -m benchmarks.eval_recall
	$(BIN)/python -m benchmarks.eval_learning
	$(BIN)/python -m benchmarks.eval_prompts
	$(if $(MODEL),$(BIN)/seasoned eval judge --model "$(MODEL)" $(ARGS),@echo "To score a judge too: make eval MODEL=name")

lift: .venv/.dev  ## What memory gains a real model on BFCL's tasks. It needs MODEL=name and a key.
	$(BIN)/python -m benchmarks.lift --model "$(MODEL)" $(ARGS)

faults: .venv/.dev  ## Events through crashes and outages: 10,000, or EVENTS=number.
	$(BIN)/python -m tests.faults $(if $(EVENTS),--events $(EVENTS)) $(ARGS)

bench: .venv/.dev  ## Each speed figure beside its baseline.
	$(BIN)/python -m benchmarks.speed $(ARGS)

clean:
	rm -rf .venv .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Seasoned needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/.local: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable '.[local]'
	@touch $@

.venv/.dev: .venv/.local
	$(INSTALL) --editable '.[local]' --group dev
	@touch $@

.venv/.bench: .venv/.dev
	$(INSTALL) --editable '.[local]' --group bench
	@touch $@
