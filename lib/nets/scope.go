// Package nets gives GoMLX graph code named weights and seeded noise, and holds the layers and
// networks that methods share.
//
// Graph code takes a *Scope and asks it for weights by name. Trace records such code as a Program,
// and a Session runs programs on a device, where it keeps the weights between runs.
package nets

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/pretrained"
)

// A Scope is a folder of weights within one graph. Asking twice for a name shares the weight.
// Ask for weights and noise outside graph.NewClosure: a closure cannot add inputs to its graph.
type Scope struct {
	program *Program
	prefix  string
	frozen  bool
}

// In returns a subfolder.
func (s *Scope) In(name string) *Scope {
	return &Scope{s.program, s.prefix + name + "/", s.frozen}
}

// Frozen returns the same folder, with weights that take no gradient and layers that act as in evaluation.
func (s *Scope) Frozen() *Scope { return &Scope{s.program, s.prefix, true} }

// Graph is the graph being built.
func (s *Scope) Graph() *graph.Graph { return s.program.graph }

// Training reports whether layers should act as in training.
func (s *Scope) Training() bool { return s.program.mode == Training && !s.frozen }

// Param returns a float32 weight that the optimiser trains.
func (s *Scope) Param(name string, init Init, dims ...int) *graph.Node {
	v := s.State(name, init, dims...)
	v.trainable = true
	if s.frozen {
		return graph.StopGradient(v.Value())
	}
	return v.Value()
}

// State returns a float32 variable that is stored with the weights but changed only by its Set method.
func (s *Scope) State(name string, init Init, dims ...int) *Variable {
	name = s.prefix + name
	if v, ok := s.program.variables[name]; ok {
		if known := v.input.Shape().Dimensions; !slices.Equal(known, dims) {
			panic(fmt.Errorf("weight %q is used with the shapes %v and %v: give each layer a name of its own", name, known, dims))
		}
		return v
	}
	v := &Variable{Name: name, init: init}
	v.input = s.program.addFeed(feed{variable: v, shape: shapes.Make(dtypes.Float32, dims...)})
	v.value = v.input
	s.program.variables[name] = v
	return v
}

// Input returns a value that the caller of Session.Run supplies under the same name.
func (s *Scope) Input(name string, dtype dtypes.DType, dims ...int) *graph.Node {
	return s.program.addFeed(feed{input: name, shape: shapes.Make(dtype, dims...)})
}

// Normal draws standard normal noise, anew for each run of the program. It is the same on every device.
func (s *Scope) Normal(dims ...int) *graph.Node {
	return s.noise("normal", dims, func(rng *rand.Rand) float32 { return float32(rng.NormFloat64()) })
}

// Uniform draws noise from [0, 1), as Normal does.
func (s *Scope) Uniform(dims ...int) *graph.Node {
	return s.noise("uniform", dims, (*rand.Rand).Float32)
}

// Noise comes from the host, which draws it several times faster than either CPU backend.
func (s *Scope) noise(kind string, dims []int, draw func(*rand.Rand) float32) *graph.Node {
	return s.program.addFeed(feed{input: kind, draw: draw, shape: shapes.Make(dtypes.Float32, dims...)})
}

// MarkMaps names a network's last feature maps, for Grad-CAM. It does not change the graph.
func (s *Scope) MarkMaps(maps pretrained.Maps) { s.program.maps = maps }

// Maps returns what was marked last in this graph.
func (s *Scope) Maps() pretrained.Maps { return s.program.maps }

// Trained returns the weights so far that a gradient of loss can reach, in order of first use.
func (s *Scope) Trained(loss *graph.Node) []*Variable {
	reached := ancestors([]*graph.Node{loss}, func(node *graph.Node) bool { return !node.StopGradient() })
	var trained []*Variable
	for _, f := range s.program.feeds {
		if v := f.variable; v != nil && v.trainable && reached[v.input] {
			trained = append(trained, v)
		}
	}
	return trained
}

// Changed reports whether any variable has been set in this graph.
func (s *Scope) Changed() bool {
	return slices.ContainsFunc(s.program.feeds, func(f feed) bool { return f.variable != nil && f.variable.changed() })
}

// A Variable is a named tensor that lasts from one run of a program to the next.
type Variable struct {
	// Name is the full path, such as "encoder/hidden/weights".
	Name         string
	init         Init
	trainable    bool
	input, value *graph.Node
}

// Value is the variable as last set in this graph.
func (v *Variable) Value() *graph.Node { return v.value }

// Set gives the variable a new value, which the next run of the program starts from.
func (v *Variable) Set(value *graph.Node) {
	if !value.Shape().Equal(v.input.Shape()) {
		panic(fmt.Errorf("variable %q has shape %s and cannot be set to %s", v.Name, v.input.Shape(), value.Shape()))
	}
	v.value = graph.StopGradient(value)
}

func (v *Variable) changed() bool { return v.value != v.input }
