package plotting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is one named line, or one group of points.
type Series struct {
	Name string
	X, Y []float64
	// Spread, if set, shades Y ± Spread around a line.
	Spread []float64
	Dashed bool
}

// A Panel is one chart of lines or points. Series i has the same colour in every panel, and may be empty.
type Panel struct {
	Axes
	Series []Series
	// Points draws a scatter in place of lines.
	Points bool
}

// Lines draws each series as a line. Short ones get markers.
func Lines(axes Axes, series ...Series) *Figure { return Panels(Panel{axes, series, false}) }

// Scatter draws each series as points.
func Scatter(axes Axes, series ...Series) *Figure { return Panels(Panel{axes, series, true}) }

// Panels draws charts in a row, with one legend.
func Panels(panels ...Panel) *Figure { return panelRow(panels, false) }

// SharedPanels is Panels with the same axis ranges in all.
func SharedPanels(panels ...Panel) *Figure { return panelRow(panels, true) }

func panelRow(panels []Panel, shared bool) *Figure {
	return newFigure(func() (drawing, error) {
		if err := needData(len(panels)); err != nil {
			return drawing{}, err
		}
		var plots []*plot.Plot
		var keys []key
		for _, panel := range panels {
			p, panelKeys, err := panel.plot()
			if err != nil {
				return drawing{}, err
			}
			plots, keys = append(plots, p), append(keys, panelKeys...)
		}
		if shared {
			shareRanges(plots)
		}
		return chart(panels, keys, plots...), nil
	})
}

func shareRanges(plots []*plot.Plot) {
	for _, p := range plots {
		for _, other := range plots {
			p.X.Min, p.X.Max = min(p.X.Min, other.X.Min), max(p.X.Max, other.X.Max)
			p.Y.Min, p.Y.Max = min(p.Y.Min, other.Y.Min), max(p.Y.Max, other.Y.Max)
		}
	}
}

func (panel Panel) plot() (*plot.Plot, []key, error) {
	p := panel.newPlot()
	add := panel.addLine
	if panel.Points {
		add = addPoints
	}
	var keys []key
	for i, s := range panel.Series {
		points, err := s.points(panel.Axes)
		if err != nil {
			return nil, nil, fmt.Errorf("series %q: %w", s.Name, err)
		}
		if len(points) > 0 {
			keys = append(keys, key{i, s.Name, add(p, i, points)})
		}
	}
	pad(&p.X)
	pad(&p.Y)
	return p, keys, needData(len(keys))
}

func (panel Panel) addLine(p *plot.Plot, i int, points plotter.XYs) plot.Thumbnailer {
	s := panel.Series[i]
	if s.Spread != nil {
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{s.band(panel.Axes)}, Color: seriesColor(i, 0.18)})
	}
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: seriesColor(i, 1), Width: lineWidth}}
	if s.Dashed || i >= len(palette) {
		line.Dashes = []vg.Length{4, 2}
	}
	const strokePoints = 2000 // The rasteriser's time for one stroke grows with the square of its length.
	for first := 0; first < len(points); first += strokePoints {
		p.Add(&plotter.Line{XYs: points[max(first-1, 0):min(first+strokePoints, len(points))], LineStyle: line.LineStyle})
	}
	if len(points) <= 20 && !s.Dashed {
		p.Add(markers(i, points, 1, 2))
	}
	return line
}

func addPoints(p *plot.Plot, i int, points plotter.XYs) plot.Thumbnailer {
	if len(points) > 100 {
		p.Add(markers(i, points, 0.45, 1.5))
	} else {
		p.Add(markers(i, points, 0.9, 2.5))
	}
	return markers(i, nil, 1, 3)
}

func markers(i int, points plotter.XYs, opacity float64, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: seriesColor(i, opacity), Radius: radius, Shape: glyphs[i%len(glyphs)]}}
}

func (s Series) points(axes Axes) (plotter.XYs, error) {
	if len(s.X) != len(s.Y) || s.Spread != nil && len(s.Spread) != len(s.Y) {
		return nil, fmt.Errorf("it has %d x values, %d y values and %d spreads", len(s.X), len(s.Y), len(s.Spread))
	}
	if err := plotter.CheckFloats(s.Spread...); err != nil {
		return nil, fmt.Errorf("its spread: %w", err)
	}
	points := make(plotter.XYs, len(s.X))
	for i, x := range s.X {
		if y := s.Y[i]; plotter.CheckFloats(x, y) != nil || axes.LogX && x <= 0 || axes.LogY && y <= 0 {
			return nil, fmt.Errorf("the point (%v, %v) has no place on these axes", x, y)
		}
		points[i] = axes.place(x, s.Y[i])
	}
	return points, nil
}

func (s Series) band(axes Axes) plotter.XYs {
	var upper, lower plotter.XYs
	for i, x := range s.X {
		low := s.Y[i] - s.Spread[i]
		if axes.LogY {
			low = math.Max(low, s.Y[i]/10)
		}
		upper, lower = append(upper, axes.place(x, s.Y[i]+s.Spread[i])), append(lower, axes.place(x, low))
	}
	slices.Reverse(lower)
	return append(upper, lower...)
}
