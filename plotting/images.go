package plotting

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MaxImages is the most that one grid holds.
const MaxImages = 4096

// An ImageRow is one labelled row of an image grid. A nil image leaves a gap.
type ImageRow struct {
	Label  string
	Images [][]float32
	// Captions, if any, are written on the images.
	Captions []string
}

// Images draws a grid. Each image has the shape [height, width, 1 or 3], and values in [0, 1].
func Images(title string, shape []int, rows ...ImageRow) *Figure {
	return newFigure(func() (drawing, error) {
		sheet, err := contactSheet(shape, rows)
		if err != nil {
			return drawing{}, err
		}
		heading, label := textStyle(titleSize), textStyle(tickSize)
		heading.XAlign, heading.YAlign = draw.XCenter, draw.YTop
		label.XAlign, label.YAlign = draw.XRight, draw.YCenter
		var left vg.Length
		for _, row := range rows {
			left = max(left, label.Width(row.Label)+margin)
		}
		top := heading.Height(title) + margin
		pixelsX, pixelsY := vg.Length(sheet.Bounds().Dx()), vg.Length(sheet.Bounds().Dy())
		rowHeight := min(max(0.45*vg.Inch, vg.Length(shape[0])/2), 0.9*vg.Inch)
		if slices.ContainsFunc(rows, func(row ImageRow) bool { return row.Captions != nil }) {
			rowHeight = 0.9 * vg.Inch
		}
		scale := min(rowHeight*vg.Length(len(rows))/pixelsY, 6*vg.Inch/pixelsX, 20*vg.Inch/pixelsY)
		width := max(left+scale*pixelsX, heading.Width(title))
		return drawing{title: title, data: map[string]any{"shape": shape, "rows": rows}, width: width + 3*margin, height: top + scale*pixelsY + 2*margin, paint: func(c draw.Canvas) {
			scale := min((c.Size().X-left)/pixelsX, (c.Size().Y-top)/pixelsY)
			size := vg.Point{X: scale * pixelsX, Y: scale * pixelsY}
			corner := vg.Point{X: c.Center().X + (left-size.X)/2, Y: c.Max.Y - top - size.Y}
			c.FillText(heading, vg.Point{X: c.Center().X, Y: c.Max.Y}, title)
			c.DrawImage(vg.Rectangle{Min: corner, Max: corner.Add(size)}, sheet)
			for i, row := range rows {
				down := (vg.Length(i) + 0.5) / vg.Length(len(rows))
				c.FillText(label, vg.Point{X: corner.X - margin, Y: corner.Y + size.Y*(1-down)}, row.Label)
				for j, caption := range row.Captions {
					across := vg.Length(j) / vg.Length(len(slices.MaxFunc(rows, func(a, b ImageRow) int { return len(a.Images) - len(b.Images) }).Images))
					writeCaption(c, vg.Point{X: corner.X + size.X*across, Y: corner.Y + size.Y*(1-vg.Length(i)/vg.Length(len(rows)))}, caption)
				}
			}
		}}, nil
	})
}

func writeCaption(c draw.Canvas, topLeft vg.Point, text string) {
	style := textStyle(tickSize - 1)
	style.YAlign = draw.YTop
	c.SetColor(color.White)
	c.Fill(vg.Rectangle{Min: topLeft.Sub(vg.Point{Y: tickSize + 1}), Max: topLeft.Add(vg.Point{X: style.Width(text) + 3})}.Path())
	c.FillText(style, topLeft.Add(vg.Point{X: 1}), text)
}

// contactSheet pastes the images on one bitmap. Small ones are enlarged, so that viewers do not blur them.
func contactSheet(shape []int, rows []ImageRow) (image.Image, error) {
	if len(shape) != 3 || min(shape[0], shape[1]) < 1 || shape[2] != 1 && shape[2] != 3 {
		return nil, fmt.Errorf("an image must be [height, width, 1 or 3], but the shape is %v", shape)
	}
	height, width, channels := shape[0], shape[1], shape[2]
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row.Images))
	}
	if columns*len(rows) > MaxImages {
		return nil, fmt.Errorf("a grid holds at most %d images, and this one has %d", MaxImages, columns*len(rows))
	}
	zoom := max(1, 96/height)
	gap := max(1, height*zoom/20)
	sheet := image.NewNRGBA(image.Rect(0, 0, columns*(width*zoom+gap), len(rows)*(height*zoom+gap)))
	for i := range sheet.Pix {
		sheet.Pix[i] = 0xff
	}
	for r, row := range rows {
		for c, pixels := range row.Images {
			if pixels == nil {
				continue
			}
			if len(pixels) != height*width*channels {
				return nil, fmt.Errorf("image %d of row %d has %d values, which is not the shape %v", c, r, len(pixels), shape)
			}
			for y := range height * zoom {
				for x := range width * zoom {
					pixel := pixels[(y/zoom*width+x/zoom)*channels:]
					level := func(channel int) uint8 { return uint8(255*min(max(pixel[channel%channels], 0), 1) + 0.5) }
					sheet.SetNRGBA(c*(width*zoom+gap)+x, r*(height*zoom+gap)+y, color.NRGBA{level(0), level(1), level(2), 0xff})
				}
			}
		}
	}
	return sheet, needData(columns)
}
