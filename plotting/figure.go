// Package plotting draws figures on gonum/plot, and renders tables. Each shows inline in a GoNB notebook
// and saves to a file. It takes plain numbers; package lab makes the same figures from runs.
package plotting

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/causalnb/causalnb/internal/choice"
)

// PNG resolutions, in dots per inch.
const (
	screenDPI = 120
	fileDPI   = 200
)

// A Figure is drawn when it is first shown or saved, and reports any error then.
type Figure struct{ drawing func() (drawing, error) }

type drawing struct {
	title         string
	width, height vg.Length
	// heightAt gives the height that suits another width. If it is nil, the proportions are kept.
	heightAt func(width vg.Length) vg.Length
	paint    func(draw.Canvas)
	// data is what was drawn, and sources are the runs that it came from.
	data    any
	sources []Source
}

func newFigure(build func() (drawing, error)) *Figure { return &Figure{sync.OnceValues(build)} }

// Lazy returns a figure whose data is not gathered until it is needed.
func Lazy(build func() (*Figure, error)) *Figure {
	return newFigure(func() (drawing, error) {
		figure, err := build()
		if err != nil {
			return drawing{}, err
		}
		return figure.drawing()
	})
}

// Size returns the figure at another size, in inches. Text keeps its size.
func (f *Figure) Size(width, height float64) *Figure {
	return newFigure(func() (drawing, error) {
		if !(min(width, height) >= 1 && max(width, height) <= 50) {
			return drawing{}, fmt.Errorf("a figure's sides must be from 1 to 50 inches, not %v by %v", width, height)
		}
		d, err := f.drawing()
		d.width, d.height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
		return d, err
	})
}

// OneColumn returns the figure 3.25 inches wide, for one column of a two-column paper.
func (f *Figure) OneColumn() *Figure { return f.atWidth(3.25 * vg.Inch) }

// TwoColumns returns the figure 6.75 inches wide, to span such a page.
func (f *Figure) TwoColumns() *Figure { return f.atWidth(6.75 * vg.Inch) }

func (f *Figure) atWidth(width vg.Length) *Figure {
	return f.changed(func(d *drawing) {
		if d.height *= width / d.width; d.heightAt != nil {
			d.height = d.heightAt(width)
		}
		d.width = width
	})
}

// From returns the figure with the runs that it was made from, which Save records.
func (f *Figure) From(sources ...Source) *Figure {
	return f.changed(func(d *drawing) { d.sources = slices.Concat(d.sources, sources) })
}

func (f *Figure) changed(change func(*drawing)) *Figure {
	return newFigure(func() (drawing, error) {
		d, err := f.drawing()
		if err == nil {
			change(&d)
		}
		return d, err
	})
}

// Beside puts figures in a row.
func Beside(figures ...*Figure) *Figure {
	return newFigure(func() (drawing, error) {
		var row drawing
		var data []any
		parts := make([]drawing, len(figures))
		for i, figure := range figures {
			var err error
			if parts[i], err = figure.drawing(); err != nil {
				return row, err
			}
			row.title, row.width, row.height = parts[0].title, row.width+parts[i].width, max(row.height, parts[i].height)
			data, row.sources = append(data, parts[i].data), append(row.sources, parts[i].sources...)
		}
		natural := row.width
		row.data = data
		row.paint = func(c draw.Canvas) {
			total := c.Size().X
			for _, part := range parts {
				c.Max.X = c.Min.X + total*part.width/natural
				part.paint(c)
				c.Min.X = c.Max.X
			}
		}
		return row, needData(len(figures))
	})
}

// Save writes the figure as SVG, PDF or PNG, by the path's extension, and its data and provenance to path + ".json".
// SVG and PDF are vector formats, with their font embedded.
func (f *Figure) Save(path string) error {
	content, err := f.render(Format(path), fileDPI)
	if err != nil {
		return err
	}
	d, _ := f.drawing()
	return saveWithProvenance(path, content, d.data, d.sources)
}

// FigureFormats lists the formats of Figure.Render.
func FigureFormats() []string { return []string{"svg", "pdf", "png"} }

// Render returns the figure as "svg", "pdf" or "png".
func (f *Figure) Render(format string) ([]byte, error) { return f.render(format, fileDPI) }

func (f *Figure) render(format string, dpi int) (content []byte, err error) {
	if err := choice.Check("figure format", format, FigureFormats()...); err != nil {
		return nil, err
	}
	d, err := f.drawing()
	if err != nil {
		return nil, err
	}
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	}
	switch format {
	case "svg":
		canvas = vgsvg.NewWith(vgsvg.UseWH(d.width, d.height), vgsvg.EmbedFonts(true))
	case "pdf":
		canvas = newPDF(d.width, d.height)
	default:
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(d.width, d.height), vgimg.UseDPI(dpi))}
	}
	page := draw.New(canvas)
	page.SetColor(color.White) // An opaque ground keeps the figure readable on a dark page.
	page.Fill(page.Path())
	d.paint(draw.Crop(page, margin, -margin, margin, -margin))
	var out bytes.Buffer
	_, err = canvas.WriteTo(&out)
	return out.Bytes(), err
}

// Format is the format that a path's extension names.
func Format(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

func needData(count int) error {
	if count == 0 {
		return fmt.Errorf("there is nothing to plot")
	}
	return nil
}
