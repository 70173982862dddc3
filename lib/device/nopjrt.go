//go:build !cgo

package device

import "github.com/gomlx/compute"

const hasPJRT = false

func openPlugin(name, _ string) (compute.Backend, error) { return nil, Check(name) }
