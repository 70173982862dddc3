package ct

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// An Option changes settings. Options apply in order, so put those that replace them all first:
// VAE, PatchVAE, SimCLR, Features, FineTune, Paper and Arrays.
type Option = func(*Settings)

// New is the do(X) estimator.
func New(options ...Option) Settings { return variant(Full, options) }

// NewAblation is the paper's single-pass ablation: the same networks, with one r and one random x'.
func NewAblation(options ...Option) Settings { return variant(Ablation, options) }

// NewControl is the same representation with no x'. Beside do(X), it shows what the sum over x' adds.
func NewControl(options ...Option) Settings { return variant(Control, options) }

func variant(v Variant, options []Option) Settings {
	c := Settings{Variant: v}
	VAE(&c)
	for _, option := range options {
		option(&c)
	}
	return c
}

// common is what the recipes start from.
func common(c *Settings) {
	*c = Settings{
		Variant: c.Variant,
		RepresentationSettings: RepresentationSettings{
			Representation: "vae", Latent: 128, Shrink: 2, KLWeight: 0.05, Likelihood: "gaussian",
			RepSteps: 2000, RepBatch: 128, RepRate: 3e-3, RepSchedule: "linear", RepSquareDecay: 0.99, Augment: "crop+color",
		},
		Recipe: trainer.Adam(5e-3, trainer.Steps(2000)), Hidden: 64, Bag: "pixels", Pairing: "class",
		Bank: 4096, Ni: 10, Nj: 256, Combine: "probabilities",
	}
	if c.Variant == Ablation {
		c.Ni, c.Nj = 1, 1
	}
}

// VAE is the default: the paper's VAE with its hidden layers left out, under a strongly regularised read-out.
// docs/results.md says how it was chosen.
func VAE(c *Settings) {
	common(c)
	c.Whiten, c.Length, c.Rate, c.L2 = true, trainer.Steps(500), 1e-3, 0.1
}

// PatchVAE is the bag-conditioned patch VAE, which is not from the paper, with its recipe.
func PatchVAE(c *Settings) {
	common(c)
	c.Representation, c.Contrast, c.Latent, c.RepHidden, c.KLWeight = "patch-vae", true, 2, 64, 0.1
	c.RepSteps, c.RepBatch = 1000, 64
	c.Bag, c.BagNoise, c.Hidden = "mean-patch", 3, 96
	c.Length, c.Rate = trainer.Steps(2500), 1e-2
}

// SimCLR is contrastive learning with crops and colour changes, with its recipe.
func SimCLR(c *Settings) {
	common(c)
	c.Representation, c.RepHidden, c.RepSteps, c.RNoise = "simclr", 384, 700, 0.1
	c.Length, c.BagNoise = trainer.Steps(1000), 3
}

// Features is for a backbone's features: r is those with noise, and the read-out sees x' through
// the paper's convolutions, left random. On a table, set Bag to "pixels".
func Features(c *Settings) {
	common(c)
	c.Representation, c.RNoise, c.Recipe, c.Hidden = "features", 0.5, trainer.FeaturesRecipe(), 128
	c.Bag, c.BagNoise, c.Bank = "random-conv", 3, 512
}

// FineTune is for a task from backbone.FineTune. The backbone learns the labels first, and is then the representation.
func FineTune(c *Settings) {
	Features(c)
	recipe := trainer.FineTuningRecipe()
	c.Representation, c.RepSteps, c.RepBatch, c.RepRate = "finetune", recipe.Steps, recipe.Batch, recipe.Rate
	c.Bank, c.Batch = 256, recipe.Batch
}

// Paper is the authors' recipe for Colored MNIST: 30 epochs of a large VAE, and 468 steps of the read-out.
func Paper(c *Settings) {
	common(c)
	c.Latent, c.RepHidden, c.Shrink, c.KLWeight, c.Likelihood = 32, 2048, 1, 1, "bernoulli"
	c.RepSteps, c.RepBatch, c.RepRate, c.RepSchedule, c.RepSquareDecay = 5625, 512, 3e-4, "constant", 0.999
	c.Recipe = trainer.Adam(3e-4, trainer.Steps(468))
	c.Batch, c.Schedule, c.SquareDecay = 512, "constant", 0.999
	c.Hidden, c.Combine = 256, "logits"
}

// Arrays works on precomputed values. Each input is a vector whose first dimR values are r, and whose
// others are what the read-out sees of it as an x'.
func Arrays(dimR int) Option {
	part := func(x *graph.Node, columns graph.SliceAxisSpec) *graph.Node {
		if x = nets.Flatten(x); dimR < 1 || dimR >= x.Shape().Dim(1) {
			panic(fmt.Errorf("inputs of %d values cannot hold %d of r and at least one of x'", x.Shape().Dim(1), dimR))
		}
		return graph.SliceAxis(x, 1, columns)
	}
	return func(c *Settings) {
		common(c)
		c.CustomRepresentation = Fixed(func(x *graph.Node) *graph.Node { return part(x, graph.AxisRangeFromStart(dimR)) })
		c.CustomBag = func(_ *nets.Scope, x *graph.Node) *graph.Node { return part(x, graph.AxisRangeToEnd(dimR)) }
	}
}
