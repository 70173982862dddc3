// Package device finds, chooses and opens the backends that GoMLX computes on.
//
// The Go backend is built in. The other two are PJRT plugins, reached through the pjrt package of
// go-xla (once called gopjrt). Nothing here downloads anything.
package device

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/gomlx/compute"
	_ "github.com/gomlx/compute/gobackend" // Registers "go".

	"github.com/causalnb/causalnb/internal/choice"
)

// The device names.
const (
	Auto = "auto"
	Go   = "go"
	CPU  = "xla:cpu"
	CUDA = "xla:cuda"
)

// The memory probe would cost each new process 256 MiB, and no_probe keeps the work split fixed.
// Results are copied out of the activation arena, and a step's results are all its gradients.
const goConfig = "go:no_probe,activation_arena=false"

// Names lists what Check and Choose accept.
func Names() []string { return []string{Auto, Go, CPU, CUDA} }

// Check says why a device cannot be used, without the cost of opening it.
func Check(name string) error {
	if err := choice.Check("device", name, Names()...); err != nil || name == Auto || name == Go {
		return err
	}
	_, err := Plugin(name)
	return err
}

// Host returns the Go backend. It starts at once, so short work such as evaluation belongs on it.
func Host() compute.Backend { return host() }

var host = sync.OnceValue(func() compute.Backend {
	if !SIMD {
		fmt.Fprintln(os.Stderr, "causalnb: this program was built without GOEXPERIMENT=simd, so the Go backend is many times slower. Rebuild with it set.")
	}
	backend, err := compute.NewWithConfig(goConfig)
	if err != nil {
		panic(err)
	}
	return backend
})

var plugins = map[string]func() (compute.Backend, error){
	CPU:  sync.OnceValues(func() (compute.Backend, error) { return openPlugin(CPU, "") }),
	CUDA: sync.OnceValues(func() (compute.Backend, error) { return openPlugin(CUDA, "") }),
}

// Open returns the backend of a device, which the whole process shares. Auto is not a device: see Choose.
func Open(name string) (compute.Backend, error) {
	if err := choice.Check("device", name, Go, CPU, CUDA); err != nil {
		return nil, err
	}
	if name == Go {
		return Host(), nil
	}
	if err := Check(name); err != nil {
		return nil, err
	}
	return plugins[name]()
}

// Threads is the number of CPU threads that a device may use. It can change a result's last bits.
func Threads(name string) int {
	if name == Go {
		return runtime.GOMAXPROCS(0)
	}
	return runtime.NumCPU()
}
