PYTHON ?= python3
READY := .venv/.ready
unexport PYTHONDONTWRITEBYTECODE # Tests start many Pythons, and each would compile every import.

.PHONY: run test lint kernels

run: $(READY)-run
	.venv/bin/ovule

test: $(READY)-dev
	@PYTHON=$(PYTHON) sh .ci/system-libraries libegl-mesa0 libgl1-mesa-dri # To run shaders.
	.venv/bin/pytest -n auto --dist loadfile

lint: $(READY)-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	PYTHONPATH=.ci/typing .venv/bin/lint-imports

kernels: $(READY)-dev
	.venv/bin/python -P tests/support/first_kernels.py > .venv/first_kernels
	mv .venv/first_kernels app/window/first_kernels.py

$(READY)-run: pyproject.toml uv.lock Makefile | .venv/bin/uv system-libraries
	.venv/bin/uv sync --frozen --inexact --no-dev --all-extras --python .venv/bin/python
	touch $@

$(READY)-dev: pyproject.toml uv.lock | .venv/bin/uv system-libraries
	.venv/bin/uv sync --frozen --inexact --all-extras --python .venv/bin/python
	touch $@ $(READY)-run

.venv/bin/uv: | system-libraries
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet uv

.PHONY: system-libraries
system-libraries:
	@PYTHON=$(PYTHON) sh .ci/system-libraries
