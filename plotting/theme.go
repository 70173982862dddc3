package plotting

import (
	"image/color"
	"math"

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
	ink         = color.Gray{Y: 0x22}
	axisColor   = color.Gray{Y: 0x88}
	gridColor   = color.Gray{Y: 0xe8}
	stripeColor = color.Gray{Y: 0xf6}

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

// tint mixes a colour with white, from none of it at strength 0 to all at 1.
func tint(full color.NRGBA, strength float64) color.NRGBA {
	mix := func(level uint8) uint8 { return uint8(255 + min(strength, 1)*(float64(level)-255)) }
	return color.NRGBA{mix(full.R), mix(full.G), mix(full.B), 0xff}
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: scripted{text.Plain{Fonts: font.DefaultCache}}}
}

// Axes names a chart and its axes. Here and in legends, _{…} is a subscript and ^{…} a superscript.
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
	p, grid := a.newBarePlot(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, gridColor
	p.Add(grid)
	return p
}

func (a Axes) newBarePlot() *plot.Plot {
	restyle := func(style *text.Style, size vg.Length) {
		like := textStyle(size)
		style.Font, style.Color, style.Handler = like.Font, like.Color, like.Handler
	}
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.Padding = a.Title, margin
	restyle(&p.Title.TextStyle, titleSize)
	style := func(axis *plot.Axis, label string, log bool) {
		axis.Label.Text, axis.Label.Padding, axis.Padding = label, 3, 0
		restyle(&axis.Label.TextStyle, labelSize)
		restyle(&axis.Tick.Label, tickSize)
		axis.Color, axis.Tick.Color, axis.Tick.Length = axisColor, axisColor, 3
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
		if log {
			axis.Tick.Marker = plot.TickerFunc(logTicks)
		}
	}
	style(&p.X, a.X, a.LogX)
	style(&p.Y, a.Y, a.LogY)
	return p
}

// pad widens an axis a little, so that no data sits on its edge.
func pad(axis *plot.Axis) {
	room := 0.04 * (axis.Max - axis.Min)
	axis.Min, axis.Max = axis.Min-room, axis.Max+room
}
