package plotting

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	thumbWidth, legendLine vg.Length = 14, 13
	// narrowestPanel is the least width at which plots stay side by side.
	narrowestPanel = 1.6 * vg.Inch
)

// A key is one entry of a legend.
type key struct {
	place int
	name  string
	thumb plot.Thumbnailer
}

// A legend always stands clear of the data: to its right, or below it where that would leave too little room.
type legend []key

func newLegend(keys []key) (l legend) {
	slices.SortStableFunc(keys, func(a, b key) int { return a.place - b.place })
	for _, k := range keys {
		if k.name != "" && !slices.ContainsFunc(l, func(listed key) bool { return listed.name == k.name }) {
			l = append(l, k)
		}
	}
	return l
}

func (l legend) columnWidth() vg.Length {
	width := margin
	for _, k := range l {
		width = max(width, textStyle(tickSize).Width(k.name)+thumbWidth+3*margin)
	}
	return width
}

// below returns the number of columns and the height that the legend takes under plots of some width.
// It returns no columns if the legend fits beside them.
func (l legend) below(width vg.Length, plots int) (columns int, height vg.Length) {
	if len(l) == 0 || width-l.columnWidth() >= max(2.8*vg.Inch, 1.2*narrowestPanel*vg.Length(plots)) {
		return 0, 0
	}
	columns = min(len(l), max(1, int(width/l.columnWidth())))
	return columns, margin + legendLine*vg.Length((len(l)+columns-1)/columns)
}

func (l legend) draw(c draw.Canvas, topLeft vg.Point, columns int) {
	style := textStyle(tickSize)
	style.YAlign = draw.YCenter
	for i, k := range l {
		at := vg.Point{X: topLeft.X + vg.Length(i%columns)*l.columnWidth(), Y: topLeft.Y - (vg.Length(i/columns)+0.5)*legendLine}
		k.thumb.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: at.Sub(vg.Point{Y: 4}), Max: at.Add(vg.Point{X: thumbWidth, Y: 4})}})
		c.FillText(style, at.Add(vg.Point{X: thumbWidth + 4}), k.name)
	}
}

// chart draws plots in a row, or in several if the figure is narrow, with one legend.
func chart(data any, keys []key, plots ...*plot.Plot) drawing {
	l := newLegend(keys)
	grid := func(width vg.Length) draw.Tiles {
		columns := min(len(plots), max(1, int(width/narrowestPanel)))
		return draw.Tiles{Rows: (len(plots) + columns - 1) / columns, Cols: columns, PadX: 3 * margin, PadY: 2 * margin}
	}
	d := drawing{data: data, width: 4.8*vg.Inch + l.columnWidth(), height: 3.1 * vg.Inch}
	if len(plots) > 1 {
		d.width, d.height = 2.5*vg.Inch*vg.Length(len(plots))+l.columnWidth(), 2.5*vg.Inch
	}
	var titles []string
	for _, p := range plots {
		titles = append(titles, cmp.Or(p.Title.Text, p.Y.Label.Text, p.X.Label.Text))
	}
	d.title = strings.Join(titles, "; ")
	d.heightAt = func(width vg.Length) vg.Length {
		tiles := grid(width - 2*margin)
		_, extra := l.below(width-2*margin, len(plots))
		return vg.Length(tiles.Rows)*min(max(0.72*width/vg.Length(tiles.Cols), 2*vg.Inch), 3.1*vg.Inch) + extra
	}
	d.paint = func(c draw.Canvas) {
		columns, extra := l.below(c.Size().X, len(plots))
		area := draw.Crop(c, 0, -margin, extra, 0)
		if columns == 0 {
			area.Max.X = c.Max.X - l.columnWidth()
		}
		tiles := grid(area.Size().X + margin)
		for i, p := range plots {
			p.Draw(tiles.At(area, i%tiles.Cols, i/tiles.Cols))
		}
		if columns == 0 {
			l.draw(c, vg.Point{X: area.Max.X + 2*margin, Y: plots[0].DataCanvas(area).Max.Y}, 1)
		} else {
			l.draw(c, vg.Point{X: max(c.Min.X, c.Center().X-vg.Length(columns)*l.columnWidth()/2+margin), Y: area.Min.Y - margin}, columns)
		}
	}
	return d
}
