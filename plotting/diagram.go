package plotting

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	maxVertices            = 200
	vertexRadius vg.Length = 14
)

// A Vertex is a node of a directed graph. Its parents come before it.
type Vertex struct {
	Name    string
	Parents []string
	// Hidden draws it and its arrows dashed, Square as a box, and Marked in colour.
	Hidden, Square, Marked bool
}

// Diagram draws a directed graph from left to right, with each vertex just before its first child.
func Diagram(title string, vertices ...Vertex) *Figure {
	return newFigure(func() (drawing, error) {
		if len(vertices) > maxVertices {
			return drawing{}, fmt.Errorf("a diagram holds at most %d vertices, and this one has %d", maxVertices, len(vertices))
		}
		places, columns, rows, err := layOut(vertices)
		heading := textStyle(titleSize)
		heading.XAlign, heading.YAlign = draw.XCenter, draw.YTop
		width := max(0.85*vg.Inch*vg.Length(columns), heading.Width(title)+4*margin)
		return drawing{title: title, data: vertices, width: width, height: 0.7*vg.Inch*vg.Length(rows) + 0.4*vg.Inch, paint: func(c draw.Canvas) {
			c.FillText(heading, vg.Point{X: c.Center().X, Y: c.Max.Y}, title)
			c.Max.Y -= 2 * titleSize
			at := func(name string) vg.Point {
				return vg.Point{X: c.Min.X + c.Size().X*(places[name].X+0.5)/vg.Length(columns), Y: c.Min.Y + c.Size().Y*(places[name].Y+0.5)/vg.Length(rows)}
			}
			for _, v := range vertices {
				for _, parent := range vertices {
					if slices.Contains(v.Parents, parent.Name) {
						inLine := places[v.Name].Y == places[parent.Name].Y && places[v.Name].X > places[parent.Name].X+1
						drawEdge(c, parent.stroke(), at(parent.Name), at(v.Name), inLine)
					}
				}
				v.draw(c, at(v.Name))
			}
		}}, err
	})
}

// layOut gives each vertex a column and a row. Visible ones fill a column from the bottom, and hidden ones go above them.
func layOut(vertices []Vertex) (places map[string]vg.Point, columns, rows int, err error) {
	column := map[string]int{}
	for _, v := range vertices {
		depth := 0
		for _, parent := range v.Parents {
			before, ok := column[parent]
			if !ok {
				return nil, 0, 0, fmt.Errorf("the parent %q does not come before %q", parent, v.Name)
			}
			depth = max(depth, before+1)
		}
		column[v.Name], columns = depth, max(columns, depth+1)
	}
	for _, v := range slices.Backward(vertices) {
		latest := columns
		for _, child := range vertices {
			if slices.Contains(child.Parents, v.Name) {
				latest = min(latest, column[child.Name]-1)
			}
		}
		if latest < columns {
			column[v.Name] = latest
		}
	}
	places = map[string]vg.Point{}
	filled := make([]int, columns)
	for _, hidden := range []bool{false, true} {
		floor := rows
		for _, v := range vertices {
			if x := column[v.Name]; v.Hidden == hidden {
				y := max(filled[x], floor)
				places[v.Name], filled[x], rows = vg.Point{X: vg.Length(x), Y: vg.Length(y)}, y+1, max(rows, y+1)
			}
		}
	}
	return places, columns, rows, needData(len(vertices))
}

func (v Vertex) stroke() draw.LineStyle {
	if v.Hidden {
		return draw.LineStyle{Color: axisColor, Width: 1, Dashes: []vg.Length{3, 2}}
	}
	return draw.LineStyle{Color: ink, Width: 1}
}

func (v Vertex) draw(c draw.Canvas, centre vg.Point) {
	var outline vg.Path
	if half := (vg.Point{X: 0.75 * vertexRadius, Y: 0.75 * vertexRadius}); v.Square {
		outline = vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()
	} else {
		outline.Move(centre.Add(vg.Point{X: vertexRadius}))
		outline.Arc(centre, vertexRadius, 0, 2*math.Pi)
	}
	if c.SetColor(color.White); v.Marked {
		c.SetColor(seriesColor(1, 0.45))
	}
	c.Fill(outline)
	c.SetLineStyle(v.stroke())
	c.Stroke(outline)
	label := textStyle(labelSize)
	label.XAlign, label.YAlign = draw.XCenter, draw.YCenter
	c.FillText(label, centre, v.Name)
}

// drawEdge joins two vertices' rims. It dips under any that stand in line between them.
func drawEdge(c draw.Canvas, style draw.LineStyle, from, to vg.Point, dip bool) {
	control := from.Add(to).Scale(0.5)
	if dip {
		control.Y -= 2.6 * vertexRadius
	}
	start, end := from.Add(toward(from, control, vertexRadius)), to.Add(toward(to, control, vertexRadius+1))
	var path vg.Path
	path.Move(start)
	path.QuadTo(control, end)
	c.SetLineStyle(style)
	c.Stroke(path)
	drawArrowhead(c, style.Color, control, end, 6)
}

func drawArrowhead(c draw.Canvas, fill color.Color, from, tip vg.Point, size vg.Length) {
	back := toward(tip, from, size)
	side := vg.Point{X: -back.Y, Y: back.X}.Scale(0.38)
	c.FillPolygon(fill, []vg.Point{tip, tip.Add(back).Add(side), tip.Add(back).Sub(side)})
}

// toward is a step of the given length from a to b.
func toward(a, b vg.Point, length vg.Length) vg.Point {
	step := b.Sub(a)
	return step.Scale(length / vg.Length(math.Hypot(float64(step.X), float64(step.Y))))
}
