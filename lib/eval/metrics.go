package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/causalnb/causalnb/datasets"
)

// CalibrationBins is the number of equal ranges of confidence that calibration is measured in.
const CalibrationBins = 15

// A Tally counts the examples in some part of a split.
type Tally struct {
	Right int `json:"right"`
	Total int `json:"total"`
}

// Accuracy is NaN for a part with no examples.
func (t Tally) Accuracy() float64 { return float64(t.Right) / float64(t.Total) }

// A Bin holds the examples whose largest probability is in one range, with the sum of those probabilities.
type Bin struct {
	Tally
	Confidence float64 `json:"confidence"`
}

// Metrics describe predictions on one split. A continuous label has only a Score.
type Metrics struct {
	// Score is the fraction correct, or the root mean squared error.
	Score float64 `json:"score"`
	// Environments and Groups are empty if the split does not mark them.
	Classes      []Tally `json:"classes,omitempty"`
	Environments []Tally `json:"environments,omitempty"`
	Groups       []Tally `json:"groups,omitempty"`
	Bins         []Bin   `json:"bins,omitempty"`
}

// Measure scores predictions, one row for each example of a split.
func Measure(predictions [][]float32, spec datasets.Spec, split datasets.Split) (m Metrics, err error) {
	if err := check(predictions, spec, split); err != nil {
		return m, err
	}
	if spec.Continuous() {
		for i, row := range predictions {
			m.Score += math.Pow(float64(row[0]-split.Values[i]), 2)
		}
		return Metrics{Score: math.Sqrt(m.Score / float64(len(predictions)))}, nil
	}
	right, bin := make([]bool, len(predictions)), make([]int, len(predictions))
	m.Bins = make([]Bin, CalibrationBins)
	for i, row := range predictions {
		class, confidence := predicted(row, split.Scoring)
		right[i], bin[i] = class == split.Y[i], min(max(int(math.Ceil(confidence*CalibrationBins)), 1), CalibrationBins)-1
		m.Bins[bin[i]].Confidence += confidence
	}
	for i, t := range tally(right, bin, CalibrationBins) {
		m.Bins[i].Tally = t
	}
	for trials := range slices.Chunk(right, max(split.Scoring.Trials, 1)) {
		if slices.Contains(trials, false) {
			clear(trials)
		}
	}
	m.Score = tally(right, make([]int, len(right)), 1)[0].Accuracy()
	m.Classes = tally(right, split.Y, len(spec.Classes))
	m.Environments, m.Groups = tally(right, split.Environment, len(spec.Environments)), tally(right, split.Group, len(spec.Groups))
	return m, nil
}

// Confusion counts examples by [true class][predicted class].
func Confusion(predictions [][]float32, spec datasets.Spec, split datasets.Split) ([][]int, error) {
	if spec.Continuous() {
		return nil, errors.New("a confusion matrix needs classes, but the label is continuous")
	}
	if err := check(predictions, spec, split); err != nil {
		return nil, err
	}
	classes := len(spec.Classes)
	counts := slices.Collect(slices.Chunk(make([]int, classes*classes), classes))
	for i, row := range predictions {
		if class, _ := predicted(row, split.Scoring); class >= 0 {
			counts[split.Y[i]][class]++
		}
	}
	return counts, nil
}

// predicted returns the class that a row counts as, or −1, and its probability among those allowed.
func predicted(row []float32, rule datasets.Scoring) (class int, confidence float64) {
	class, total := slices.Index(row, slices.Max(row)), float32(1)
	if rule.Among != nil {
		class, total = slices.MaxFunc(rule.Among, func(a, b int) int { return cmp.Compare(row[a], row[b]) }), math.SmallestNonzeroFloat32
		for _, allowed := range rule.Among {
			total += row[allowed]
		}
	}
	if confidence = float64(row[class] / total); rule.Merged != nil {
		class = rule.Merged[class]
	}
	return class, confidence
}

func check(predictions [][]float32, spec datasets.Spec, split datasets.Split) error {
	if err := split.Check(spec); err != nil {
		return err
	}
	if len(predictions) != split.Len() {
		return fmt.Errorf("there are %d predictions for the %d examples of %q", len(predictions), split.Len(), split.Name)
	}
	for i, row := range predictions {
		if want := max(len(spec.Classes), 1); len(row) != want {
			return fmt.Errorf("the predictor gives %d values for each example, but the task needs %d", len(row), want)
		}
		if best := float64(slices.Max(row)); math.IsNaN(best) || math.IsInf(best, 0) { // Max is NaN if any value is.
			return fmt.Errorf("the prediction for example %d of %q is %v", i, split.Name, best)
		}
	}
	return nil
}

func tally(right []bool, parts []int, count int) []Tally {
	if parts == nil {
		return nil
	}
	tallies := make([]Tally, count)
	for i, part := range parts {
		if tallies[part].Total++; right[i] {
			tallies[part].Right++
		}
	}
	return tallies
}
