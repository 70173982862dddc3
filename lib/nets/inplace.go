package nets

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/internal/fuse"
)

// inPlace updates a program's variables on the Go backend, whose buffers are ordinary memory.
// The graph then returns only what the updates need of it, such as gradients.
type inPlace struct {
	updates  *fuse.Updates
	computed []*graph.Node
	// sink takes used results as donations. That is the backend's only way back into its pool, and spares a step
	// from allocating as much memory as there are weights.
	sink compute.Executable
}

func newInPlace(backend compute.Backend, variables []*Variable) *inPlace {
	var updates []fuse.Update
	for _, v := range variables {
		updates = append(updates, fuse.Update{Parameter: v.input, Value: v.value})
	}
	p := &inPlace{updates: fuse.NewUpdates(updates)}
	p.computed = slices.DeleteFunc(slices.Clone(p.updates.Operands), isParameter)
	builder := backend.Builder("sink")
	for i, node := range p.computed {
		must(builder.Main().Parameter(fmt.Sprint("p", i), node.Shape(), nil))
	}
	check(builder.Main().Return([]compute.Value{must(builder.Main().Constant([]bool{false}))}, nil))
	p.sink = must(builder.Compile())
	return p
}

func isParameter(node *graph.Node) bool { return node.Type() == graph.NodeTypeParameter }

// apply takes the graph's parameters, and the values of p.computed, which it frees.
func (p *inPlace) apply(parameters, computed []compute.Buffer) {
	values, rest := make([][]float32, len(p.updates.Operands)), computed
	for i, node := range p.updates.Operands {
		var buffer compute.Buffer
		if isParameter(node) {
			buffer = parameters[node.GetParameterHandle()]
		} else {
			buffer, rest = rest[0], rest[1:]
		}
		values[i] = must(buffer.Data()).([]float32)
	}
	p.updates.Apply(values)
	must(p.sink.Execute(computed, slices.Repeat([]bool{true}, len(computed)), 0))
}
