# Shortcuts over CMake. Each target first installs what it needs, on Debian or Ubuntu.
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)
CONFIGURE = cmake -S . -B build -G Ninja --log-level=WARNING $(CMAKE_FLAGS)

.PHONY: build install demo test test-platforms lint bench gpu-check clean

build:
	@scripts/install-deps.sh build
	$(CONFIGURE)
	cmake --build build -j $(JOBS)

install: build
	cmake --install build --prefix "$(PREFIX)"

demo: build
	@scripts/install-deps.sh demo
	PATH="$(CURDIR)/build/bin:$$PATH" examples/pgo/demo.sh build/demo

test:
	@scripts/install-deps.sh test
	$(CONFIGURE) -DPROFTALLY_TESTS=ON
	cmake --build build -j $(JOBS)
	ctest --test-dir build -j $(JOBS) --output-on-failure -LE full

test-platforms:
	@scripts/install-deps.sh test
	@scripts/install-cross-libraries.sh
	$(CONFIGURE) -DPROFTALLY_TESTS=ON
	cmake --build build -j $(JOBS)
	ctest --test-dir build -j $(JOBS) --output-on-failure -R '^platforms/'

lint:
	@scripts/install-deps.sh test lint
	$(CONFIGURE) -DPROFTALLY_TESTS=ON
	scripts/lint.sh

bench: build
	@scripts/install-deps.sh bench
	bench/run.py $(AREAS)

gpu-check: build
	@scripts/install-deps.sh gpu-check
	scripts/gpu-check/pack.sh build/gpu-check

clean:
	rm -rf build
