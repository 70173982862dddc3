package lab

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/bounds"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/plotting"
)

const (
	// priorExamples is how many inputs of a domain its prior is fitted to.
	priorExamples = 2000
	// jacobianRows, divided by z's size, is how many points of a domain the Jacobians are taken at.
	jacobianRows, fewestPoints = 3600, 8
)

// Bound estimates the CSG generalisation bound for a test domain, which needs no labels.
// Where the task allows, it also checks that s is identified.
func (r *Run) Bound(test datasets.Inputs) (bounds.Report, error) {
	g, err := r.generative()
	if err != nil {
		return bounds.Report{}, err
	}
	val, err := r.split("val")
	if err != nil {
		return bounds.Report{}, err
	}
	m := bounds.Measurements{DimS: g.settings.DimS, DimX: g.Spec.Size(), Trivial: 1}
	if g.Spec.Continuous() {
		m.Trivial = g.Spec.LabelStd * g.Spec.LabelStd
	}
	if m.Train, m.AtTrain, err = r.linearise(g, val.X); err != nil {
		return bounds.Report{}, err
	}
	if m.Test, m.AtTest, err = r.linearise(g, test); err != nil {
		return bounds.Report{}, err
	}
	residuals, err := r.Inspect(val.X.Head(priorExamples), func(m *csg.Model, x *graph.Node) *graph.Node {
		return graph.ReduceSum(nets.Flatten(graph.Square(graph.Sub(m.Decode(m.Encode(x).Mean()), x))), 1)
	})
	if err != nil {
		return bounds.Report{}, err
	}
	m.Residual = stat.Mean(column(residuals, 0), nil)
	report, err := m.Report()
	if data, _ := r.data(); err == nil && data.Vary != nil {
		var found bounds.Identification
		if found, err = r.Identification(); !found.Passed() {
			report.Failures = append(report.Failures, "s is "+found.String())
		}
	}
	return report, err
}

// encoded returns [s, v] at q's mean, for as many of the inputs as a prior needs.
func (r *Run) encoded(x datasets.Inputs) ([][]float32, error) {
	return r.Inspect(x.Head(priorExamples), func(m *csg.Model, x *graph.Node) *graph.Node { return m.Encode(x).Mean().Joined() })
}

func (r *Run) linearise(g generative, x datasets.Inputs) (*mat.Dense, []bounds.Linearisation, error) {
	z, err := r.encoded(x)
	if err != nil {
		return nil, nil, err
	}
	points, err := datasets.FromRows(z)
	if err != nil {
		return nil, nil, err
	}
	dz, dx := points.Size(), g.Spec.Size()
	jacobians, err := eval.Apply(g.Weights, func(s *nets.Scope, z *graph.Node) *graph.Node {
		m := g.model(s)
		return bounds.Jacobian(func(z *graph.Node) *graph.Node {
			latent := dist.SplitLatent(z, g.settings.DimS)
			return graph.Concatenate([]*graph.Node{nets.Flatten(m.Decode(latent)), m.Label(latent.S).Prediction()}, 1)
		}, z)
	}, points.Head(max(fewestPoints, jacobianRows/dz)))
	var local []bounds.Linearisation
	for _, flat := range jacobians {
		if slices.ContainsFunc(flat, func(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) }) {
			return nil, nil, errors.New("the model's Jacobian is not finite")
		}
		both := mat.DenseCopyOf(mat.NewDense(dz, len(flat)/dz, widen(flat)).T())
		local = append(local, bounds.Linearise(both.Slice(0, dx, 0, dz).(*mat.Dense), both.Slice(dx, len(flat)/dz, 0, dz).(*mat.Dense)))
	}
	return matrix(z), local, err
}

// BoundTable shows Bound for one of the task's splits, and sets the error measured with its labels beside it.
func BoundTable(run *Run, splitName string) *plotting.Table {
	return tableOf(run, func() (table plotting.Cells, err error) {
		split, err := run.split(splitName)
		if err != nil {
			return table, err
		}
		report, err := run.Bound(split.X)
		if err != nil {
			return table, err
		}
		scores, err := run.Scores()
		spec := run.result.Spec
		table = boundCells(report)
		if score, ok := scores[splitName]; ok {
			table.Caption += fmt.Sprintf(" Measured with labels, %s: %.3g on val, %.3g on %s.", scoreLabel(spec), displayed(spec, scores["val"]), displayed(spec, score), splitName)
		}
		return table, err
	})
}

func boundCells(r bounds.Report) plotting.Cells {
	number := func(value float64) string { return strings.Replace(fmt.Sprintf("%.3g", value), "+Inf", "∞", 1) }
	row := func(name, how string, cell func(bounds.PriorReport) string) []string {
		return []string{name, cell(r.Training), cell(r.Independent), how}
	}
	same := func(value float64) func(bounds.PriorReport) string {
		return func(bounds.PriorReport) string { return number(value) }
	}
	overPoints := fmt.Sprintf("largest over %d encoded inputs", r.Points)
	table := plotting.Cells{Header: []string{"", "Training prior", "Independent prior", "How it was estimated"}, Rows: [][]string{
		row("Noise σ²", "squared reconstruction error on val", same(r.Noise)),
		row("B′ of f⁻¹", "1 / least singular value of the decoder's Jacobian, "+overPoints, same(r.InverseDecoder)),
		row("B′ of g", "norm of the label head's Jacobian, "+overPoints, same(r.Head)),
		row("Fisher divergence", "Gaussians fitted to the encoded domains, with shrinkage", func(p bounds.PriorReport) string { return number(p.Fisher) }),
		row("KL, for contrast", "the same Gaussians", func(p bounds.PriorReport) string { return number(p.KL) }),
		row("Bound", "σ⁴ · B′(f⁻¹)⁴ · B′(g)² · Fisher", func(p bounds.PriorReport) string {
			return number(p.Bound) + map[bool]string{true: " (vacuous)"}[p.Vacuous]
		}),
		row("Leading-order error", "the term that the bound bounds, averaged over test inputs", func(p bounds.PriorReport) string { return p.LeadingOrder.String() }),
	}}
	table.Caption = "These are estimates, not guarantees: they assume that s is identified, and take maxima over samples."
	if len(r.Failures) > 0 {
		table.Caption = "The theorem does not apply, so neither number is a guarantee: " + strings.Join(r.Failures, "; ") + "."
	}
	return table
}

// Identification holds the true s fixed, varies the true v, and measures how much the learned s moves.
// It needs a task that can do that: a synthetic one, or Shifted-MNIST, where v is the shift.
func (r *Run) Identification() (bounds.Identification, error) {
	const groups, variants = 500, 8
	g, err := r.generative()
	if err != nil {
		return bounds.Identification{}, err
	}
	data, err := r.data()
	if err == nil && data.Vary == nil {
		err = fmt.Errorf("task %s cannot vary v while it holds s fixed", r.task.Name())
	}
	if err != nil {
		return bounds.Identification{}, err
	}
	z, err := r.Encode(data.Vary(max(groups, 4*g.settings.DimS), variants))
	if err != nil {
		return bounds.Identification{}, err
	}
	return bounds.Identify(matrix(z.S), variants)
}
