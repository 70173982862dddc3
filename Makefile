# Any Go from 1.21 on fetches this toolchain. Without SIMD the Go backend is many times slower.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
# The kernel compiles with this flag too, so the two share their work.
export GOFLAGS += -gcflags=all=-dwarf=false
unexport GOROOT

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build setup quickstart lab test test-all lint notebooks

build:
	go build -o bin/causalnb .

setup: build
	bin/causalnb install

quickstart: setup
	bin/causalnb run notebooks/quickstart.ipynb --html out/quickstart.html
	@echo "The notebook, with its figures: out/quickstart.html"

lab: setup
	bin/causalnb lab notebooks/quickstart.ipynb

# With CAUSALNB_TEST_INSTALLED set, a test that needs the kernel, PJRT or MNIST fails where it would skip.
test: setup
	CAUSALNB_TEST_INSTALLED=1 go test -count=1 -timeout 20m ./...

# Also needs Slurm, munge, pdflatex and pdftotext, and takes about two hours.
test-all: setup
	CAUSALNB_TEST_INSTALLED=1 CAUSALNB_TEST_ALL=1 scripts/with-slurm go test -count=1 -timeout 4h ./...

lint:
	go vet ./...
	go run $(GOLANGCI_LINT) run

# Executes the shipped notebooks from an empty run store, and keeps their outputs.
notebooks: setup
	export CAUSALNB_RUNS="$$(mktemp -d)"; trap 'rm -rf "$$CAUSALNB_RUNS"' EXIT; \
	for notebook in notebooks/*.ipynb; do bin/causalnb run --inplace "$$notebook" || exit; done
