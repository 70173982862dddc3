package plotting_test

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/plotting"
)

func line(x, y []float64) *plotting.Figure {
	return plotting.Lines(plotting.Axes{Title: "<b> & λ"}, plotting.Series{Name: "a", X: x, Y: y})
}

func TestSavesByExtension(t *testing.T) {
	figure, dir := line([]float64{0, 1}, []float64{2, 3}), t.TempDir()
	for name, want := range map[string]string{"a.svg": "&lt;b&gt; &amp; λ", "a.PDF": "%PDF", "a.png": "\x89PNG"} {
		NoError(t, figure.Save(filepath.Join(dir, name)))
		Contains(t, string(Must(os.ReadFile(filepath.Join(dir, name)))), want)
	}
	ErrorWith(t, figure.Save(filepath.Join(dir, "a.bmp")), "svg, pdf, png")
	picture := Must(png.Decode(bytes.NewReader(Must(figure.Size(3, 2).Render("png")))))
	if _, _, _, alpha := picture.At(0, 0).RGBA(); picture.Bounds().Dx() != 600 || alpha != 0xffff {
		t.Errorf("3 inches gave %v, with a ground of opacity %d", picture.Bounds(), alpha)
	}
}

func TestAnyFiniteDataDraws(t *testing.T) {
	Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(1e-12, 1e12), 1, 5).Draw(t, "values")
		axes := plotting.Axes{Title: "title", LogX: rapid.Bool().Draw(t, "log x"), LogY: rapid.Bool().Draw(t, "log y")}
		figure := plotting.Beside(plotting.Lines(axes, plotting.Series{X: values, Y: values, Spread: values}),
			plotting.Bars(axes, []string{"c"}, plotting.Samples{Values: [][]float64{values}}))
		if svg := string(Must(figure.Render("svg"))); strings.Contains(svg, "NaN") || !strings.Contains(svg, "title") {
			t.Fatalf("bad SVG: %s", svg)
		}
	})
}

func TestBadDataIsAnError(t *testing.T) {
	for want, figure := range map[string]*plotting.Figure{
		"1 x values, 2 y values": line([]float64{0}, []float64{1, 2}),
		"(0, NaN)":               line([]float64{0}, []float64{math.NaN()}),
		"nothing to plot":        line(nil, nil),
		"(0, 0) has no place":    plotting.Scatter(plotting.Axes{LogY: true}, plotting.Series{X: []float64{0}, Y: []float64{0}}),
		"[height, width":         plotting.Images("", []int{4}),
		"has 1 values":           plotting.Images("", []int{2, 2, 1}, plotting.ImageRow{Images: [][]float32{{0}}}),
	} {
		_, err := figure.Render("svg")
		ErrorWith(t, err, want)
	}
}

func TestTableTextStaysText(t *testing.T) {
	const name = "a_b | <script>$x$"
	table := plotting.NewTable(plotting.Cells{Header: []string{name}, Rows: [][]string{{name}}, Caption: name})
	for format, want := range map[string]string{"html": "a_b | &lt;script&gt;$x$", "md": `a\_b \| \<script>\$x\$`, "txt": name} {
		if got := string(Must(table.Render(format))); strings.Count(got, want) != 3 {
			t.Errorf("%s gave %s", format, got)
		}
	}
}
