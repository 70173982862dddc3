package lab

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

// The range of AccuracyByShift, and the most images that it scores at each shift.
const (
	widestShift    = 8
	examplesPerBin = 1000
)

func experimentFigure(groups []Group, draw func([]*experiment) (*plotting.Figure, error)) *plotting.Figure {
	return figureOf(joined(groups), func() (*plotting.Figure, error) {
		experiments, err := gather(groups)
		if err != nil {
			return nil, err
		}
		return draw(experiments)
	})
}

// AccuracyByDomain draws Compare's table as bars, with a dot for each seed.
func AccuracyByDomain(groups ...Group) *plotting.Figure {
	return experimentFigure(groups, func(experiments []*experiment) (*plotting.Figure, error) {
		splits, results, err := scoreSplits(experiments)
		samples := make([]plotting.Samples, len(experiments))
		for i, e := range experiments {
			samples[i].Name = e.name
			for _, bySplit := range results {
				samples[i].Values = append(samples[i].Values, bySplit[i].Values())
			}
		}
		return plotting.Bars(plotting.Axes{Title: "Results by domain", Y: scoreLabel(experiments[0].data.Spec)}, splits, samples...), err
	})
}

// AccuracyByShift moves the first 1,000 images of a split sideways, by −8 to 8 pixels, and scores each shift.
// The band is one standard deviation over seeds.
func AccuracyByShift(split string, groups ...Group) *plotting.Figure {
	return experimentFigure(groups, func(experiments []*experiment) (*plotting.Figure, error) {
		var lines []plotting.Series
		for _, e := range experiments {
			line, err := e.shiftCurve(split)
			if err != nil {
				return nil, err
			}
			lines = append(lines, line)
		}
		axes := plotting.Axes{Title: "Moving the " + split + " images sideways", X: "Shift (pixels)", Y: scoreLabel(experiments[0].data.Spec)}
		return plotting.Lines(axes, lines...), nil
	})
}

func (e *experiment) shiftCurve(splitName string) (plotting.Series, error) {
	line := plotting.Series{Name: e.name}
	split, err := e.data.Split(splitName)
	if err != nil {
		return line, err
	}
	split = split.Head(examplesPerBin)
	for pixels := -widestShift; pixels <= widestShift; pixels++ {
		moved := split
		if moved.X, err = split.X.Shifted(pixels); err != nil {
			return line, err
		}
		scores, err := e.scores(moved)
		if err != nil {
			return line, err
		}
		addPoint(&line, float64(pixels), scores)
	}
	return line, nil
}

// addPoint extends a line by the mean over seeds, with their spread if there are several.
func addPoint(line *plotting.Series, x float64, values []float64) {
	mean, std := stat.MeanStdDev(values, nil)
	line.X, line.Y = append(line.X, x), append(line.Y, mean)
	if len(values) > 1 {
		line.Spread = append(line.Spread, std)
	}
}

// Curves draws each term of the loss, and the validation score, against the step. Of several seeds it draws the first.
func Curves(groups ...Group) *plotting.Figure {
	return experimentFigure(groups, func(experiments []*experiment) (*plotting.Figure, error) {
		var histories []namedHistory
		for _, e := range experiments {
			histories = append(histories, namedHistory{e.name, e.first.History})
		}
		return curveFigure(experiments[0].data.Spec, histories), nil
	})
}

type namedHistory struct {
	name   string
	points []trainer.Point
}

func curveFigure(spec datasets.Spec, histories []namedHistory) *plotting.Figure {
	terms := map[string]bool{}
	for _, h := range histories {
		for _, point := range h.points {
			for term := range point.Terms {
				terms[term] = true
			}
		}
	}
	delete(terms, trainer.TotalLoss)
	var panels []plotting.Panel
	add := func(title string, logIfWide bool, curve func([]trainer.Point) plotting.Series) {
		panel := plotting.Panel{Axes: plotting.Axes{Title: title, X: "Step"}}
		var values []float64
		for _, h := range histories {
			line := curve(h.points)
			line.Name = h.name
			panel.Series, values = append(panel.Series, line), append(values, line.Y...)
		}
		if len(values) > 0 {
			panel.LogY = logIfWide && slices.Min(values) > 0 && slices.Max(values) > 20*slices.Min(values)
			panels = append(panels, panel)
		}
	}
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		add(term, true, func(points []trainer.Point) plotting.Series { return termCurve(term, points) })
	}
	add(scoreLabel(spec)+" on val", false, func(points []trainer.Point) plotting.Series { return validationCurve(spec, points) })
	return plotting.Panels(panels...)
}

func termCurve(term string, points []trainer.Point) (line plotting.Series) {
	for _, point := range points {
		if value, ok := point.Terms[term]; ok {
			addPoint(&line, float64(point.Step), []float64{value})
		}
	}
	return line
}

func validationCurve(spec datasets.Spec, points []trainer.Point) (line plotting.Series) {
	for _, point := range points {
		if point.Validation != nil {
			addPoint(&line, float64(point.Step), []float64{displayed(spec, *point.Validation)})
		}
	}
	return line
}
