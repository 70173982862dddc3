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

// Counts up to mostWritten names a side get their numbers written in, and up to mostNamed their names.
const mostWritten, mostNamed, mostCounted = 14, 40, 4096

// Counts draws a square table, such as a confusion matrix, shaded by each entry's share of its row.
func Counts(axes Axes, names []string, counts [][]int) *Figure {
	return newFigure(func() (drawing, error) {
		n := len(names)
		if n == 0 || n > mostCounted || len(counts) != n || slices.ContainsFunc(counts, func(row []int) bool { return len(row) != n || slices.Min(row) < 0 }) {
			return drawing{}, fmt.Errorf("the counts must be a square of %d names a side, from 1 to %d, with none negative", n, mostCounted)
		}
		axes.LogX, axes.LogY = false, false
		p := axes.newPlot()
		shares := rowShares(counts)
		p.Add(plotter.NewImage(shares.picture(), 0, 0, float64(n), float64(n)), shares)
		var across, down plot.ConstantTicks
		var longest vg.Length
		for i := 0; i < n; i += (n + mostNamed - 1) / mostNamed {
			across, down = append(across, plot.Tick{Value: float64(i) + 0.5, Label: names[i]}), append(down, plot.Tick{Value: float64(n-i) - 0.5, Label: names[i]})
			longest = max(longest, p.X.Tick.Label.Width(names[i]))
		}
		p.X.Tick.Marker, p.Y.Tick.Marker = across, down
		side := max(2.2*vg.Inch, min(0.3*vg.Inch*vg.Length(n), 5.5*vg.Inch))
		d := chart(map[string]any{"names": names, "counts": counts}, nil, p)
		d.width, d.height, d.heightAt = max(side+longest+0.5*vg.Inch, p.Title.TextStyle.Width(axes.Title)+4*margin), side+0.8*vg.Inch, nil
		if longest > 0.9*side/vg.Length(len(across)) {
			p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
			d.height += longest
		}
		return d, nil
	})
}

type shareGrid [][]float64

func rowShares(counts [][]int) shareGrid {
	shares := make(shareGrid, len(counts))
	for i, row := range counts {
		total := 0
		for _, count := range row {
			total += count
		}
		for _, count := range row {
			shares[i] = append(shares[i], float64(count)/float64(max(total, 1)))
		}
	}
	return shares
}

// picture is enlarged, so that viewers do not blur it.
func (g shareGrid) picture() image.Image {
	zoom := max(1, 720/len(g))
	side := zoom * len(g)
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetNRGBA(i%side, i/side, tint(palette[0], 0.04+g[i/side/zoom][i%side/zoom]))
	}
	return picture
}

func (g shareGrid) Plot(c draw.Canvas, p *plot.Plot) {
	if len(g) > mostWritten {
		return
	}
	x, y := p.Transforms(&c)
	style := textStyle(tickSize)
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	for i, row := range g {
		for j, share := range row {
			if style.Color = ink; share > 0.6 {
				style.Color = color.White
			}
			if share >= 0.005 {
				c.FillText(style, vg.Point{X: x(float64(j) + 0.5), Y: y(float64(len(g)-i) - 0.5)}, fmt.Sprintf("%.0f", 100*share))
			}
		}
	}
}
