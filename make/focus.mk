# The FinOps Foundation's validator needs Python 3.12 and older libraries than ours, so it has its own environment.
# Name an interpreter in FOCUS_PYTHON. Otherwise micromamba installs one, or without it, uv finds or downloads one.
FOCUS_ENV := .venv-focus

.PHONY: test-focus lock-focus

ifeq ($(FOCUS_PYTHON),)
ifneq ($(shell command -v micromamba),)
FOCUS_PYTHON := $(FOCUS_ENV)-python/bin/python
$(FOCUS_ENV)/installed: | $(FOCUS_PYTHON)
$(FOCUS_PYTHON):
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(FOCUS_ENV)-python" --channel conda-forge python=3.12
else
FOCUS_PYTHON := 3.12
endif
endif

$(FOCUS_ENV)/installed: make/focus.lock | .venv/installed
	$(BIN)/uv venv --quiet --clear --python $(FOCUS_PYTHON) $(FOCUS_ENV)
	$(BIN)/uv pip install --quiet --python $(FOCUS_ENV)/bin/python -r make/focus.lock
	touch $@

test-focus: install $(FOCUS_ENV)/installed
	$(BIN)/pytest billing_assets_tests/answers/focus_validation.py

lock-focus: install $(FOCUS_ENV)/installed
	$(BIN)/uv pip compile --quiet --universal --python $(FOCUS_ENV)/bin/python --no-header --no-annotate \
		make/focus.in -o make/focus.lock
