package device

import (
	"fmt"
	"runtime"

	"github.com/gomlx/compute"
)

// A Lane is a share of the machine that runs one job at a time.
type Lane struct {
	Device  string
	Threads int
	Backend compute.Backend
}

// Lanes divides a device for jobs that run side by side: a lane for each core on the Go backend, and for each GPU
// on CUDA. PJRT's CPU plugin always takes every core, so it is one lane. Auto is CUDA if that opens, and else Go.
func Lanes(name string) ([]Lane, error) {
	if name == Auto {
		if _, err := Open(CUDA); err == nil {
			return Lanes(CUDA)
		}
		return Lanes(Go)
	}
	whole, err := Open(name)
	if err != nil {
		return nil, err
	}
	count, threads := 1, Threads(name)
	part := func(int) (compute.Backend, error) { return whole, nil }
	switch {
	case name == Go:
		count, threads = runtime.GOMAXPROCS(0), 1
		part = func(int) (compute.Backend, error) {
			return compute.NewWithConfig(goConfig + ",intra_call_parallelism=1,ops_sequential")
		}
	case name == CUDA && whole.NumDevices() > 1:
		count = whole.NumDevices()
		part = func(i int) (compute.Backend, error) { return openPlugin(CUDA, fmt.Sprintf(",visible_devices=%d", i)) }
	}
	lanes := make([]Lane, count)
	for i := range lanes {
		backend, err := part(i)
		if err != nil {
			return nil, err
		}
		lanes[i] = Lane{name, threads, backend}
	}
	return lanes, nil
}
