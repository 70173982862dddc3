package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/nets"
)

const maxDraws = 100_000

// Latents are values of s and v, one row for each example. V is nil for a model with no v.
type Latents struct{ S, V [][]float32 }

// A generative is a trained run of a CSG variant.
type generative struct {
	*Result
	settings csg.Settings
}

func (r *Run) generative() (generative, error) {
	result, err := r.Result()
	if err != nil {
		return generative{}, err
	}
	settings, ok := result.Method.(csg.Settings)
	if !ok {
		return generative{}, fmt.Errorf("%s has no generative model: this needs a CSG variant", r)
	}
	return generative{result, settings}, nil
}

func (g generative) model(s *nets.Scope) *csg.Model { return g.settings.Model(s, g.Spec) }

func (g generative) split(joined [][]float32) Latents {
	var z Latents
	for _, row := range joined {
		z.S = append(z.S, slices.Clip(row[:g.settings.DimS]))
		if g.settings.DimV > 0 {
			z.V = append(z.V, row[g.settings.DimS:])
		}
	}
	return z
}

// Inspect is Apply for a CSG variant: f gets the trained model, with every piece of its ELBO.
func (r *Run) Inspect(x datasets.Inputs, f func(m *csg.Model, x *graph.Node) *graph.Node) ([][]float32, error) {
	g, err := r.generative()
	if err != nil {
		return nil, err
	}
	return r.Apply(x, func(s *nets.Scope, x *graph.Node) *graph.Node { return f(g.model(s), x) })
}

// Encode returns the mean of q(s, v|x).
func (r *Run) Encode(x datasets.Inputs) (Latents, error) {
	g, err := r.generative()
	if err != nil {
		return Latents{}, err
	}
	joined, err := r.Inspect(x, func(m *csg.Model, x *graph.Node) *graph.Node { return m.Encode(x).Mean().Joined() })
	return g.split(joined), err
}

// Decode returns the mean of p(x|s, v).
func (r *Run) Decode(z Latents) (datasets.Inputs, error) {
	g, err := r.generative()
	if err != nil {
		return datasets.Inputs{}, err
	}
	if z.V == nil {
		z.V = make([][]float32, len(z.S))
	}
	joined := make([][]float32, len(z.S))
	for i, s := range z.S {
		if len(z.V) != len(z.S) || len(s) != g.settings.DimS || len(z.V[i]) != g.settings.DimV {
			return datasets.Inputs{}, fmt.Errorf("each row needs %d values of s and %d of v, and row %d does not have them", g.settings.DimS, g.settings.DimV, i)
		}
		joined[i] = slices.Concat(s, z.V[i])
	}
	inputs, err := datasets.FromRows(joined)
	if err != nil {
		return inputs, err
	}
	decoded, err := eval.Apply(g.Weights, func(s *nets.Scope, z *graph.Node) *graph.Node {
		return g.model(s).Decode(dist.SplitLatent(z, g.settings.DimS))
	}, inputs)
	if err != nil {
		return datasets.Inputs{}, err
	}
	return datasets.FromRows(decoded, g.Spec.Shape...)
}

// SamplePrior draws n latents from the training domain's prior p(s, v).
func (r *Run) SamplePrior(n, seed int) (Latents, error) {
	return r.sample(n, seed, func(m *csg.Model) dist.Prior { return m.Prior })
}

func (r *Run) sample(n, seed int, from func(*csg.Model) dist.Prior) (Latents, error) {
	g, err := r.generative()
	if err != nil {
		return Latents{}, err
	}
	if n < 1 || n > maxDraws {
		return Latents{}, fmt.Errorf("the number of samples must be from 1 to %d, but it is %d", maxDraws, n)
	}
	drawn, err := eval.Once(g.Weights, seed, func(s *nets.Scope) []*graph.Node {
		return []*graph.Node{from(g.model(s)).Sample(s, n).Joined()}
	})
	if err != nil {
		return Latents{}, err
	}
	return g.split(drawn[0].Rows()), nil
}

// Generate decodes n draws from the training domain's prior.
func (r *Run) Generate(n, seed int) (datasets.Inputs, error) {
	z, err := r.SamplePrior(n, seed)
	if err != nil {
		return datasets.Inputs{}, err
	}
	return r.Decode(z)
}

// LogLikelihood estimates log p(x) for each input, in nats, by importance sampling from q(z|x).
// On average it is too low, and less so with more particles.
func (r *Run) LogLikelihood(x datasets.Inputs, particles int) ([]float32, error) {
	g, err := r.generative()
	switch {
	case err != nil:
		return nil, err
	case g.settings.Particles == 0:
		return nil, errors.New("this model was trained at q's mean, so its q is no posterior and gives no likelihood: train it with particles=1 or more")
	case particles < 1 || particles > maxDraws:
		return nil, fmt.Errorf("particles must be from 1 to %d, but it is %d", maxDraws, particles)
	}
	rows, err := r.Inspect(x, func(m *csg.Model, x *graph.Node) *graph.Node {
		return m.Terms(m.Draw(x, particles), x, nil).LogEvidence()
	})
	return slices.Concat(rows...), err
}
