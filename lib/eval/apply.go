// Package eval runs trained weights over data and scores the result. It uses the Go backend,
// which needs no time to compile, whatever device did the training.
package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
)

// A batch has at most maxBatch rows, and fewer if a tensor would hold over maxValues numbers.
const (
	maxBatch  = 256
	maxValues = 1 << 22
)

// A Func is graph code that maps [n, shape...] inputs to n rows of results.
type Func = func(s *nets.Scope, x *graph.Node) *graph.Node

// Apply computes f for every example, in batches of bounded size, and returns one flat row for each.
// Every batch gets the same noise, so the result is the same on every call.
func Apply(weights nets.Weights, f Func, x datasets.Inputs) ([][]float32, error) {
	if x.Len() == 0 {
		return nil, errors.New("there are no inputs")
	}
	program, batch, err := traceBatch(f, x)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	session := nets.NewSession(device.Host(), weights, 0)
	defer session.Close()

	rows := make([][]float32, 0, x.Len()+batch)
	flat, indices := make([]float32, batch*x.Size()), make([]int, batch)
	for len(rows) < x.Len() {
		for i := range indices {
			indices[i] = min(len(rows)+i, x.Len()-1) // The last batch repeats its last example.
		}
		x.Fill(flat, indices...)
		outputs, err := session.Run(program, nets.Inputs{"x": flat}, seeded.Stream(0, "evaluation"))
		if err != nil {
			return nil, err
		}
		rows = slices.AppendSeq(rows, slices.Chunk(outputs[0].Data, len(outputs[0].Data)/batch))
	}
	return rows[:x.Len()], nil
}

// Once runs graph code that takes no inputs, with noise from the seed.
func Once(weights nets.Weights, seed int, code nets.Code) ([]nets.Array, error) {
	program, err := nets.Trace(device.Host(), nets.Evaluation, code)
	defer program.Close()
	if err != nil {
		return nil, err
	}
	session := nets.NewSession(device.Host(), weights, seed)
	defer session.Close()
	return session.Run(program, nil, seeded.Stream(seed, "evaluation"))
}

// Fingerprint identifies what f computes on inputs of a shape.
func Fingerprint(f Func, shape []int) (string, error) {
	return nets.Fingerprint(nets.Evaluation, batched(f, 2, shape))
}

func traceBatch(f Func, x datasets.Inputs) (*nets.Program, int, error) {
	for batch := min(maxBatch, x.Len()); ; batch /= 2 {
		program, err := nets.Trace(device.Host(), nets.Evaluation, batched(f, batch, x.Shape()))
		if err != nil || batch == 1 || !slices.ContainsFunc(program.Nodes(), tooLarge) {
			return program, batch, err
		}
		program.Close()
	}
}

func tooLarge(node *graph.Node) bool {
	return node.Type() != graph.NodeTypeParameter && node.NumOutputs() == 1 && node.Shape().Size() > maxValues
}

func batched(f Func, batch int, shape []int) nets.Code {
	return func(s *nets.Scope) []*graph.Node {
		y := f(s, s.Input("x", dtypes.Float32, append([]int{batch}, shape...)...))
		if y == nil || y.Rank() == 0 || y.Shape().Dim(0) != batch {
			panic(fmt.Errorf("the result must have one row for each of the %d inputs, but it is %v", batch, y))
		}
		return []*graph.Node{y}
	}
}
