package nets_test

import (
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
)

func TestFingerprintSeesEveryEdit(t *testing.T) {
	choose := func(edited bool, usual, other *graph.Node) *graph.Node {
		if edited {
			return other
		}
		return usual
	}
	weight := func(s *nets.Scope) *graph.Node { return s.Param("w", nets.Constant(1), 3) }
	number := map[bool]float64{false: 1, true: 1 + 1e-6}
	branch := func(s *nets.Scope, result func(*graph.Graph) *graph.Node) *graph.Function {
		return graph.NewClosure(s.Graph(), func(g *graph.Graph) []*graph.Node { return []*graph.Node{result(g)} })
	}
	one := func(g *graph.Graph) *graph.Node { return graph.Const(g, float32(1)) }
	two := func(g *graph.Graph) *graph.Node { return graph.Const(g, float32(2)) }
	for name, code := range map[string]func(s *nets.Scope, edited bool) *graph.Node{
		"scalar": func(s *nets.Scope, edited bool) *graph.Node { return graph.MulScalar(weight(s), number[edited]) },
		"one entry of a large constant": func(s *nets.Scope, edited bool) *graph.Node {
			values := make([]float32, 5000)
			values[3210] = float32(number[edited])
			return graph.Const(s.Graph(), values)
		},
		"initial scale": func(s *nets.Scope, edited bool) *graph.Node { return s.Param("w", nets.Gaussian(number[edited]), 3) },
		"initial values": func(s *nets.Scope, edited bool) *graph.Node {
			return s.Param("w", nets.Values([]float64{0, number[edited]}), 2)
		},
		"kind of noise": func(s *nets.Scope, edited bool) *graph.Node {
			return map[bool]func(...int) *graph.Node{false: s.Normal, true: s.Uniform}[edited](3)
		},
		"which node is returned": func(s *nets.Scope, edited bool) *graph.Node {
			return choose(edited, graph.Exp(weight(s)), graph.Log(weight(s)))
		},
		"custom gradient": func(s *nets.Scope, edited bool) *graph.Node {
			y := graph.IdentityWithCustomGradient(weight(s), func(_, v *graph.Node) *graph.Node { return graph.MulScalar(v, number[edited]) })
			return autodiff.Gradient(graph.ReduceAllSum(y), weight(s))[0]
		},
		"what a closure returns": func(s *nets.Scope, edited bool) *graph.Node {
			then := branch(s, func(g *graph.Graph) *graph.Node { return choose(edited, one(g), two(g)) })
			return graph.If(graph.Const(s.Graph(), true), then, branch(s, one))[0]
		},
		"order of branches": func(s *nets.Scope, edited bool) *graph.Node {
			a, b := branch(s, one), branch(s, two)
			if edited {
				a, b = b, a
			}
			return graph.If(graph.Const(s.Graph(), true), a, b)[0]
		},
	} {
		fingerprint := func(edited bool) string {
			return Must(nets.Fingerprint(nets.Training, func(s *nets.Scope) []*graph.Node { return []*graph.Node{code(s, edited)} }))
		}
		first := fingerprint(false)
		if first != fingerprint(false) {
			t.Errorf("%s: the same code has two fingerprints", name)
		}
		if first == fingerprint(true) {
			t.Errorf("%s: the edit was not seen", name)
		}
	}
}

func TestBatchNormUsesTheBatchAndThenItsAverages(t *testing.T) {
	code := func(s *nets.Scope) []*graph.Node {
		return []*graph.Node{nets.BatchNorm(s, s.Input("x", dtypes.Float32, 2, 1))}
	}
	EachBackend(t, func(t *testing.T, backend compute.Backend) {
		session := nets.NewSession(backend, nil, 0)
		training := Must(nets.Trace(backend, nets.Training, code))
		for range 200 {
			Close(t, "training", Must(session.Run(training, nets.Inputs{"x": []float32{1, 5}}, nil))[0].Data, []float32{-1, 1}, 1e-4)
		}
		evaluation := Must(nets.Trace(backend, nets.Evaluation, code))
		Close(t, "evaluation", Must(session.Run(evaluation, nets.Inputs{"x": []float32{3, 7}}, nil))[0].Data, []float32{0, 2}, 1e-4)
	})
}

func TestMistakesInGraphCodeAreErrors(t *testing.T) {
	run := func(mode nets.Mode, code func(s *nets.Scope) *graph.Node) error {
		program, err := nets.Trace(device.Host(), mode, func(s *nets.Scope) []*graph.Node { return []*graph.Node{code(s)} })
		if err == nil {
			_, err = nets.NewSession(device.Host(), nil, 0).Run(program, nil, seeded.Stream(0))
		}
		return err
	}
	ErrorWith(t, run(nets.Training, func(s *nets.Scope) *graph.Node { return nets.Dense(s, nets.Dense(s, s.Normal(2, 3), 4), 5) }), `"weights" is used with the shapes`)
	ErrorWith(t, run(nets.Evaluation, func(s *nets.Scope) *graph.Node { return nets.Dense(s.In("typo"), s.Normal(2, 3), 4) }), `"typo/weights" was never trained`)
	ErrorWith(t, run(nets.Training, func(s *nets.Scope) *graph.Node { return s.Param("w", nets.Values([]float32{1}), 2) }), "2 entries but 1")
	ErrorWith(t, run(nets.Training, func(s *nets.Scope) *graph.Node { return nets.Convolution(s, s.Normal(2, 3), 4, 3, 1, 0) }), "height, width")
}
