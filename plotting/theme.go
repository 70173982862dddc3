package plotting

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes, in points.
const (
	margin    vg.Length = 6
	titleSize vg.Length = 10.5
	labelSize vg.Length = 9.5
	tickSize  vg.Length = 8.5
	lineWidth vg.Length = 1.5
)

var (
	ink       = color.Gray{Y: 0x22}
	axisColor = color.Gray{Y: 0x88}
	gridColor = color.Gray{Y: 0xe8}

	// palette is Okabe and Ito's, which stays distinct under the common kinds of colour blindness.
	palette = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xd5, 0x5e, 0x00, 0xff},
		{0xcc, 0x79, 0xa7, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x33, 0x33, 0x33, 0xff}, {0xc8, 0xbb, 0x20, 0xff},
	}
	glyphs = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}}
)

// seriesColor gives series i its colour. Past the palette's end, dashes and glyphs tell series apart.
func seriesColor(i int, opacity float64) color.Color {
	c := palette[i%len(palette)]
	c.A = uint8(255 * opacity)
	return c
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// Axes names a chart and its axes.
type Axes struct {
	Title, X, Y string
	// LogX and LogY need positive data.
	LogX, LogY bool
}

// place maps a data point to the plot, which is always linear: gonum's log scale misplaces the axis label.
func (a Axes) place(x, y float64) plotter.XY {
	if a.LogX {
		x = math.Log10(x)
	}
	if a.LogY {
		y = math.Log10(y)
	}
	return plotter.XY{X: x, Y: y}
}

func (a Axes) newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.Padding = a.Title, margin
	p.Title.TextStyle.Font, p.Title.TextStyle.Color = textStyle(titleSize).Font, ink
	style := func(axis *plot.Axis, label string, log bool) {
		axis.Label.Text, axis.Label.Padding, axis.Padding = label, 3, 0
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = textStyle(labelSize).Font, ink
		axis.Tick.Label.Font, axis.Tick.Label.Color = textStyle(tickSize).Font, ink
		axis.Color, axis.Tick.Color, axis.Tick.Length = axisColor, axisColor, 3
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
		if log {
			axis.Tick.Marker = plot.TickerFunc(logTicks)
		}
	}
	style(&p.X, a.X, a.LogX)
	style(&p.Y, a.Y, a.LogY)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, gridColor
	p.Add(grid)
	return p
}

// A key is one entry of a legend.
type key struct {
	place int
	name  string
	thumb plot.Thumbnailer
}

// chart draws plots in a row, with one legend to their right, clear of the data.
func chart(keys []key, plots ...*plot.Plot) drawing {
	legend := plot.NewLegend()
	legend.TextStyle, legend.Left, legend.Top, legend.Padding, legend.ThumbnailWidth = textStyle(tickSize), true, true, 3, 14
	legendWidth := margin
	listed := map[string]bool{"": true}
	slices.SortStableFunc(keys, func(a, b key) int { return a.place - b.place })
	for _, k := range keys {
		if !listed[k.name] {
			listed[k.name] = true
			legend.Add(k.name, k.thumb)
			legendWidth = max(legendWidth, legend.TextStyle.Width(k.name)+legend.ThumbnailWidth+3*margin)
		}
	}
	width, height := 4.8*vg.Inch, 3.1*vg.Inch
	if len(plots) > 1 {
		width, height = 2.5*vg.Inch*vg.Length(len(plots)), 2.5*vg.Inch
	}
	var titles []string
	for _, p := range plots {
		titles = append(titles, p.Title.Text)
	}
	return drawing{strings.Join(titles, "; "), width + legendWidth, height, func(c draw.Canvas) {
		area := draw.Crop(c, 0, -legendWidth, 0, 0)
		tiles := draw.Tiles{Rows: 1, Cols: len(plots), PadX: 3 * margin}
		for i, p := range plots {
			p.Draw(tiles.At(area, i, 0))
		}
		c.Min.X, c.Max.Y = area.Max.X+2*margin, plots[0].DataCanvas(area).Max.Y
		legend.Draw(c)
	}}
}

// pad widens an axis a little, so that no data sits on its edge.
func pad(axis *plot.Axis) {
	room := 0.04 * (axis.Max - axis.Min)
	axis.Min, axis.Max = axis.Min-room, axis.Max+room
}
