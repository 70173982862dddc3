package kernel

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
)

func needAll(t *testing.T) {
	if os.Getenv("CAUSALNB_TEST_ALL") == "" {
		t.Skip("it is long: run `make test-all`")
	}
}

// eachNotebook runs those that match a pattern, each from an empty run store, and checks what they print.
func eachNotebook(t *testing.T, pattern string, check func(t *testing.T, printed string)) {
	long := regexp.MustCompile(`(notebooks/pa(cs|per-tables)|tutorials/0[69]-.*)\.ipynb`)
	for _, path := range Must(filepath.Glob(pattern)) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if needInstallation(t); long.MatchString(path) {
				needAll(t)
			}
			var text strings.Builder
			NoError(t, RunNotebook(path, Outputs{Text: &text}))
			check(t, text.String())
		})
	}
}

func TestShippedNotebooksRun(t *testing.T) {
	eachNotebook(t, "../notebooks/*.ipynb", func(t *testing.T, printed string) { Contains(t, printed, "Figure:", "ERM") })
}

// quoted has the numbers that a lesson's prose relies on, as its cells print them.
var quoted = map[string][]string{
	"01": {"Hello, again 0", "gradient descent  a = 1.0086, b = 1.9829", "least squares     a = 1.0086, b = 1.9829"},
	"02": {"val       100.0%"},
	"03": {"seeing  0.94", "doing   0.70", "seeing 0.46, doing 0.70"},
	"04": {"ours -1.534, library [-1.534]", "ours -11.008, library [-11.008]", "-0.52 under the training prior, 0.75 under"},
	"05": {"the ELBO is -2.266. The evidence is -2.266"},
	"06": {"ours [ 0.213  0.212], the library's [ 0.213  0.212]"},
	"07": {"ours 81.2, the library's closed form 81.2", "ours 8.5, the library's closed form 8.5", "ρ = 1.0: not identified", "(vacuous)"},
	"08": {"the formula 0.70, the true effect 0.70"},
	"10": {"figure.pdf.json", `\toprule`},
}

func TestLessonsRunWithTheirExercisesUnsolved(t *testing.T) {
	eachNotebook(t, "../tutorials/*.ipynb", func(t *testing.T, printed string) {
		if Contains(t, printed, append(quoted[path.Base(t.Name())[:2]], "Figure:")...); strings.Count(printed, "○ Not tried") != 2 {
			t.Errorf("two exercises should be left to do:\n%s", printed)
		}
	})
}

func TestSolutionsAreRight(t *testing.T) {
	eachNotebook(t, "../tutorials/solutions/*.ipynb", func(t *testing.T, printed string) {
		if strings.Count(printed, "✓") != 2 {
			t.Errorf("both answers should be right:\n%s", printed)
		}
	})
}

func TestSiteLinksItsPages(t *testing.T) {
	needInstallation(t)
	site := t.TempDir()
	NoError(t, BuildSite(filepath.Dir(writeNotebook(t, "%%\nfmt.Println(6 * 7)")), site, false, io.Discard))
	Contains(t, string(Must(os.ReadFile(filepath.Join(site, "index.html")))), `href="./my%20%5Bfirst%5D%20notebook.html"`)
	Contains(t, string(Must(os.ReadFile(filepath.Join(site, "my [first] notebook.html")))), "42")
}
