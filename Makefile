PYTHON ?= python3
BIN := .venv/bin
KERNEL_TESTS := tests/formats/test_cases.py tests/formats/test_wikitext.py tests/paper/test_formulas.py \
	$(addprefix tests/test_,bare_collections.py keys.py learned.py methods.py scale.py words.py)

.PHONY: demo test boundscheck signatures lint mediawiki tools

demo: .venv/.product
	$(BIN)/linkwright suggest examples/solar-system Europa Comet "Voyager 2"

test: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Kernels check no bounds unless asked. The checked ones are cached apart from the others.
boundscheck: .venv/.dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest $(KERNEL_TESTS)

# Run this when a kernel is added, or is given other types.
signatures: .venv/.dev
	$(BIN)/python tests/signatures.py > .venv/signatures.json
	mv .venv/signatures.json src/linkwright/runtime/

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/mypy --platform darwin

# Debian's packages are only unpacked, since installing them would bring in Apache.
mediawiki: .venv/.product
	rm -rf .venv/mediawiki && mkdir .venv/mediawiki
	cd .venv/mediawiki && apt-get download mediawiki mediawiki-classes
	cd .venv/mediawiki && for package in *.deb; do dpkg -x "$$package" . || exit; done

# The site generators, the link checker and the editor that judge our work. Without them, tests skip.
tools: .venv/.product
	micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/tools" --channel conda-forge \
		hugo=0.162 mdbook=0.5 lychee=0.23 nvim=0.12

.venv/.product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.dev: .venv/.product
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
