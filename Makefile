# Each target installs what it needs, and says so. Everything it makes goes into build/.

BUILD_PACKAGES := g++ cmake ninja-build libhwy-dev libfast-float-dev libfmt-dev libcli11-dev \
	nlohmann-json3-dev libutf8proc-dev zlib1g-dev libbz2-dev liblzma-dev
PYTHON_PACKAGES := python3-venv python3-dev
VENV := build/venv
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)

.PHONY: build demo test test-oldest test-arm sanitize sanitize-threads fuzz lint format bench \
	clean configure python build-sanitize build-sanitize-threads

build: configure
	cmake --build --preset release --target rosenblatt_cli

demo: build
	@rm -rf build/demo
	build/release/rosenblatt demo credit -o build/demo --report build/demo/credit.html
	@build/release/rosenblatt demo iris --report build/demo/iris.html >/dev/null 2>&1
	@printf "\nThe model is in build/demo. For more, run: build/release/rosenblatt demo\n"
	@printf "To watch a line being learnt, open build/demo/iris.html in a browser.\n"

test: python
	@scripts/install-packages libgtest-dev chromium
	$(MAKE) configure CMAKE_FLAGS="$(CMAKE_FLAGS) -DROSENBLATT_TESTS=ON -DROSENBLATT_BENCH=ON"
	cmake --build --preset release
	ctest --preset release -j $(JOBS)
	$(VENV)/bin/pytest

# The estimators on the oldest scikit-learn that pyproject.toml allows.
test-oldest: python
	$(VENV)/bin/pip install --quiet --no-deps --upgrade --target build/oldest scikit-learn==1.6.0
	PYTHONPATH=$(CURDIR)/build/oldest $(VENV)/bin/pytest tests/python \
		--ignore tests/python/test_dask_cluster.py --ignore tests/python/test_notebook_pictures.py

test-arm:
	scripts/test-arm

# The second runs the tests that have "Thread" in their names, and typed ones for float alone.
sanitize sanitize-threads: %: build-%
	ctest --preset $@ -j $(JOBS)

build-sanitize build-sanitize-threads: build-%:
	@scripts/install-packages $(BUILD_PACKAGES) libgtest-dev
	cmake --preset $* --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset $* --target rosenblatt_tests and_gate

# Each reader in turn. The corpus grows from run to run, and a finding is left in build/fuzz.
READERS ?= csv libsvm idx model
FUZZ_SECONDS ?= 900
FUZZ_TIMEOUT ?= 60
fuzz:
	@scripts/install-packages $(BUILD_PACKAGES) libgtest-dev python3 clang libclang-rt-dev llvm
	cmake --preset fuzz --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset fuzz --target $(READERS:%=%_fuzzer)
	python3 tests/fuzz/seeds.py build/fuzz/corpus
	for reader in $(READERS); do \
		build/fuzz/tests/fuzz/$${reader}_fuzzer build/fuzz/corpus/$$reader \
			-dict=tests/fuzz/tokens.dict -max_total_time=$(FUZZ_SECONDS) -timeout=$(FUZZ_TIMEOUT) \
			-artifact_prefix=build/fuzz/$$reader- || exit; \
	done

CPP_FILES = $(shell git ls-files -co --exclude-standard '*.cpp' '*.hpp')

lint: python
	@scripts/install-packages libgtest-dev clang-format clang-tidy
	$(MAKE) configure CMAKE_FLAGS="$(CMAKE_FLAGS) -DROSENBLATT_TESTS=ON -DROSENBLATT_BENCH=ON"
	@clang-format --dry-run -Werror $(CPP_FILES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	@scripts/tidy -j $(JOBS) -p build/release -p build/python $(filter %.cpp,$(CPP_FILES))

format: $(VENV)/ready
	@clang-format -i $(CPP_FILES)
	$(VENV)/bin/ruff format

bench: python
	@scripts/install-packages dataset-fashion-mnist liblinear-tools time
	$(VENV)/bin/pip install --quiet -r bench/requirements.txt
	$(MAKE) configure CMAKE_FLAGS="$(CMAKE_FLAGS) -DROSENBLATT_BENCH=ON"
	cmake --build --preset release --target rosenblatt_cli rosenblatt_door
	$(VENV)/bin/python bench/run.py $(ROWS)

clean:
	rm -rf build

configure:
	@scripts/install-packages $(BUILD_PACKAGES)
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)

# Builds the wheel and installs it, so that the tests meet the package as users do.
python: $(VENV)/ready
	@scripts/install-packages $(BUILD_PACKAGES)
	CMAKE_ARGS="$(CMAKE_FLAGS) -DCMAKE_EXPORT_COMPILE_COMMANDS=ON" \
		$(VENV)/bin/pip install --quiet --no-build-isolation -C build-dir=build/python .

$(VENV)/ready: requirements-dev.txt
	@scripts/install-packages $(PYTHON_PACKAGES)
	@echo "Installing into $(VENV): $$(grep -v '^#' $< | xargs)"
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet 'pip>=23.1'
	$(VENV)/bin/pip install --quiet -r $<
	@touch $@
