package plotting

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is a vg.Canvas with Unicode text. gonum's own knows only Windows-1252, which has no Greek.
// fpdf takes y downwards and writes it upwards, so at undoes that, and transforms act in PDF's own space.
type pdfCanvas struct {
	doc           *fpdf.Fpdf
	width, height vg.Length
	// pen is the current state, and saved those that Push put aside.
	pen    pen
	saved  []pen
	images int
}

type pen struct {
	color  color.NRGBA
	width  float64
	dashes []float64
	phase  float64
}

func newPDF(width, height vg.Length) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	doc.SetCatalogSort(true) // With fixed dates, the same figure gives the same bytes.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddPage()
	c := &pdfCanvas{doc: doc, width: width, height: height}
	vg.Initialize(c)
	return c
}

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.width, c.height }
func (c *pdfCanvas) SetLineWidth(width vg.Length)    { c.pen.width = width.Points() }
func (c *pdfCanvas) Scale(x, y float64)              { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) SetLineDash(dashes []vg.Length, phase vg.Length) {
	c.pen.dashes, c.pen.phase = nil, phase.Points()
	for _, dash := range dashes {
		c.pen.dashes = append(c.pen.dashes, dash.Points())
	}
}

func (c *pdfCanvas) SetColor(of color.Color) {
	if of == nil {
		of = color.Black
	}
	c.pen.color = color.NRGBAModel.Convert(of).(color.NRGBA)
}

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Push() {
	c.saved = append(c.saved, c.pen)
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.pen, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1]
	c.doc.TransformEnd()
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.pen.width > 0 {
		c.doc.SetLineWidth(c.pen.width)
		c.doc.SetDashPattern(c.pen.dashes, c.pen.phase)
		c.doc.SetDrawColor(c.ink())
		c.draw(path, "D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) {
	c.doc.SetFillColor(c.ink())
	c.draw(path, "F")
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if c.doc.GetFontDesc(face.Name(), "").Ascent == 0 {
		var file bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &file)
		c.doc.SetError(err)
		c.doc.AddUTF8FontFromBytes(face.Name(), "", file.Bytes())
	}
	c.doc.SetFont(face.Name(), "", face.Font.Size.Points())
	c.doc.SetFillColor(c.ink())
	c.doc.SetTextColor(c.ink())
	x, y := c.at(at)
	c.doc.Text(x, y, text)
}

func (c *pdfCanvas) DrawImage(area vg.Rectangle, picture image.Image) {
	var file bytes.Buffer
	c.doc.SetError(png.Encode(&file, picture))
	c.images++
	name, options := fmt.Sprint(c.images), fpdf.ImageOptions{ImageType: "png"}
	c.doc.RegisterImageOptionsReader(name, options, &file)
	c.doc.SetAlpha(1, "Normal")
	x, y := c.at(vg.Point{X: area.Min.X, Y: area.Max.Y})
	c.doc.ImageOptions(name, x, y, area.Size().X.Points(), area.Size().Y.Points(), false, options, 0, "")
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}

func (c *pdfCanvas) at(p vg.Point) (x, y float64) { return p.X.Points(), (c.height - p.Y).Points() }

// ink sets the pen's opacity, and returns its colour.
func (c *pdfCanvas) ink() (r, g, b int) {
	c.doc.SetAlpha(float64(c.pen.color.A)/255, "Normal")
	return int(c.pen.color.R), int(c.pen.color.G), int(c.pen.color.B)
}

func (c *pdfCanvas) draw(path vg.Path, style string) {
	for _, part := range path {
		x, y := c.at(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			c.doc.ArcTo(x, y, part.Radius.Points(), part.Radius.Points(), 0, part.Start*180/math.Pi, (part.Start+part.Angle)*180/math.Pi)
		case vg.CurveComp:
			first, last := part.Control[0], part.Control[len(part.Control)-1]
			x1, y1 := c.at(first)
			x2, y2 := c.at(last)
			if len(part.Control) == 1 { // The cubic that equals a quadratic.
				x0, y0 := c.doc.GetXY()
				x1, y1, x2, y2 = (x0+2*x1)/3, (y0+2*y1)/3, (x+2*x2)/3, (y+2*y2)/3
			}
			c.doc.CurveBezierCubicTo(x1, y1, x2, y2, x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		}
	}
	c.doc.DrawPath(style)
}
