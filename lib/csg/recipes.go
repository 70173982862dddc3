package csg

import (
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// An Option changes settings. Options apply in order, so put those that replace them all first:
// Conv, Plain, Features, FineTune and Paper.
type Option = func(*Settings)

// New is CSG, which predicts under the training prior.
func New(options ...Option) Settings { return variant(WorkingSame, true, options) }

// Independent is CSG-ind, which predicts under the prior with the link between s and v cut.
func Independent(options ...Option) Settings { return variant(WorkingIndependent, true, options) }

// Adapted is CSG-DA, which learns the test domain's prior from its unlabelled inputs.
func Adapted(options ...Option) Settings { return variant(WorkingTarget, true, options) }

// Z is CSGz, the ablation with one latent and no v.
func Z(options ...Option) Settings { return variant(WorkingSame, false, options) }

// ZAdapted is CSGz-DA.
func ZAdapted(options ...Option) Settings { return variant(WorkingTarget, false, options) }

func variant(working WorkingPrior, hasV bool, options []Option) Settings {
	c := Settings{Working: working}
	if hasV {
		c.DimV = 1
	}
	MLP(&c)
	for _, option := range options {
		option(&c)
	}
	return c
}

// become replaces the recipe and keeps the variant.
func (c *Settings) become(recipe Settings) {
	recipe.Working, recipe.Network, recipe.CustomPrior, recipe.Objective = c.Working, c.Network, c.CustomPrior, c.Objective
	if c.DimV == 0 {
		recipe.DimV = 0
	}
	*c = recipe
}

// MLP is the default: the paper's network with a short recipe. docs/results.md says how it was chosen.
func MLP(c *Settings) {
	recipe := trainer.Adam(6e-3, trainer.Steps(1200))
	recipe.Batch, recipe.L2 = 32, 1e-5
	c.become(Settings{
		Architecture: nets.Architecture{Net: "mlp", DimS: 8, DimV: 100, Width: 1, Centering: true},
		Recipe:       recipe,
		Prior:        "fixed", PriorMean: 0.5, PriorStd: 0.5, Correlation: 0.9,
		Particles: 1, NoiseStd: 0.3, ELBOWeight: 0.05, TargetWeight: 0.05,
	})
	if c.Working == WorkingTarget {
		c.SourceSteps, c.SourceRate = c.Steps, c.Rate
		c.Length, c.Rate, c.TargetWeight = trainer.Steps(1600), 1e-2, 0.15
		c.Prior, c.PriorStd = "mixture", 0.3
	}
}

// Conv is the convolutional network with its recipe.
func Conv(c *Settings) {
	recipe := trainer.Adam(3e-3, trainer.Steps(800))
	recipe.Batch = 32
	c.become(Settings{
		Architecture: nets.Architecture{Net: "conv", DimS: 16, DimV: 16, Width: 1},
		Recipe:       recipe,
		Prior:        "fixed", PriorStd: 1,
		Particles: 1, NoiseStd: 0.3, ELBOWeight: 0.01, TargetWeight: 0.01,
	})
}

// Plain is for the synthetic tasks: a small network with one number each for s and v, and learned priors,
// trained on the full ELBO with particles.
func Plain(c *Settings) {
	c.become(Settings{
		Architecture: nets.Architecture{Net: "plain", DimS: 1, DimV: 1, Width: 0.5},
		Recipe:       trainer.Adam(2e-2, trainer.Steps(1000)),
		Prior:        "learned", PriorStd: 1, Particles: 4,
		NoiseStd: 0.3, ELBOWeight: 0.02, LabelWeight: 1,
	})
	if c.Working == WorkingTarget {
		c.SourceSteps, c.SourceRate, c.Particles, c.ELBOWeight, c.TargetWeight = c.Steps, c.Rate, 8, 0.1, 0.1
	}
}

// Features is for a backbone's features, and for tables.
func Features(c *Settings) {
	c.become(Settings{
		Architecture: nets.Architecture{Net: "features", DimS: 32, DimV: 32, Width: 1},
		Recipe:       trainer.FeaturesRecipe(),
		Prior:        "fixed", PriorStd: 1,
		Particles: 1, NoiseStd: 0.7, ELBOWeight: 3e-3,
	})
	if c.Working == WorkingTarget {
		c.SourceSteps, c.SourceRate, c.Length, c.Rate = c.Steps, 3e-3, trainer.Steps(1200), 3e-3
		c.Prior, c.PriorStd, c.ELBOWeight, c.TargetWeight = "mixture", 0.3, 0.03, 0.1
	}
}

// FineTune is for a task from backbone.FineTune. Its decoder draws pixels.
func FineTune(c *Settings) {
	Features(c)
	c.Net, c.Recipe, c.ELBOWeight, c.TargetWeight = "finetune", trainer.FineTuningRecipe(), 1e-4, 1e-4
	if c.Working == WorkingTarget {
		c.SourceSteps, c.SourceRate = c.Steps, c.Rate
	}
}

// Paper is the authors' recipe for Shifted-MNIST. Its label weight of 1 makes CSG-ind the same as CSG.
func Paper(c *Settings) {
	c.become(Settings{
		Architecture: nets.Architecture{Net: "mlp", DimS: 50, DimV: 100, Width: 1},
		Recipe:       trainer.PaperRecipe(),
		Prior:        "fixed", PriorMean: 0.5, PriorStd: 0.5, Correlation: 0.9,
		NoiseStd: 0.03, ELBOWeight: 1e-4, TargetWeight: 1e-4, LabelWeight: 1,
	})
	if c.Working == WorkingTarget {
		c.Prior, c.Rate = "learned", 3e-4
	}
}
