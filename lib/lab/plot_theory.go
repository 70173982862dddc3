package lab

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/bounds"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

// ScoreFields draws ∇ log p over samples of two priors on (s, v), and then the difference of the two
// fields, whose mean square over the test prior is the Fisher divergence.
func ScoreFields(test, train bounds.Gaussian) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		fisher, err := bounds.Fisher(test, train)
		if err == nil && len(test.Mean) != 2 {
			err = fmt.Errorf("score fields need priors of 2 dimensions, and these have %d", len(test.Mean))
		}
		if err != nil {
			return nil, err
		}
		// The priors are checked, so nothing below can fail.
		testCloud, _ := test.Sample(500, 0)
		trainCloud, _ := train.Sample(500, 1)
		grid := gridOver(testCloud, trainCloud)
		testScore, _ := test.Score(grid)
		trainScore, _ := train.Score(grid)
		var gap mat.Dense
		gap.Sub(testScore, trainScore)
		field := func(title string, cloud, score *mat.Dense) plotting.Field {
			f := plotting.Field{Axes: plotting.Axes{Title: title, X: "s", Y: "v"}, Cloud: cloudOf("", cloud)}
			for i := range grid.RawMatrix().Rows {
				f.Arrows = append(f.Arrows, plotting.Arrow{X: grid.At(i, 0), Y: grid.At(i, 1), DX: score.At(i, 0), DY: score.At(i, 1)})
			}
			return f
		}
		return plotting.Fields(field("Training prior's score", trainCloud, trainScore), field("Test prior's score", testCloud, testScore),
			field(fmt.Sprintf("Their difference: F = %.3g", fisher), testCloud, &gap)), nil
	})
}

func gridOver(a, b *mat.Dense) *mat.Dense {
	const side = 9
	var both mat.Dense
	both.Stack(a, b)
	grid := mat.NewDense(side*side, 2, nil)
	for axis, stride := range []int{1, side} {
		values := mat.Col(nil, axis, &both)
		ticks := floats.Span(make([]float64, side+2), floats.Min(values), floats.Max(values))
		for i := range side * side {
			grid.Set(i, axis, ticks[1+i/stride%side])
		}
	}
	return grid
}

func cloudOf(name string, points *mat.Dense) plotting.Series {
	return plotting.Series{Name: name, X: mat.Col(nil, 0, points), Y: mat.Col(nil, 1, points)}
}

// ErrorByNoise draws a linear model's exact error, its leading term and the bound, for noise from 0.003 to 3.
func ErrorByNoise(model bounds.Linear, test, prior bounds.Gaussian) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		lines := []plotting.Series{{Name: "exact error"}, {Name: "leading order", Dashed: true}, {Name: "bound", Dashed: true}}
		for _, model.Noise = range floats.LogSpan(make([]float64, 13), 0.003, 3) {
			e, err := model.Errors(test, prior)
			if err != nil {
				return nil, err
			}
			for i, value := range []float64{e.Exact, e.LeadingOrder, e.Bound} {
				addPoint(&lines[i], model.Noise, []float64{value})
			}
		}
		return plotting.Lines(plotting.Axes{Title: "Error and bound against noise", X: "Noise σ", Y: "Squared error", LogX: true, LogY: true}, lines...), nil
	})
}

// BoundMap shows where CSG-ind's bound is the smaller one, for one s and one v of unit variance.
// The two bounds differ only in their Fisher divergence.
func BoundMap() *plotting.Figure {
	ratio := func(train, test float64) float64 {
		independent, _ := bounds.Fisher(bounds.Correlated(1, test), bounds.Correlated(1, 0))
		plain, _ := bounds.Fisher(bounds.Correlated(1, test), bounds.Correlated(1, train))
		return independent / plain
	}
	return plotting.Regions(plotting.Axes{Title: "Whose bound is smaller?", X: "Training correlation", Y: "Test correlation"}, -0.95, 0.95, ratio,
		plotting.Band{Name: "CSG-ind, by over 10×", Limit: 0.1}, plotting.Band{Name: "CSG-ind", Limit: 1},
		plotting.Band{Name: "CSG", Limit: 10}, plotting.Band{Name: "CSG, by over 10×", Limit: math.Inf(1)})
}

// LeakByCorrelation trains a method on synthetic tasks, and draws Identification's leak against the training
// correlation, with a line for each level of noise. The band is one standard deviation over the seeds.
func LeakByCorrelation(method trainer.Method, correlations, noises []float64, seeds int, options ...datasets.Option) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		lines := make([]plotting.Series, len(noises))
		var all Runs
		for i, noise := range noises {
			lines[i].Name = fmt.Sprint("noise ", noise)
			for _, rho := range correlations {
				task := datasets.Synthetic(append([]datasets.Option{datasets.Correlation(rho), datasets.Noise(noise)}, options...)...)
				var leaks []float64
				for _, run := range Seeds(seeds, task, method, Quiet()) {
					found, err := run.Identification()
					if err != nil {
						return nil, err
					}
					leaks, all = append(leaks, 100*found.Leak), append(all, run)
				}
				addPoint(&lines[i], rho, leaks)
			}
		}
		return plotting.Lines(plotting.Axes{Title: "Semantic identification", X: "Correlation of s and v in training", Y: "Variance of s moved by v (%)"}, lines...).From(sources(all)...), nil
	})
}

// AdaptedPrior draws CSG-DA's learned target prior beside the true one, on a synthetic task. The theorem
// promises them equal up to the model's own coordinates, so the learned one is carried to the true
// coordinates by an affine map that is fitted on the training domain alone.
func AdaptedPrior(run *Run) *plotting.Figure {
	return figureOf(run, func() (*plotting.Figure, error) {
		learned, err := run.sample(scatterPoints, 0, func(m *csg.Model) dist.Prior { return m.Working })
		if err != nil {
			return nil, err
		}
		train, z, err := run.encodeSplit("train")
		if err == nil && (run.result.Target == "" || train.Factors == nil) {
			err = errors.New("this figure needs a CSG-DA run on a task whose s and v are known")
		}
		if err != nil {
			return nil, err
		}
		target, err := run.split(run.result.Target)
		if err != nil {
			return nil, err
		}
		var toTruth, carried mat.Dense
		if err := toTruth.Solve(z.affine(), matrix(train.Factors)); err != nil {
			return nil, fmt.Errorf("the learned coordinates are degenerate: %w", err)
		}
		carried.Mul(learned.affine(), &toTruth)
		panel := func(title string, points *mat.Dense) plotting.Panel {
			cloud := cloudOf("", points)
			title = fmt.Sprintf("%s: ρ = %.2f", title, stat.Correlation(cloud.X, cloud.Y, nil))
			return plotting.Panel{Axes: plotting.Axes{Title: title, X: "true s", Y: "true v"}, Series: []plotting.Series{cloud}, Points: true}
		}
		return plotting.SharedPanels(panel("Training prior", matrix(train.Factors)), panel("True target prior", matrix(target.Head(scatterPoints).Factors)), panel("Learned target prior", &carried)), nil
	})
}

// affine returns [s, v, 1].
func (z Latents) affine() *mat.Dense {
	rows := make([][]float32, len(z.S))
	for i, s := range z.S {
		if rows[i] = append(rows[i], s...); z.V != nil {
			rows[i] = append(rows[i], z.V[i]...)
		}
		rows[i] = append(rows[i], 1)
	}
	return matrix(rows)
}
