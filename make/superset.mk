# Superset's libraries clash with ours, so it has its own environment. It needs Python 3.11 or 3.12.
SUPERSET_PYTHON ?= $(BIN)/python
SUPERSET_PORT ?= 8088
SUPERSET_WORKSPACE := $(or $(BILLING_HOME),demo)

.PHONY: superset test-superset lock-superset

.venv-superset/installed: make/superset.lock | .venv/installed
	$(BIN)/uv venv --quiet --clear --python $(SUPERSET_PYTHON) .venv-superset
	$(BIN)/uv pip install --quiet --python .venv-superset/bin/python -r make/superset.lock
	touch $@

superset: install .venv-superset/installed
	$(BIN)/billing superset --home "$(SUPERSET_WORKSPACE)" --serve .venv-superset --port $(SUPERSET_PORT)

# Needs chromium on PATH.
test-superset: install .venv-superset/installed
	$(BIN)/pytest -m superset billing_assets_tests/dashboard

lock-superset: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		make/superset.in -o make/superset.lock
