package plotting

import (
	"regexp"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var script = regexp.MustCompile(`[_^]\{[^{}]+\}`)

// scripted is a text handler that sets _{…} as a subscript and ^{…} as a superscript. All else is plain text.
type scripted struct{ text.Plain }

// A span is text in one size, raised above the baseline.
type span struct {
	text string
	face font.Face
	rise vg.Length
}

func (h scripted) spans(line string, in font.Font) []span {
	const shrink = 0.72
	var spans []span
	scripts := script.FindAllString(line, -1)
	for i, plain := range script.Split(line, -1) {
		spans = append(spans, span{plain, h.Fonts.Lookup(in, in.Size), 0})
		if i < len(scripts) {
			marked := scripts[i]
			spans = append(spans, span{marked[2 : len(marked)-1], h.Fonts.Lookup(in, shrink*in.Size), in.Size * map[byte]vg.Length{'_': -0.16, '^': 0.36}[marked[0]]})
		}
	}
	return spans
}

func (h scripted) Box(line string, in font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Plain.Box("", in)
	for _, s := range h.spans(line, in) {
		width += s.face.Width(s.text)
	}
	return width, height, depth
}

// Draw places lines where text.Plain does.
func (h scripted) Draw(c vg.Canvas, content string, style text.Style, at vg.Point) {
	if !script.MatchString(content) {
		h.Plain.Draw(c, content, style, at)
		return
	}
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	c.Translate(at)
	c.Rotate(style.Rotation)
	lines := h.Lines(content)
	bottom := style.Height(content)*vg.Length(style.YAlign) - h.Extents(style.Font).Ascent
	for i, line := range lines {
		x, y := vg.Length(style.XAlign)*style.Width(line), bottom+vg.Length(len(lines)-i)*style.Font.Size
		for _, s := range h.spans(line, style.Font) {
			c.FillString(s.face, vg.Point{X: x, Y: y + s.rise}, s.text)
			x += s.face.Width(s.text)
		}
	}
}
