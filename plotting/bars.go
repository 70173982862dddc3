package plotting

import (
	"image/color"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Samples are the measurements behind one colour of bars: Values[category] has one number for each seed.
type Samples struct {
	Name   string
	Values [][]float64
}

// Bars draws a bar at the mean for each category and group. Where there are several values, it adds a dot
// for each and a whisker of one standard deviation.
func Bars(axes Axes, categories []string, groups ...Samples) *Figure {
	return newFigure(func() (drawing, error) {
		if err := checkSamples(categories, groups); err != nil {
			return drawing{}, err
		}
		axes.LogX, axes.LogY = false, false // A bar starts at 0.
		p := axes.newPlot()
		var keys []key
		for i, group := range groups {
			width := 0.8 / float64(len(groups))
			b := bars{group.Values, seriesColor(i, 1-0.5*float64(i/len(palette)%2)), width*(float64(i)+0.5) - 0.4, width}
			p.Add(b)
			keys = append(keys, key{i, group.Name, b})
		}
		ticks := make(plot.ConstantTicks, len(categories))
		for i, name := range categories {
			ticks[i] = plot.Tick{Value: float64(i), Label: name}
		}
		p.X.Tick.Marker, p.X.Tick.Length = ticks, 0
		p.Y.Max *= 1.03
		return chart(map[string]any{"categories": categories, "groups": groups}, keys, p), nil
	})
}

// bars has its offset and width in data units, unlike gonum's, so that it fits a figure of any size.
type bars struct {
	values        [][]float64
	color         color.Color
	offset, width float64
}

func (b bars) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for i, values := range b.values {
		if len(values) == 0 {
			continue
		}
		centre := float64(i) + b.offset
		mean, std := stat.MeanStdDev(values, nil)
		c.SetColor(b.color)
		c.Fill(vg.Rectangle{Min: vg.Point{X: x(centre - 0.46*b.width), Y: y(0)}, Max: vg.Point{X: x(centre + 0.46*b.width), Y: y(mean)}}.Path())
		if len(values) == 1 {
			continue
		}
		c.StrokeLine2(draw.LineStyle{Color: ink, Width: 0.9}, x(centre), y(mean-std), x(centre), y(mean+std))
		for j, value := range values {
			across := b.width * 0.6 * (float64(j)/float64(len(values)-1) - 0.5)
			c.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 1.1, Shape: draw.CircleGlyph{}}, vg.Point{X: x(centre + across), Y: y(value)})
		}
	}
}

func (b bars) DataRange() (xMin, xMax, yMin, yMax float64) {
	for _, values := range b.values {
		for _, value := range values {
			yMin, yMax = min(yMin, value), max(yMax, value)
		}
		if len(values) > 1 {
			mean, std := stat.MeanStdDev(values, nil)
			yMax = max(yMax, mean+std)
		}
	}
	return -0.5, float64(len(b.values)) - 0.5, yMin, yMax
}

func (b bars) Thumbnail(c *draw.Canvas) {
	c.SetColor(b.color)
	c.Fill(c.Path())
}
