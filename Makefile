# `make book` and `make test` are all that you need. Each first sets up .venv.
# Pass options to the book as in: make book ARGS="training -p n_games 3000"
PYTHON ?= python3
BIN = .venv/bin
# Linux gets PyTorch with CUDA by default, which is some gigabytes. README.md shows how to avoid it.
TORCH_INDEX ?=

.PHONY: book test test-all lint lab node notebooks pdf setup

book: node setup
	$(BIN)/multimind book $(ARGS)

pdf: node setup
	$(BIN)/multimind book --pdf $(ARGS)

test: setup
	$(BIN)/pytest -n 2 $(ARGS)

test-all: test
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,llm,senses,cluster,rl,spiel]'
	$(BIN)/multimind runtime
	npm install --silent --no-save --prefix .venv axe-core@4
	$(BIN)/pytest -m slow $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The .ipynb files are not in git. JupyterLab and stock `jupyter book` read them.
notebooks: setup
	$(BIN)/jupytext --quiet --sync notebooks/*.py assignments/*.py

lab: notebooks
	$(BIN)/jupyter lab --ip 127.0.0.1 notebooks

node:
	@$(PYTHON) -m multimind.needs node

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt kit/multimind/book/packages.toml
	@$(PYTHON) -m multimind.needs pins
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $$(grep '^torch==' constraints.txt)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/multimind runtime || echo "The book builds without that, but nothing runs in its pages."
	touch $@
