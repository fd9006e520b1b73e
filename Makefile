# `make book` and `make test` are all that you need. Each first sets up .venv.
# Pass options to the book as in: make book ARGS="training -p n_games 3000"
PYTHON ?= python3
BIN = .venv/bin
# Linux gets PyTorch with CUDA by default, which is some gigabytes. README.md shows how to avoid it.
TORCH_INDEX ?=

.PHONY: book test test-all lint lab setup

book: setup
	$(BIN)/multimind book $(ARGS)

test: setup
	$(BIN)/pytest -n 2 $(ARGS)

test-all: test
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,llm,senses,cluster,pettingzoo]'
	npm install --silent --no-save --prefix .venv axe-core@4
	$(BIN)/pytest -m slow $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: setup
	$(BIN)/jupytext --quiet --sync notebooks/*.py assignments/*.py
	$(BIN)/jupyter lab --ip 127.0.0.1 notebooks

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" || { \
	  echo "multimind needs Python 3.11 or later, and '$(PYTHON)' is older or missing."; \
	  echo "Install one from python.org, and name it: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $$(grep '^torch==' constraints.txt)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
