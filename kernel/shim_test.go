package kernel

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
)

func TestAddImports(t *testing.T) {
	for body, want := range map[string]struct {
		added    string
		complete bool
	}{
		"func main() { lab.Show(graph.Add) }":               {`; import "github.com/gomlx/gomlx/core/graph"; import "` + module + `/lib/lab"`, true},
		"var store struct{ A int }\nvar b = store.A":        {"", true},
		"import \"fmt\"\nvar a = fmt.Sprint()":              {"", true},
		"import \"fmt\"":                                    {"", false},
		"import \"example.com/lab\"\nvar a = lab.X":         {"", false},
		"var a, b = os.Args, url.Values{}":                  {`; import "os"`, false},
		"func main() { fmt.\n}":                             {`; import "fmt"`, false},
		"func main() {":                                     {"", false},
		"func f(eval fmt.Stringer) { _ = eval.String() }\n": {`; import "fmt"`, true},
	} {
		got, complete := addImports([]byte("package main\n" + body))
		if string(got) != "package main"+want.added+"\n"+body || complete != want.complete {
			t.Errorf("%q gave %q, complete %v", body, got, complete)
		}
	}
}

func TestEveryLibraryPackageIsPreloaded(t *testing.T) {
	for _, dir := range Must(filepath.Glob("../lib/*")) {
		if !slices.Contains(preloaded, module+strings.TrimPrefix(dir, "..")) {
			t.Errorf("%s is not in the import table", dir)
		}
	}
}
