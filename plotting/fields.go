package plotting

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An Arrow is a vector (DX, DY) at the point (X, Y).
type Arrow struct{ X, Y, DX, DY float64 }

// A Field is a panel of arrows over a cloud of points.
type Field struct {
	Axes
	Cloud  Series
	Arrows []Arrow
}

// Fields draws vector fields in a row, on one scale. An arrow's length is the square root of its vector's,
// so that weak and strong fields can both be read.
func Fields(fields ...Field) *Figure {
	return newFigure(func() (drawing, error) {
		var plots []*plot.Plot
		longest := math.SmallestNonzeroFloat64
		for _, field := range fields {
			field.LogX, field.LogY = false, false
			p, _, err := Panel{field.Axes, []Series{field.Cloud}, true}.plot()
			if err != nil {
				return drawing{}, err
			}
			for _, a := range field.Arrows {
				if err := plotter.CheckFloats(a.X, a.Y, a.DX, a.DY); err != nil {
					return drawing{}, fmt.Errorf("an arrow: %w", err)
				}
				longest = max(longest, math.Hypot(a.DX, a.DY))
			}
			p.Add(arrows{field.Arrows, &longest})
			plots = append(plots, p)
		}
		if err := needData(len(plots)); err != nil {
			return drawing{}, err
		}
		shareRanges(plots)
		return chart(fields, nil, plots...), nil
	})
}

type arrows struct {
	all     []Arrow
	longest *float64
}

func (f arrows) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	spacing := c.Size().X / vg.Length(math.Sqrt(float64(len(f.all))))
	for _, a := range f.all {
		length := spacing * vg.Length(math.Sqrt(math.Hypot(a.DX, a.DY) / *f.longest))
		if from := (vg.Point{X: x(a.X), Y: y(a.Y)}); length > 0.5 && c.Contains(from) {
			tip := from.Add(toward(from, vg.Point{X: x(a.X + a.DX), Y: y(a.Y + a.DY)}, length))
			c.StrokeLine2(draw.LineStyle{Color: ink, Width: 0.6}, from.X, from.Y, tip.X, tip.Y)
			drawArrowhead(c, ink, from, tip, min(3.5, length))
		}
	}
}

// A Band is one colour of a Regions map: the values up to Limit that no earlier band took.
type Band struct {
	Name  string
	Limit float64
}

// Regions colours a square, from low to high on both axes, by the band that f(x, y) falls in.
// The first half of the bands are shades of blue and the second of orange, palest where they meet.
func Regions(axes Axes, low, high float64, f func(x, y float64) float64, bands ...Band) *Figure {
	return newFigure(func() (drawing, error) {
		if !(low < high) || len(bands) < 2 || plotter.CheckFloats(low, high) != nil {
			return drawing{}, fmt.Errorf("a map needs a finite range and two bands, and has %v to %v and %d", low, high, len(bands))
		}
		const cells = 480
		picture := image.NewNRGBA(image.Rect(0, 0, cells, cells))
		at := func(cell int) float64 { return low + (high-low)*(float64(cell)+0.5)/cells }
		bandOf := func(x, y float64) int {
			value := f(x, y)
			return slices.IndexFunc(bands, func(b Band) bool { return value <= b.Limit })
		}
		for i := range cells * cells {
			if band := bandOf(at(i%cells), at(cells-1-i/cells)); band >= 0 {
				picture.Set(i%cells, i/cells, bandColor(band, len(bands)))
			}
		}
		axes.LogX, axes.LogY = false, false
		p := axes.newPlot()
		p.Add(plotter.NewImage(picture, low, low, high, high))
		var keys []key
		for i, band := range bands {
			keys = append(keys, key{i, band.Name, bars{color: bandColor(i, len(bands))}})
		}
		var samples [][3]any // x, y and the band, at every 16th cell.
		for i := range cells * cells / 256 {
			x, y := at(8+16*(i%(cells/16))), at(8+16*(i/(cells/16)))
			samples = append(samples, [3]any{x, y, bandOf(x, y)})
		}
		d := chart(samples, keys, p)
		d.width -= 1.5 * vg.Inch
		return d, nil
	})
}

func bandColor(band, bands int) color.Color {
	fromMiddle := (float64(band) + 0.5 - float64(bands)/2) / (float64(bands) / 2)
	full, strength := palette[0], 0.1+math.Abs(fromMiddle)
	if fromMiddle > 0 {
		full = palette[1]
	}
	return tint(full, strength)
}
