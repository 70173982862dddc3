package datasets

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/internal/choice"
)

// The values of Spec.Scaling. Both take out each column's mean in training.
const (
	// ByColumn divides each column by its own deviation, which suits a table.
	ByColumn = "columns"
	// Jointly divides all by one, so that a feature which barely varies in training is not blown up.
	Jointly = "joint"
)

func (d *Data) fitScaling() error {
	if d.InputMean, d.InputStd = nil, nil; d.Scaling == "" {
		return nil
	}
	if len(d.Shape) != 1 {
		return fmt.Errorf("only vectors can be standardised, but the inputs are %v", d.Shape)
	}
	// Deviations from the first example keep the sums exact for a column with a large mean.
	size, n := d.Size(), float64(d.Train.Len())
	first, row, sums, variances := d.Train.X.At(0), make([]float32, size), make([]float64, size), make([]float64, size)
	for i := range d.Train.Len() {
		d.Train.X.fill(row, i)
		for j, value := range row {
			gap := float64(value - first[j])
			sums[j], variances[j] = sums[j]+gap, variances[j]+gap*gap
		}
	}
	for j, sum := range sums {
		variances[j] = max(variances[j]-sum*sum/n, 0) / n
	}
	joint := stat.Mean(variances, nil)
	for j, variance := range variances {
		if d.Scaling == Jointly {
			variance = joint
		}
		if variance == 0 {
			variance = 1
		}
		d.InputMean, d.InputStd = append(d.InputMean, first[j]+float32(sums[j]/n)), append(d.InputStd, float32(math.Sqrt(variance)))
	}
	return choice.Check("scaling", d.Scaling, ByColumn, Jointly)
}
