package lab

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/plotting"
)

const scatterPoints = 800

// Priors draws samples of the training prior p(s, v) beside the independent prior p(s) p(v),
// on the coordinates of s and v that are most strongly linked.
func Priors(run *Run) *plotting.Figure {
	return figureOf(run, func() (*plotting.Figure, error) {
		linked, err := run.SamplePrior(scatterPoints, 0)
		if err == nil {
			err = needV(run, linked)
		}
		if err != nil {
			return nil, err
		}
		independent, err := run.sample(scatterPoints, 0, func(m *csg.Model) dist.Prior { return dist.Independent(m.Prior) })
		if err != nil {
			return nil, err
		}
		i, j := strongestLink(linked)
		panel := func(title string, z Latents) plotting.Panel {
			axes := plotting.Axes{Title: title, X: fmt.Sprintf("s[%d]", i), Y: fmt.Sprintf("v[%d]", j)}
			return plotting.Panel{Axes: axes, Points: true, Series: []plotting.Series{{X: column(z.S, i), Y: column(z.V, j)}}}
		}
		return plotting.SharedPanels(panel("Training prior p(s, v)", linked), panel("Independent prior p(s) p(v)", independent)), nil
	})
}

func strongestLink(z Latents) (inS, inV int) {
	var correlations mat.SymDense
	var joined mat.Dense
	joined.Augment(matrix(z.S), matrix(z.V))
	stat.CorrelationMatrix(&correlations, &joined, nil)
	var strongest float64
	for i := range z.S[0] {
		for j := range z.V[0] {
			if r := correlations.At(i, len(z.S[0])+j); r*r > strongest {
				strongest, inS, inV = r*r, i, j
			}
		}
	}
	return inS, inV
}

// LatentScatter encodes each named split, and draws the leading principal component of s against that of v,
// by class. The components are those of the training split. With no v it draws the first two of s.
func LatentScatter(run *Run, splits ...string) *plotting.Figure {
	return figureOf(run, func() (*plotting.Figure, error) {
		_, train, err := run.encodeSplit("train")
		if err != nil {
			return nil, err
		}
		axes, rank := plotting.Axes{X: "s, first component", Y: "v, first component"}, 0
		vertical := func(z Latents) [][]float32 { return z.V }
		if train.V == nil {
			axes.Y, rank, vertical = "s, second component", min(1, len(train.S[0])-1), func(z Latents) [][]float32 { return z.S }
		}
		acrossOf, upOf := principalComponent(train.S, 0), principalComponent(vertical(train), rank)
		var panels []plotting.Panel
		for _, name := range splits {
			split, z, err := run.encodeSplit(name)
			if err != nil {
				return nil, err
			}
			axes.Title = name
			panels = append(panels, plotting.Panel{Axes: axes, Points: true, Series: byClass(run.result.Spec, split, acrossOf(z.S), upOf(vertical(z)))})
		}
		return plotting.SharedPanels(panels...), nil
	})
}

func (r *Run) encodeSplit(name string) (datasets.Split, Latents, error) {
	split, err := r.split(name)
	if err != nil {
		return split, Latents{}, err
	}
	split = split.Head(scatterPoints)
	z, err := r.Encode(split.X)
	return split, z, err
}

func byClass(spec datasets.Spec, split datasets.Split, x, y []float64) []plotting.Series {
	if spec.Continuous() {
		return []plotting.Series{{X: x, Y: y}}
	}
	series := make([]plotting.Series, len(spec.Classes))
	for class, name := range spec.Classes {
		series[class].Name = "class " + name
	}
	for i, class := range split.Y {
		series[class].X, series[class].Y = append(series[class].X, x[i]), append(series[class].Y, y[i])
	}
	return series
}

// principalComponent returns the projection on the rows' principal component of the given rank.
func principalComponent(rows [][]float32, rank int) func([][]float32) []float64 {
	var analysis stat.PC
	var directions mat.Dense
	analysis.PrincipalComponents(matrix(rows), nil)
	analysis.VectorsTo(&directions)
	direction := directions.ColView(min(rank, directions.RawMatrix().Cols-1))
	return func(rows [][]float32) []float64 {
		var projected mat.VecDense
		projected.MulVec(matrix(rows), direction)
		return projected.RawVector().Data
	}
}

func needV(run *Run, z Latents) error {
	if z.V == nil {
		return fmt.Errorf("%s has no v, which this figure needs", run)
	}
	return nil
}

func matrix(rows [][]float32) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), widen(slices.Concat(rows...)))
}

func column(rows [][]float32, j int) []float64 { return mat.Col(nil, j, matrix(rows)) }

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}
