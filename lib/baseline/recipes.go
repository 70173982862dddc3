package baseline

import (
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// MLP is the default: the CSG paper's encoder with a short recipe. docs/results.md says how it was chosen.
func MLP[C Configurable](method C) {
	recipe := trainer.Adam(3e-3, trainer.Steps(1200))
	recipe.Batch, recipe.L2, recipe.Schedule, recipe.Average = 32, 1e-4, "constant", 0.3
	method.common().become(nets.Architecture{Net: "mlp", DimS: 50, DimV: 100, Width: 1, Centering: true}, recipe)
}

// Conv is the convolutional network with its recipe.
func Conv[C Configurable](method C) {
	recipe := trainer.Adam(3e-3, trainer.Steps(800))
	recipe.Batch = 32
	method.common().become(nets.Architecture{Net: "conv", DimS: 16, Width: 1}, recipe)
}

// Plain is the small network for the synthetic tasks, with its recipe.
func Plain[C Configurable](method C) {
	method.common().become(nets.Architecture{Net: "plain", DimS: 1, DimV: 1, Width: 0.5}, trainer.Adam(2e-2, trainer.Steps(1000)))
}

// Features is for a backbone's features, and for tables.
func Features[C Configurable](method C) {
	method.common().become(nets.Architecture{Net: "features", DimS: 32, Width: 1}, trainer.FeaturesRecipe())
}

// FineTune is for a task from backbone.FineTune.
func FineTune[C Configurable](method C) {
	method.common().become(nets.Architecture{Net: "finetune", DimS: 32, Width: 1}, trainer.FineTuningRecipe())
}

// Paper is the CSG authors' recipe, on a network 1.5 times as wide as CSG's encoder.
func Paper[C Configurable](method C) {
	method.common().become(nets.Architecture{Net: "mlp", DimS: 75, DimV: 150, Width: 1.5}, trainer.PaperRecipe())
}

// become replaces the network and the recipe, but keeps a network of the user's own.
func (c *Settings) become(architecture nets.Architecture, recipe trainer.Recipe) {
	architecture.Network = c.Network
	c.Architecture, c.Recipe = architecture, recipe
}
