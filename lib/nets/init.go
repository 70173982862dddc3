package nets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Init describes a weight's first value. It is data, not code, so that a run's key can cover it.
// The zero Init is all zeros.
type Init struct {
	offset, uniform, normal float64
	values                  []float32
}

// Constant starts every entry at one value.
func Constant(value float64) Init { return Init{offset: value} }

// Gaussian draws entries from N(0, std²).
func Gaussian(std float64) Init { return Init{normal: std} }

// FanIn draws entries uniformly from ±1/√inputs, as PyTorch does.
func FanIn(inputs int) Init { return Init{uniform: 1 / math.Sqrt(float64(inputs))} }

// Values starts from the given entries, in row-major order.
func Values[T float32 | float64](values []T) Init {
	init := Init{values: make([]float32, len(values))}
	for i, value := range values {
		init.values[i] = float32(value)
	}
	return init
}

func (init Init) draw(rng *rand.Rand, size int) ([]float32, error) {
	if init.values != nil {
		if len(init.values) != size {
			return nil, fmt.Errorf("it has %d entries but %d initial values", size, len(init.values))
		}
		return slices.Clone(init.values), nil
	}
	values := make([]float32, size)
	for i := range values {
		value := init.offset
		if init.uniform != 0 {
			value = init.uniform * (2*rng.Float64() - 1)
		} else if init.normal != 0 {
			value = init.normal * rng.NormFloat64()
		}
		values[i] = float32(value)
	}
	return values, nil
}
