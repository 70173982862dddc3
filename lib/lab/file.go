package lab

import (
	"context"
	"fmt"

	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Save writes the trained run to one safetensors file, which Load opens on any machine and device.
func (r *Run) Save(path string) error {
	result, err := r.Result()
	if err != nil {
		return err
	}
	saved := *result.Run
	return store.Write(path, &saved)
}

// Load declares the run in a file that Save wrote. It has no task: see On.
func Load(path string) *Run { return LoadWith(path, nil) }

// LoadWith is Load for a method with Go code of your own, which a file cannot hold.
func LoadWith(path string, method trainer.Method) *Run {
	r := Fit(nil, method)
	r.obtain = func(*Run, context.Context) (*Result, error) { return load(path, method) }
	return r
}

func load(path string, method trainer.Method) (*Result, error) {
	saved, err := store.Read(path)
	switch {
	case err != nil:
		return nil, err
	case !saved.Finished():
		return nil, fmt.Errorf("%s holds a run that stopped at step %d of %d", path, saved.Step, saved.Steps)
	case method == nil && !saved.Builtin:
		return nil, fmt.Errorf("%s was trained with custom code (%s): pass that method to lab.LoadWith", path, saved.Method)
	case method == nil:
		if method, err = methods.Rebuild(saved.Method, saved.Settings); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return Result{Run: saved, Cached: true, family: saved.Key}.withMethod(method)
}
