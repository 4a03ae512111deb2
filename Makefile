# A short way to CMake. Options go in CMAKE_FLAGS, as in: make test CMAKE_FLAGS=-DCOOP_CHECK=ON
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
build = cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: all configure run test bench install package clean
all: configure
	$(build)
configure:
	cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS)
run bench package: configure
	$(build) --target $@
test: configure
	$(build) --target tests
	cd "$(BUILD)" && ctest --parallel $(JOBS) --output-on-failure $(CTEST_FLAGS)
install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"
clean:
	cmake -E rm -rf "$(BUILD)"
