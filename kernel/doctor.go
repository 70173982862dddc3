package kernel

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/device"
)

// A Finding is the state of one part of the installation. A Problem says how to mend it.
type Finding struct {
	Part     string
	Problem  error
	Optional bool
}

// Diagnose checks each part, and changes nothing.
func Diagnose(source fs.FS) []Finding {
	_, jupyterErr := jupyterCommand("nbconvert")
	_, cpuErr := device.Open(device.CPU)
	_, cudaErr := device.Open(device.CUDA)
	mnistDir, hasMNIST := datasets.InstalledMNIST()
	return []Finding{
		{Part: "Go", Problem: onPath("go", "Install Go 1.21 or later, from https://go.dev/dl")},
		{Part: "C compiler", Problem: onPath("cc", "Install gcc or clang, which PJRT needs")},
		{Part: "SIMD", Problem: unless(device.SIMD, "this program was built without GOEXPERIMENT=simd, so its Go backend is slow. Build it with `make build`")},
		{Part: "GoNB, goimports, gopls and " + toolchain, Problem: checkTools()},
		{Part: "Library for cells", Problem: unless(isDone(sourceDir(), sourceDigest(source)) && isDone(archiveDir(), archiveVersion(source)), sourceDir()+" is absent or from another version. Run `causalnb install`")},
		{Part: "Kernelspec", Problem: checkKernelspec()},
		{Part: "Jupyter", Problem: jupyterErr},
		{Part: "MNIST", Problem: unless(hasMNIST, "it is not in "+mnistDir+". Run `causalnb install`")},
		{Part: "PJRT CPU", Problem: cpuErr},
		{Part: "PJRT CUDA", Problem: cudaErr, Optional: true},
	}
}

func checkTools() error {
	for _, name := range []string{"go", "gonb", "goimports", "gopls"} {
		if _, err := os.Stat(toolPath(name)); err != nil {
			return fmt.Errorf("%s is absent. Run `causalnb install`", toolPath(name))
		}
	}
	return nil
}

func onPath(program, remedy string) error {
	_, err := exec.LookPath(program)
	return unless(err == nil, program+" is not on PATH. "+remedy)
}

func unless(fine bool, problem string) error {
	if fine {
		return nil
	}
	return errors.New(problem)
}
