package lab

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/bounds"
	"github.com/causalnb/causalnb/plotting"
)

// shiftExamples is how many inputs of a domain its shift scores use.
const shiftExamples = 1000

// A Shift says how far a domain is from the validation split, by three scores that need no labels.
type Shift struct {
	Domain string
	// Fisher is the divergence in latent space, with its bootstrap standard error. MMD is measured there too.
	Fisher bounds.Estimate
	MMD    float64
	// ConfidenceLost is the fall in the mean largest class probability. It is 0 for a continuous label.
	ConfidenceLost float64
}

// Shifts scores candidate test domains, whose labels it does not read, and ranks them from the least shifted.
func (r *Run) Shifts(domains ...datasets.Split) ([]Shift, error) {
	val, err := r.split("val")
	if err != nil {
		return nil, err
	}
	z, confidence, err := r.summarise(val.X)
	if err != nil {
		return nil, err
	}
	reference, err := bounds.NewReference(matrix(z))
	if err != nil {
		return nil, err
	}
	shifts := make([]Shift, len(domains))
	for i, domain := range domains {
		z, sure, err := r.summarise(domain.X)
		if shifts[i] = (Shift{Domain: domain.Name, ConfidenceLost: confidence - sure}); err == nil {
			shifts[i].Fisher, err = reference.Shift(matrix(z))
		}
		if err == nil {
			shifts[i].MMD, err = reference.MMD(matrix(z))
		}
		if err != nil {
			return nil, fmt.Errorf("domain %q: %w", domain.Name, err)
		}
	}
	slices.SortStableFunc(shifts, func(a, b Shift) int { return cmp.Compare(a.Fisher.Value, b.Fisher.Value) })
	return shifts, nil
}

func (r *Run) summarise(x datasets.Inputs) (z [][]float32, confidence float64, err error) {
	x = x.Head(shiftExamples)
	if z, err = r.encoded(x); err != nil || r.result.Spec.Continuous() {
		return z, 0, err
	}
	predictions, err := r.Predict(x)
	var largest []float64
	for _, p := range predictions {
		largest = append(largest, float64(slices.Max(p)))
	}
	return z, stat.Mean(largest, nil), err
}

// ShiftTable ranks the task's test splits by Shifts. Then it reads their labels, and gives each score's
// Spearman correlation with the accuracy lost.
func ShiftTable(run *Run) *plotting.Table {
	return tableOf(run, func() (table plotting.Cells, err error) {
		scores, err := run.Scores()
		if err != nil {
			return table, err
		}
		data, _ := run.data()
		shifts, err := run.Shifts(data.Tests...)
		table.Header = []string{"Domain", "Fisher", "95% interval", "MMD²", "Confidence lost", "Accuracy lost (points)"}
		sign := 1.0
		if data.Continuous() {
			table.Header[5], sign = "RMSE gained", -1
		}
		var fisher, mmd, confidence, lost []float64
		for i, s := range shifts {
			fisher, mmd, confidence = append(fisher, s.Fisher.Value), append(mmd, s.MMD), append(confidence, s.ConfidenceLost)
			lost = append(lost, sign*displayed(data.Spec, scores["val"]-scores[s.Domain]))
			reach := 1.96 * s.Fisher.StdErr
			table.Rows = append(table.Rows, []string{s.Domain, fmt.Sprintf("%.3g", fisher[i]), fmt.Sprintf("%.3g to %.3g", max(0, fisher[i]-reach), fisher[i]+reach),
				fmt.Sprintf("%.3f", mmd[i]), fmt.Sprintf("%.3f", confidence[i]), fmt.Sprintf("%.2f", lost[i])})
		}
		spearman := func(score []float64) string {
			if rho, err := bounds.Spearman(score, lost); err == nil {
				return fmt.Sprintf("%.2f", rho)
			}
			return "–"
		}
		table.Rows = append(table.Rows, []string{"Spearman with the loss", spearman(fisher), "", spearman(mmd), spearman(confidence), ""})
		table.Caption = "Shifts from the validation split. Only the last column uses labels. The interval is from a bootstrap."
		return table, err
	})
}
