# Any Go from 1.21 on fetches this toolchain. It must be asked without the experiment, on which some older ones crash.
export GOTOOLCHAIN := go1.27.3
TOOLCHAIN := $(shell env -u GOROOT GOEXPERIMENT= GOTOOLCHAIN=$(GOTOOLCHAIN) go env GOROOT)
ifeq ($(TOOLCHAIN),)
$(error Go 1.21 or later must be on PATH, and able to download $(GOTOOLCHAIN))
endif
GO := "$(TOOLCHAIN)/bin/go"
# Without SIMD the Go backend is many times slower.
export GOEXPERIMENT := simd
# The kernel compiles with this flag too, so the two share their work.
export GOFLAGS += -gcflags=all=-dwarf=false
unexport GOROOT

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build setup quickstart lab test test-all lint notebooks site bench bench-wide dist

build:
	$(GO) build -o bin/causalnb .

setup: build
	bin/causalnb install

quickstart: setup
	bin/causalnb run notebooks/quickstart.ipynb --html out/quickstart.html
	@echo "The notebook, with its figures: out/quickstart.html"

lab: setup
	bin/causalnb lab . --LabApp.default_url=/lab/tree/notebooks/quickstart.ipynb

# With CAUSALNB_TEST_INSTALLED set, a test that needs the kernel, PJRT or MNIST fails where it would skip.
test: setup
	CAUSALNB_TEST_INSTALLED=1 $(GO) test -count=1 -timeout 22m ./...

# Also needs Slurm, munge, Chromium, pdflatex and pdftotext, and takes about two hours.
test-all: setup
	CAUSALNB_TEST_INSTALLED=1 CAUSALNB_TEST_ALL=1 scripts/with-slurm $(GO) test -count=1 -timeout 4h ./...

lint:
	$(GO) vet ./...
	$(GO) run $(GOLANGCI_LINT) run

EMPTY_STORE = export CAUSALNB_RUNS="$$(mktemp -d)"; trap 'rm -rf "$$CAUSALNB_RUNS"' EXIT

# Executes the shipped notebooks, and keeps their outputs.
notebooks: setup
	$(EMPTY_STORE); for notebook in notebooks/*.ipynb; do bin/causalnb run --inplace "$$notebook" || exit; done

# Executes the lessons and their solutions, keeps their outputs, and writes them as two web sites.
site: setup
	$(EMPTY_STORE); bin/causalnb site tutorials --inplace --out out/site
	bin/causalnb site tutorials/solutions --inplace --out out/solutions

# PYTHON may name an environment that has the peers already, such as one with JAX for CUDA.
PYTHON ?= out/peers/bin/python

out/peers/requirements.txt: bench/peers/requirements.txt
	python3 -m venv out/peers
	out/peers/bin/pip install --quiet -r $<
	cp $< $@

bench: setup $(if $(filter out/peers/%,$(PYTHON)),out/peers/requirements.txt)
	$(GO) run ./bench -python "$(PYTHON)" $(BENCH)

bench-wide: setup
	$(GO) run ./bench -wide $(BENCH)

# An archive for each platform. Only this machine's has cgo, and so PJRT in the command itself.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64

dist: build
	@set -e; version=$$(bin/causalnb --version); for platform in $(PLATFORMS); do \
		name=causalnb-$${version%%+*}-$${platform%/*}-$${platform#*/}; mkdir -p out/dist/$$name; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(GO) build -ldflags=-s -o out/dist/$$name/causalnb .; \
		cp -R README.md CHANGELOG.md LICENSE CITATION.cff docs out/dist/$$name; \
		tar -czf out/dist/$$name.tar.gz -C out/dist $$name; rm -r out/dist/$$name; echo out/dist/$$name.tar.gz; \
	done
