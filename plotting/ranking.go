package plotting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Ranking compares many named rows, where bars would run out of colours. Each row has a line for each group:
// a marker at the mean, a whisker of one standard deviation, and a tick for each value.
func Ranking(axes Axes, rows []string, groups ...Samples) *Figure {
	return newFigure(func() (drawing, error) {
		if err := checkSamples(rows, groups); err != nil {
			return drawing{}, err
		}
		axes.LogX, axes.LogY = false, false
		p := axes.newBarePlot()
		between := plotter.NewGrid()
		between.Vertical.Color, between.Horizontal.Color = gridColor, nil
		p.Add(stripes(len(rows)), between)
		var keys []key
		for i, group := range groups {
			p.Add(whiskers{group.Values, i, 0.4 - 0.8*(float64(i)+0.5)/float64(len(groups))})
			keys = append(keys, key{i, group.Name, markers(i, nil, 1, 3)})
		}
		ticks := make(plot.ConstantTicks, len(rows))
		for i, name := range rows {
			ticks[i] = plot.Tick{Value: -float64(i), Label: name + " "}
		}
		p.Y.Tick.Marker, p.Y.Tick.Length = ticks, 0
		pad(&p.X)
		d := chart(map[string]any{"rows": rows, "groups": groups}, keys, p)
		height := vg.Length(len(rows))*max(14, 3+6*vg.Length(len(groups))) + 0.9*vg.Inch
		d.width, d.height = d.width+0.7*vg.Inch, height
		d.heightAt = func(width vg.Length) vg.Length {
			_, extra := newLegend(keys).below(width-2*margin, 1)
			return height + extra
		}
		return d, nil
	})
}

func checkSamples(categories []string, groups []Samples) error {
	count := 0
	for _, group := range groups {
		if len(group.Values) != len(categories) {
			return fmt.Errorf("group %q has values for %d categories, not %d", group.Name, len(group.Values), len(categories))
		}
		values := slices.Concat(group.Values...)
		if err := plotter.CheckFloats(values...); err != nil {
			return fmt.Errorf("group %q: %w", group.Name, err)
		}
		count += len(values)
	}
	return needData(count)
}

// stripes shades every other one of so many rows.
type stripes int

func (s stripes) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	c.SetColor(stripeColor)
	for row := 0.0; row < float64(s); row += 2 {
		c.Fill(vg.Rectangle{Min: vg.Point{X: c.Min.X, Y: y(-row - 0.5)}, Max: vg.Point{X: c.Max.X, Y: y(-row + 0.5)}}.Path())
	}
}

type whiskers struct {
	values [][]float64
	series int
	offset float64
}

func (w whiskers) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for row, values := range w.values {
		if len(values) == 0 {
			continue
		}
		level := y(w.offset - float64(row))
		mean, std := stat.MeanStdDev(values, nil)
		if len(values) > 1 {
			c.StrokeLine2(draw.LineStyle{Color: seriesColor(w.series, 1), Width: 1.1}, x(mean-std), level, x(mean+std), level)
			for _, value := range values {
				c.StrokeLine2(draw.LineStyle{Color: seriesColor(w.series, 0.6), Width: 0.6}, x(value), level-2, x(value), level+2)
			}
		}
		c.DrawGlyph(markers(w.series, nil, 1, 2.6).GlyphStyle, vg.Point{X: x(mean), Y: level})
	}
}

func (w whiskers) DataRange() (xMin, xMax, yMin, yMax float64) {
	xMin, xMax = math.Inf(1), math.Inf(-1)
	for _, values := range w.values {
		if mean, std := stat.MeanStdDev(values, nil); len(values) > 1 {
			values = append(slices.Clip(values), mean-std, mean+std)
		}
		for _, value := range values {
			xMin, xMax = min(xMin, value), max(xMax, value)
		}
	}
	return xMin, xMax, 0.5 - float64(len(w.values)), 0.5
}
