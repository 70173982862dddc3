package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/causalnb/causalnb/internal/seeded"
)

// The synthetic tasks' sizes and label.
const (
	syntheticTrain, syntheticTest = 8000, 2000
	// LabelNoise is the deviation of e in a synthetic task's label: s + e, or the class of its sign.
	LabelNoise = 0.25
)

// Mixing returns the F of a synthetic task's x = F z + noise, with z = (s, v), as 8 rows of 2.
// v shows more strongly than s, so a model that finds them correlated leans on v.
func Mixing() [][]float64 {
	return [][]float64{{0.5, 1}, {-0.5, 1}, {0.4, -0.8}, {-0.4, -0.8}, {0.6, 0.5}, {-0.3, 0.9}, {0.2, -1.1}, {-0.5, -0.2}}
}

// Synthetic is a CSG whose s and v are known: one standard normal number each. In training they have a
// correlation of 0.9. The test split "independent" has none, and "reversed" the opposite one.
// The input is linear in them, with noise of deviation 0.3, and the class is the sign of s plus noise.
func Synthetic(options ...Option) *Task {
	c := configure(config{correlation: 0.9, noise: 0.3}, options)
	name := "synthetic"
	if c.nonlinear {
		name += " nonlinear"
	}
	return c.task(name, c.loadSynthetic, "correlation", "noise", "nonlinear", "continuous label")
}

// Correlation sets the correlation of a synthetic task's s and v in training, from −1 to 1.
func Correlation(rho float64) Option {
	return Option{"correlation", func(c *config) { c.correlation = rho }}
}

// Noise sets the deviation of the noise on each value of a synthetic task's input.
func Noise(std float64) Option { return Option{"noise", func(c *config) { c.noise = std }} }

// Nonlinear bends a synthetic task's input: each value u of F z becomes u + 0.8·sin(u), before the noise.
func Nonlinear() Option { return Option{"nonlinear", func(c *config) { c.nonlinear = true }} }

// ContinuousLabel reads a label as a number. A synthetic task's is then s plus noise, in place of its sign.
func ContinuousLabel() Option {
	return Option{"continuous label", func(c *config) { c.continuous = true }}
}

func (c config) loadSynthetic() (data Data, err error) {
	if !(math.Abs(c.correlation) <= 1 && c.noise >= 0 && c.noise < 1e6) {
		return data, fmt.Errorf("the correlation must be in [−1, 1] and the noise in [0, 1e6), but they are %v and %v", c.correlation, c.noise)
	}
	if !c.continuous {
		data.Classes = []string{"negative", "positive"}
	}
	data.Train, data.Val = c.syntheticSplit("train", syntheticTrain, c.correlation), c.syntheticSplit("val", syntheticTest, c.correlation)
	data.Tests = []Split{c.syntheticSplit("independent", syntheticTest, 0), c.syntheticSplit("reversed", syntheticTest, -c.correlation)}
	data.Vary = func(groups, variants int) Inputs {
		rng := seeded.Stream(c.seed, "vary")
		var rows [][]float32
		for group := range groups {
			s := rng.NormFloat64()
			for range variants {
				rows = append(rows, c.render(s, rng.NormFloat64(), seeded.Stream(c.seed, "vary", group)))
			}
		}
		return vectors(rows)
	}
	return data, nil
}

func (c config) syntheticSplit(name string, n int, rho float64) Split {
	rng := seeded.Stream(c.seed, "synthetic", name)
	split := Split{Name: name}
	rows := make([][]float32, n)
	for i := range rows {
		s := rng.NormFloat64()
		v := rho*s + math.Sqrt(1-rho*rho)*rng.NormFloat64()
		rows[i], split.Factors = c.render(s, v, rng), append(split.Factors, []float32{float32(s), float32(v)})
		switch y := s + LabelNoise*rng.NormFloat64(); {
		case c.continuous:
			split.Values = append(split.Values, float32(y))
		case y > 0:
			split.Y = append(split.Y, 1)
		default:
			split.Y = append(split.Y, 0)
		}
	}
	split.X = vectors(rows)
	return split
}

func (c config) render(s, v float64, noise *rand.Rand) []float32 {
	var x []float32
	for _, weights := range Mixing() {
		u := weights[0]*s + weights[1]*v
		if c.nonlinear {
			u += 0.8 * math.Sin(u)
		}
		x = append(x, float32(u+c.noise*noise.NormFloat64()))
	}
	return x
}

func vectors(rows [][]float32) Inputs { return fromFlat(slices.Concat(rows...), []int{len(Mixing())}) }
