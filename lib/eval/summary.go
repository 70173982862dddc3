package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
)

// A Summary is one number that sums Metrics up.
type Summary struct {
	// Name is for sweep files, and Title for tables.
	Name, Title string
	// Scale takes a value to the units of the title.
	Scale         float64
	LowerIsBetter bool
	// Of is NaN where the split lacks what the number needs.
	Of func(Metrics, datasets.Spec) float64
}

// Summaries lists the numbers that suit a task. The first is its Score.
func Summaries(spec datasets.Spec) []Summary {
	score := func(m Metrics, _ datasets.Spec) float64 { return m.Score }
	if spec.Continuous() {
		return []Summary{{"rmse", "RMSE", 1, true, score}}
	}
	return []Summary{
		{"accuracy", "Accuracy (%)", 100, false, score},
		{"weighted", "Accuracy with groups weighted as in training (%)", 100, false, func(m Metrics, spec datasets.Spec) float64 {
			return weightedAccuracy(m.Groups, spec.GroupSizes)
		}},
		{"worst-group", "Worst-group accuracy (%)", 100, false, func(m Metrics, _ datasets.Spec) float64 { return worst(m.Groups) }},
		{"balanced", "Mean accuracy over classes (%)", 100, false, func(m Metrics, _ datasets.Spec) float64 { return stat.Mean(present(m.Classes), nil) }},
		{"worst-class", "Worst-class accuracy (%)", 100, false, func(m Metrics, _ datasets.Spec) float64 { return worst(m.Classes) }},
		{"ece", "Expected calibration error (%)", 100, true, func(m Metrics, _ datasets.Spec) float64 { return calibrationError(m.Bins) }},
	}
}

// FindSummary returns the named one of Summaries, or the first if the name is empty.
func FindSummary(name string, spec datasets.Spec) (Summary, error) {
	if name == "" {
		return Summaries(spec)[0], nil
	}
	return choice.Find("metric", name, Summaries(spec), func(s Summary) string { return s.Name })
}

// Parts gives the accuracy in each "class", "environment" or "group".
func Parts(kind string, spec datasets.Spec) (summaries []Summary) {
	for i, name := range map[string][]string{"class": spec.Classes, "environment": spec.Environments, "group": spec.Groups}[kind] {
		summaries = append(summaries, Summary{name, "Accuracy (%), " + kind + " " + name, 100, false, func(m Metrics, _ datasets.Spec) float64 {
			if tallies := map[string][]Tally{"class": m.Classes, "environment": m.Environments, "group": m.Groups}[kind]; tallies != nil {
				return tallies[i].Accuracy()
			}
			return math.NaN()
		}})
	}
	return summaries
}

func present(tallies []Tally) (accuracies []float64) {
	for _, t := range tallies {
		if t.Total > 0 {
			accuracies = append(accuracies, t.Accuracy())
		}
	}
	return accuracies
}

func worst(tallies []Tally) float64 {
	if len(tallies) == 0 {
		return math.NaN()
	}
	return slices.Min(present(tallies))
}

// weightedAccuracy is NaN if a group that training has is missing.
func weightedAccuracy(groups []Tally, sizes []int) float64 {
	var sum, total float64
	for g, t := range groups {
		if sizes[g] > 0 {
			sum, total = sum+float64(sizes[g])*t.Accuracy(), total+float64(sizes[g])
		}
	}
	return sum / total
}

// calibrationError is the mean, over examples, of the gap between their bin's accuracy and its mean confidence.
func calibrationError(bins []Bin) float64 {
	var gaps, total float64
	for _, bin := range bins {
		gaps, total = gaps+math.Abs(float64(bin.Right)-bin.Confidence), total+float64(bin.Total)
	}
	return gaps / total
}
