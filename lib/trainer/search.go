package trainer

import (
	"math"
	"math/rand/v2"
)

// A Range is where random search draws a setting from, uniformly on a log scale.
type Range struct {
	Setting   string
	Low, High float64
}

// Draw returns a value.
func (r Range) Draw(rng *rand.Rand) float64 { return r.Low * math.Pow(r.High/r.Low, rng.Float64()) }

// Around is the range from value/factor to value×factor.
func Around(setting string, value, factor float64) Range {
	return Range{setting, value / factor, value * factor}
}

// Search gives the recipe's ranges for random search. A method that embeds a Recipe inherits them,
// and adds its own by defining Search again.
func (r Recipe) Search() []Range { return []Range{Around("lr", r.Rate, 4), {"l2", 1e-6, 1e-3}} }
