package plotting_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/plotting"
)

func tableOf(names ...string) *plotting.Table {
	cells := plotting.Cells{Header: names[:1], Caption: names[0], Bold: map[[2]int]bool{{0, 1}: true}}
	for _, name := range names {
		cells.Rows = append(cells.Rows, []string{name, "-1.5"})
	}
	return plotting.NewTable(cells)
}

func TestTableTextStaysText(t *testing.T) {
	const name = "a_b | <script>$x$"
	for format, want := range map[string][2]string{
		"html": {"a_b | &lt;script&gt;$x$", "<b>-1.5</b>"},
		"md":   {`a\_b \| \<script>\$x\$`, "**-1.5**"},
		"tex":  {`a\_b \textbar{} \textless{}script\textgreater{}\$x\$`, `\textbf{`},
		"txt":  {name, "-1.5*"},
	} {
		if got := string(Must(tableOf(name).Render(format))); strings.Count(got, want[0]) != 3 || !strings.Contains(got, want[1]) {
			t.Errorf("%s gave %s", format, got)
		}
	}
}

func TestCSVHasNoFormulas(t *testing.T) {
	rows := Must(csv.NewReader(bytes.NewReader(Must(tableOf("=1+1", "\t@SUM(1)", `a, "b"`).Render("csv")))).ReadAll())
	for i, want := range []string{"'=1+1", "'@SUM(1)", `a, "b"`} {
		if rows[i+1][0] != want || rows[i+1][1] != "-1.5" {
			t.Errorf("row %d is %q, want %q and a number", i, rows[i+1], want)
		}
	}
}

// run skips the test if the program is missing, except under `make test-all`.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CAUSALNB_TEST_ALL") == "" {
		t.Skipf("needs %s", program)
	}
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", program, err, output)
	}
	return string(output)
}

func pdfText(t *testing.T, path string) string { return run(t, "", "pdftotext", path, "-") }

func TestLaTeXCompilesAndPrintsTheNames(t *testing.T) {
	dir := t.TempDir()
	printed := []string{"& <c> 50%", "=1+1", `[x] \input{y} #1 $`, "*a--b"}
	NoError(t, tableOf(append([]string{"a_b & <c> 50%", "x′ → λ ± é ^~ 日本"}, printed[1:]...)...).Save(filepath.Join(dir, "table.tex")))
	NoError(t, os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(`\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}`), 0o644))
	run(t, dir, "pdflatex", "-halt-on-error", "paper.tex")
	Contains(t, pdfText(t, filepath.Join(dir, "paper.pdf")), printed...)
}
