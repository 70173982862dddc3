package plotting_test

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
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

var fonts = regexp.MustCompile(`base64,[^)]+`)

func TestAnyFiniteDataDraws(t *testing.T) {
	Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(1e-12, 1e12), 1, 5).Draw(t, "values")
		axes := plotting.Axes{Title: "title", LogX: rapid.Bool().Draw(t, "log x"), LogY: rapid.Bool().Draw(t, "log y")}
		figure := plotting.Beside(plotting.Lines(axes, plotting.Series{X: values, Y: values, Spread: values}),
			plotting.Bars(axes, []string{"c"}, plotting.Samples{Values: [][]float64{values}}))
		if svg := string(Must(figure.Render("svg"))); strings.Contains(fonts.ReplaceAllString(svg, ""), "NaN") || !strings.Contains(svg, "title") {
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

func TestVectorFiguresEmbedTheirFonts(t *testing.T) {
	figure := plotting.Lines(plotting.Axes{X: "σ_{μ}^{2}"}, plotting.Series{Name: "λ", X: []float64{0, 1}, Y: []float64{2, 3}}).OneColumn()
	Contains(t, string(Must(figure.Render("svg"))), "@font-face", `width="234pt"`, ">μ<")
	Contains(t, string(Must(figure.Render("pdf"))), "/FontFile2", "/MediaBox [0 0 234.00")
	path := filepath.Join(t.TempDir(), "figure.pdf")
	NoError(t, figure.From(plotting.Source{Key: "abc", Device: "go"}).Save(path))
	Contains(t, string(Must(os.ReadFile(path+".json"))), `"key":"abc"`, `"device":"go"`, "[2,3]")
	Contains(t, pdfText(t, path), "σ", "μ", "λ")
}
