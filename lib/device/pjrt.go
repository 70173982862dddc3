//go:build cgo

package device

import (
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
)

const hasPJRT = true

func openPlugin(name, options string) (compute.Backend, error) {
	path, err := Plugin(name)
	if err != nil {
		return nil, err
	}
	backend, err := xla.New(path + ",notf32" + options) // TF32 is too coarse for the prior's algebra.
	if err != nil {
		return nil, fmt.Errorf("device %s: loading %s: %w", name, path, err)
	}
	return backend, nil
}
