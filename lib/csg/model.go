package csg

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
)

// predictionParticles is how many draws a prediction averages, in a model trained with particles.
const predictionParticles = 16

// A Model is a CSG within one graph: its mechanisms, its priors and its encoder.
type Model struct {
	Settings Settings
	Sizes    nets.Sizes
	// Prior is p(z) in the training domain, and Working is the p̃(z) that the encoder targets.
	Prior, Working dist.Prior
	scope          *nets.Scope
	network        nets.Network
}

// Draws are values of z for n examples, with their log q(z|x). Particle k of example i is row k·n + i.
type Draws struct {
	Z         dist.Latent
	LogQ      *graph.Node
	Particles int
}

// Encode returns q(s, v|x).
func (m *Model) Encode(x *graph.Node) nets.Posterior {
	return m.network.Encode(m.scope.In("encoder"), x, m.Sizes)
}

// Decode returns the mean of p(x|s, v), as [n, shape...].
func (m *Model) Decode(z dist.Latent) *graph.Node {
	x := m.network.Decode(m.scope.In("decoder"), z, m.Sizes)
	return graph.Reshape(x, append([]int{z.S.Shape().Dim(0)}, m.Sizes.Shape...)...)
}

// Likelihood returns p(x|s, v), over flattened inputs.
func (m *Model) Likelihood(z dist.Latent) dist.Normal {
	std := graph.Scalar(z.S.Graph(), z.S.DType(), m.Settings.NoiseStd)
	if m.Sizes.Scaling != "" {
		std = graph.Mul(graph.Const(z.S.Graph(), [][]float32{m.Sizes.InputStd}), std)
	}
	return dist.Normal{Mean: nets.Flatten(m.Decode(z)), Std: std}
}

// Label returns p(y|s). A prior with a Gaussian for each class implies it; otherwise it is one layer.
func (m *Model) Label(s *graph.Node) dist.Label {
	if mixture, ok := m.Prior.(dist.ClassMixture); ok {
		return mixture.Label(s)
	}
	return nets.LabelHead(m.scope.In("label"), s, m.Sizes.Spec)
}

// Draw takes particles from q(z|x) for each example. With 0 particles it takes q's mean.
func (m *Model) Draw(x *graph.Node, particles int) Draws { return m.draw(x, particles, m.scope) }

func (m *Model) draw(x *graph.Node, particles int, noise dist.Noise) Draws {
	d := Draws{Particles: max(particles, 1)}
	rows := d.Particles * x.Shape().Dim(0)
	from := func(name string, head nets.Head, size int) (value, logQ *graph.Node) {
		if head.Mean == nil || head.Mean.Rank() != 2 || head.Mean.Shape().Dim(1) != size {
			panic(fmt.Errorf("the encoder's %s must be [n, %d] to match dim_%s, but it is %v", name, size, name, head.Mean))
		}
		q := dist.Normal{Mean: head.Mean, Std: m.deviations(head)}.Tile(rows)
		if value = q.Mean; particles > 0 {
			value = q.Sample(noise, rows)
		}
		return value, q.LogProb(value)
	}
	q := m.Encode(x)
	var logQV *graph.Node
	if m.Sizes.V > 0 {
		d.Z.V, logQV = from("v", q.V, m.Sizes.V)
	}
	if d.Z.S, d.LogQ = from("s", q.S(d.Z.V), m.Sizes.S); logQV != nil {
		d.LogQ = graph.Add(d.LogQ, logQV)
	}
	return d
}

func (m *Model) deviations(head nets.Head) *graph.Node {
	if m.Settings.PosteriorStd > 0 {
		return graph.Scalar(head.Mean.Graph(), head.Mean.DType(), m.Settings.PosteriorStd)
	}
	return head.Std()
}

// Terms evaluates every log-density at the draws. y is nil for unlabelled inputs.
func (m *Model) Terms(d Draws, x, y *graph.Node) Terms {
	rows := d.Z.S.Shape().Dim(0)
	t := m.priorTerms(d)
	t.Likelihood = d.byParticle(m.Likelihood(d.Z).LogProb(dist.Tile(nets.Flatten(x), rows)))
	if y != nil {
		t.Label = d.byParticle(m.Label(d.Z.S).LogProb(dist.Tile(y, rows)))
	}
	return t
}

func (m *Model) priorTerms(d Draws) Terms {
	t := Terms{Posterior: d.byParticle(d.LogQ), Prior: d.byParticle(m.Prior.LogProb(d.Z))}
	if t.Working = t.Prior; m.Settings.Working != WorkingSame {
		t.Working = d.byParticle(m.Working.LogProb(d.Z))
	}
	return t
}

// Predict is the test domain's predictor, E_q[p(y|s)].
func (m *Model) Predict(x *graph.Node) *graph.Node {
	if m.Settings.Particles == 0 {
		return m.Label(m.Encode(x).Mean().S).Prediction()
	}
	_, predictions := m.predictions(x)
	return graph.ReduceMean(predictions, 0)
}

// PredictSource is the training domain's predictor: π(y|x), normalised over y. Validation uses it.
func (m *Model) PredictSource(x *graph.Node) *graph.Node {
	if m.Settings.Particles == 0 {
		return m.Predict(x) // At one point, p/p̃ cancels in the normalisation.
	}
	d, predictions := m.predictions(x)
	weights := graph.Softmax(m.priorTerms(d).LogRatio(), 0)
	return graph.ReduceSum(graph.Mul(graph.ExpandAxes(weights, 2), predictions), 0)
}

// predictions returns p(y|s) as [K, n, outputs].
func (m *Model) predictions(x *graph.Node) (Draws, *graph.Node) {
	d := m.draw(x, predictionParticles, sharedNoise{m.scope, x.Shape().Dim(0)})
	return d, d.byParticle(m.Label(d.Z.S).Prediction())
}

// byParticle reshapes [K·n, ...] to [K, n, ...].
func (d Draws) byParticle(x *graph.Node) *graph.Node {
	return graph.Reshape(x, append([]int{d.Particles, -1}, x.Shape().Dimensions[1:]...)...)
}

// sharedNoise gives every example the same draws, so that a prediction does not depend on its place in a batch.
type sharedNoise struct {
	dist.Noise
	examples int
}

func (s sharedNoise) Normal(dims ...int) *graph.Node {
	particles, size := dims[0]/s.examples, dims[1]
	shared := graph.BroadcastToDims(s.Noise.Normal(particles, 1, size), particles, s.examples, size)
	return graph.Reshape(shared, dims...)
}
