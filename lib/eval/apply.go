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
	"github.com/causalnb/causalnb/internal/parallel"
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
	return Map(weights, f, x, func(_, row []float32) ([]float32, error) { return row, nil })
}

// Map is Apply, with each input and its row passed through Go code as the batches go by, on every core.
func Map[T any](weights nets.Weights, f Func, x datasets.Inputs, then func(x, row []float32) (T, error)) ([]T, error) {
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

	results, size := make([]T, x.Len()), x.Size()
	flat := make([]float32, batch*size) // The last batch keeps some rows of the one before.
	for first := 0; first < x.Len(); first += batch {
		count := min(batch, x.Len()-first)
		if err := parallel.Each(count, func(i int) error { return x.Fill(flat[i*size:], first+i) }); err != nil {
			return nil, err
		}
		outputs, err := session.Run(program, nets.Inputs{"x": flat}, seeded.Stream(0, "evaluation"))
		if err != nil {
			return nil, err
		}
		rows := outputs[0].Rows()
		err = parallel.Each(count, func(i int) (err error) {
			results[first+i], err = then(flat[i*size:][:size], rows[i])
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Once runs graph code that takes no inputs, with noise from the seed.
func Once(weights nets.Weights, seed int, code nets.Code) ([]nets.Array, error) {
	program, err := nets.Trace(device.Host(), nets.Evaluation, code)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	session := nets.NewSession(device.Host(), weights, seed)
	defer session.Close()
	return session.Run(program, nil, seeded.Stream(seed, "evaluation"))
}

func traceBatch(f Func, x datasets.Inputs) (*nets.Program, int, error) {
	for batch := min(maxBatch, x.Len()); ; {
		var input *graph.Node
		program, err := nets.Trace(device.Host(), nets.Evaluation, batched(func(s *nets.Scope, x *graph.Node) *graph.Node {
			input = x
			return f(s, x)
		}, batch, x.Shape()))
		if err != nil || batch == 1 {
			return program, batch, err
		}
		largest := largestFrom(input, program.Nodes())
		if largest <= maxValues {
			return program, batch, nil
		}
		program.Close()
		batch = max(1, batch*maxValues/largest)
	}
}

// largestFrom is the size of the largest value that depends on the input. Weights do not shrink with the batch.
func largestFrom(input *graph.Node, nodes []*graph.Node) (largest int) {
	depends := map[*graph.Node]bool{input: true}
	for _, node := range nodes {
		depends[node] = depends[node] || slices.ContainsFunc(node.Inputs(), func(from *graph.Node) bool { return depends[from] })
		if depends[node] && node.NumOutputs() == 1 {
			largest = max(largest, node.Shape().Size())
		}
	}
	return largest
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
