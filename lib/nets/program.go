package nets

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/internal/fuse"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// Mode says whether a program trains or evaluates. Only training may start a weight afresh.
type Mode int

// The modes.
const (
	Evaluation Mode = iota
	Training
)

// Code is graph code with weights. It returns the values that a run hands back.
type Code func(s *Scope) []*graph.Node

// A Program is Code recorded as a graph on one device.
type Program struct {
	graph     *graph.Graph
	mode      Mode
	feeds     []feed
	variables map[string]*Variable
	outputs   []*graph.Node
	updated   []*Variable
	maps      pretrained.Maps
	// host is the backend if that is the Go one, where inPlace does any updates.
	host    compute.Backend
	inPlace *inPlace
}

// A feed is one parameter of the graph: a variable, noise to draw, or else a caller's input.
type feed struct {
	shape    shapes.Shape
	variable *Variable
	draw     func(*rand.Rand) float32
	input    string
}

// Trace records code without compiling it. A panic in the code comes back as an error.
func Trace(backend compute.Backend, mode Mode, code Code) (*Program, error) {
	if backend.Name() != device.Host().Name() {
		return trace(backend, mode, code)
	}
	p, err := trace(fuse.Backend(backend), mode, code)
	if err == nil {
		p.host = backend
	}
	return p, err
}

func trace(backend compute.Backend, mode Mode, code Code) (*Program, error) {
	p := &Program{graph: graph.NewGraph(backend, "causalnb"), mode: mode, variables: map[string]*Variable{}}
	err := catch(func() {
		for i, output := range code(&Scope{program: p}) {
			if output == nil {
				panic(fmt.Errorf("result %d of the graph code is nil", i))
			}
			p.outputs = append(p.outputs, graph.ConvertDType(output, dtypes.Float32))
		}
		for _, f := range p.feeds {
			if f.variable != nil && f.variable.changed() {
				p.updated = append(p.updated, f.variable)
			}
		}
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Compile prepares the program to run. Session.Run does so if need be.
func (p *Program) Compile() error {
	if p.graph.IsCompiled() {
		return nil
	}
	return catch(func() {
		results := p.results()
		if p.host != nil && len(p.updated) > 0 {
			p.inPlace = newInPlace(p.host, p.updated)
			results = slices.Concat(p.outputs, p.inPlace.computed)
		}
		check(p.graph.Compile(results...))
	})
}

// Close frees the program.
func (p *Program) Close() { p.graph.Finalize() }

// Nodes returns the operations that a run performs: those that its results depend on.
func (p *Program) Nodes() []*graph.Node {
	needed := ancestors(p.results(), func(*graph.Node) bool { return true })
	return slices.DeleteFunc(slices.Clone(p.graph.Nodes()), func(node *graph.Node) bool { return !needed[node] })
}

// ancestors returns the nodes that roots depend on, by paths on which every node passes.
func ancestors(roots []*graph.Node, passes func(*graph.Node) bool) map[*graph.Node]bool {
	found := map[*graph.Node]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		node := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !found[node] && passes(node) {
			found[node], pending = true, append(pending, node.Inputs()...)
		}
	}
	return found
}

// results are the code's outputs, then the new values of the variables.
func (p *Program) results() []*graph.Node {
	results := append([]*graph.Node(nil), p.outputs...)
	for _, v := range p.updated {
		results = append(results, v.value)
	}
	return results
}

func (p *Program) addFeed(f feed) *graph.Node {
	node := graph.Parameter(p.graph, fmt.Sprint("p", len(p.feeds)), f.shape)
	if !node.Function().IsMain() {
		panic("weights, noise and inputs must be asked for outside graph.NewClosure")
	}
	p.feeds = append(p.feeds, f)
	return node
}

// catch is the boundary between graph code, which panics, and the rest, which returns errors.
func catch(code func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	code()
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
