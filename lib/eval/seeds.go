package eval

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// BoldRule says, for a caption, what Leaders marks.
const BoldRule = "Bold: the best, and whatever a paired t-test over seeds cannot tell from it at 5%."

// BySeed is one result for each seed.
type BySeed map[int]float64

// Values returns the results in the order of their seeds.
func (b BySeed) Values() []float64 {
	var values []float64
	for _, seed := range slices.Sorted(maps.Keys(b)) {
		values = append(values, b[seed])
	}
	return values
}

// Format gives the mean ± the sample standard deviation, in a summary's usual precision.
func (b BySeed) Format(summary Summary) string {
	format := "%.1f"
	if summary.Scale == 1 {
		format = "%.3g"
	}
	mean, std := stat.MeanStdDev(b.Values(), nil)
	switch len(b) {
	case 0:
		return "–"
	case 1:
		return fmt.Sprintf(format, mean)
	}
	return fmt.Sprintf(format+" ± "+format, mean, std)
}

// PairedTest returns the two-sided p-value of a paired t-test over the seeds that both have,
// or NaN if there are fewer than two.
func PairedTest(a, b BySeed) float64 {
	differences := BySeed{}
	for seed, value := range a {
		if other, ok := b[seed]; ok {
			differences[seed] = value - other
		}
	}
	n := float64(len(differences))
	mean, std := stat.MeanStdDev(differences.Values(), nil)
	switch {
	case n < 2:
		return math.NaN()
	case mean == 0:
		return 1
	case std == 0:
		return 0
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Abs(mean)/std*math.Sqrt(n))
}

// Leaders marks the best mean, and whatever PairedTest cannot tell from it at 5%.
// It marks nothing unless there are two results or more, each of which can be tested against the best.
func Leaders(results []BySeed, lowerIsBetter bool) []bool {
	var best BySeed
	var bestMean float64
	entrants := 0
	for _, result := range results {
		if len(result) == 0 {
			continue
		}
		if mean := stat.Mean(result.Values(), nil); best == nil || mean != bestMean && (mean < bestMean) == lowerIsBetter {
			best, bestMean = result, mean
		}
		entrants++
	}
	marks := make([]bool, len(results))
	for i, result := range results {
		p := PairedTest(result, best)
		if entrants < 2 || len(result) > 0 && math.IsNaN(p) {
			return make([]bool, len(results))
		}
		marks[i] = p >= 0.05
	}
	return marks
}
