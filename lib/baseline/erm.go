// Package baseline holds the methods that the causal ones are compared with, on the same networks.
package baseline

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Settings is empirical risk minimisation with its recipe, and is a trainer.Method.
type Settings struct {
	nets.Architecture
	trainer.Recipe
}

// An Option changes settings. Options apply in order, so put Conv, Plain or Paper, which replace them all, first.
type Option = func(*Settings)

// ERM minimises the label's negative log-likelihood and nothing else. Its classifier is CSG's encoder
// at its mean, followed by the same label head.
func ERM(options ...Option) Settings {
	var c Settings
	MLP(&c)
	for _, option := range options {
		option(&c)
	}
	return c
}

// MLP is the default: the CSG paper's encoder with a short recipe. docs/results.md says how it was chosen.
func MLP(c *Settings) {
	c.Architecture = nets.Architecture{Net: "mlp", DimS: 50, DimV: 100, Width: 1, Centering: true, Network: c.Network}
	c.Recipe = trainer.Adam(3e-3, trainer.Steps(1200))
	c.Batch, c.L2, c.Schedule, c.Average = 32, 1e-4, "constant", 0.3
}

// Conv is the convolutional network with its recipe.
func Conv(c *Settings) {
	c.Architecture = nets.Architecture{Net: "conv", DimS: 16, Width: 1, Network: c.Network}
	c.Recipe = trainer.Adam(3e-3, trainer.Steps(800))
	c.Batch = 32
}

// Plain is the small network for the synthetic tasks, with its recipe.
func Plain(c *Settings) {
	c.Architecture = nets.Architecture{Net: "plain", DimS: 1, DimV: 1, Width: 0.5, Network: c.Network}
	c.Recipe = trainer.Adam(2e-2, trainer.Steps(1000))
}

// Paper is the CSG authors' recipe, on a network 1.5 times as wide as CSG's encoder.
func Paper(c *Settings) {
	c.Architecture = nets.Architecture{Net: "mlp", DimS: 75, DimV: 150, Width: 1.5, Network: c.Network}
	c.Recipe = trainer.PaperRecipe()
}

// Name implements trainer.Method.
func (Settings) Name() string { return "erm" }

// Build implements trainer.Method.
func (c Settings) Build(spec datasets.Spec) (trainer.Model, error) {
	network, sizes, err := c.Architecture.Build(spec)
	label := func(s *nets.Scope, x *graph.Node) dist.Label {
		return nets.LabelHead(s.In("label"), network.Encode(s.In("encoder"), x, sizes).Mean().S, spec)
	}
	loss := func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		return []trainer.Term{{Name: "label loss", Weight: 1, Value: graph.Neg(label(s, b.X).LogProb(b.Y))}}
	}
	return trainer.Model{
		Stages:  []trainer.Stage{{Recipe: c.Recipe, Loss: loss}},
		Predict: func(s *nets.Scope, x *graph.Node) *graph.Node { return label(s, x).Prediction() },
	}, err
}
