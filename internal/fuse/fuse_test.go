package fuse_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"pgregory.net/rapid"

	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
)

// unfused is the Go backend under another name, which package nets leaves as it is.
type unfused struct{ compute.Backend }

func (unfused) Name() string { return "unfused" }

func run(backend compute.Backend, code nets.Code, runs int) (outputs []nets.Array, weights nets.Weights) {
	program, session := Must(nets.Trace(backend, nets.Training, code)), nets.NewSession(device.Host(), nil, 0)
	defer program.Close()
	defer session.Close()
	for i := range runs {
		outputs = Must(session.Run(program, nil, seeded.Stream(i)))
	}
	return outputs, Must(session.Weights())
}

func agree(t *rapid.T, code nets.Code, runs int, tolerance float64) {
	outputs, weights := run(device.Host(), code, runs)
	wantOutputs, wantWeights := run(unfused{device.Host()}, code, runs)
	for i, want := range wantOutputs {
		Close(t, fmt.Sprint("output ", i), outputs[i].Data, want.Data, tolerance)
	}
	for name, want := range wantWeights {
		Close(t, name, weights[name].Data, want.Data, tolerance)
	}
}

func TestRewritesKeepValuesAndTwoDerivatives(t *testing.T) {
	Property(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 7, 90, 250, 410})
		rows, inputs, hidden := size.Draw(t, "rows"), size.Draw(t, "inputs"), size.Draw(t, "hidden")
		agree(t, func(s *nets.Scope) []*graph.Node {
			x := s.Normal(rows, inputs)
			y := graph.Softplus(nets.Dense(s.In("b"), graph.Sigmoid(nets.Dense(s.In("a"), x, hidden)), 3))
			weights := s.In("a").Param("weights", nets.Init{}, hidden, inputs)
			first := autodiff.Gradient(graph.ReduceAllSum(y), x, weights)
			return append(first, y, autodiff.Gradient(graph.ReduceAllSum(graph.Square(first[0])), weights)[0])
		}, 1, 1e-4)
	})
}

// The updates may read each other's old and new values, swap them, or view them in another shape.
func TestUpdatesInPlaceMatchTheGraphs(t *testing.T) {
	Property(t, func(t *rapid.T) {
		size, seed := rapid.SampledFrom([]int{1, 7, 512, 1300, 70000}).Draw(t, "size"), rapid.Int().Draw(t, "seed")
		agree(t, func(s *nets.Scope) []*graph.Node {
			rng := seeded.Stream(seed)
			var variables []*nets.Variable
			values := []*graph.Node{s.Uniform(size)}
			for i := range 4 {
				variables = append(variables, s.State(fmt.Sprint(i), nets.FanIn(4), size))
				values = append(values, variables[i].Value())
			}
			scalar, column := s.State("scalar", nets.Constant(0.5)), s.State("column", nets.FanIn(4), size, 1)
			values = append(values, graph.Reshape(column.Value(), size))
			for range 8 {
				values = append(values, combine(rng, scalar.Value(), values))
			}
			for _, v := range variables {
				v.Set(values[rng.IntN(len(values))])
			}
			scalar.Set(graph.MulScalar(scalar.Value(), 0.9))
			column.Set(graph.Reshape(values[rng.IntN(len(values))], size, 1))
			return values[len(values)-1:]
		}, 2, 0)
	})
}

func combine(rng *rand.Rand, scalar *graph.Node, values []*graph.Node) *graph.Node {
	pick := func() *graph.Node { return values[rng.IntN(len(values))] }
	a, b, small := pick(), pick(), graph.Mul(pick(), scalar)
	return []*graph.Node{
		graph.Add(small, b), graph.Add(a, small), graph.Sub(a, small), graph.Add(small, graph.Mul(graph.Tanh(a), scalar)), graph.Sub(scalar, a), graph.Add(a, scalar),
		graph.Sub(a, graph.Mul(graph.Div(b, graph.Add(graph.Sqrt(graph.Square(a)), scalar)), scalar)),
	}[rng.IntN(7)]
}
