package kernel

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/causalnb/causalnb/internal/jupyter"
	. "github.com/causalnb/causalnb/internal/testenv"
)

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")

// A block is a cell, which is compiled, or else a cell for a stock GoNB, a program or a REPL's lines, which are run.
func TestTheDocsCodeWorks(t *testing.T) {
	proxy := os.Getenv("GOPROXY")
	needInstallation(t)
	cells := Must(Start())
	defer cells.Close()
	for _, page := range append(Must(filepath.Glob("../docs/*.md")), "../README.md") {
		for _, block := range goBlock.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
			t.Run(filepath.Base(page), func(t *testing.T) {
				switch code := block[1]; {
				case strings.HasPrefix(code, "%env"):
					t.Setenv("GOPROXY", proxy) // A stock GoNB calls `go get`.
					runInStockGoNB(t, code)
				case strings.HasPrefix(code, "package main"):
					runAsProgram(t, code)
				case strings.HasPrefix(code, ">>> "):
					runInREPL(t, code)
				default:
					declarations, statements, _ := strings.Cut(code, "%%\n")
					runCell(t, cells, "%reset")
					runCell(t, cells, declarations+"\nfunc unused() {\n"+statements+"}")
				}
			})
		}
	}
}

func runCell(t *testing.T, client *jupyter.Client, code string) string {
	var printed strings.Builder
	if err := client.Execute(code, func(output jupyter.Output) { printed.WriteString(output.Text) }); err != nil {
		t.Fatalf("%v\n%s\n%s", err, &printed, code)
	}
	return printed.String()
}

func runInStockGoNB(t *testing.T, code string) {
	client := Must(StartStock())
	defer client.Close()
	Contains(t, runCell(t, client, strings.ReplaceAll(code, "/path/to/causalnb", sourceDir())), "ERM", "Figure:")
}

func runAsProgram(t *testing.T, code string) {
	dir := t.TempDir()
	NoError(t, errors.Join(initWorkspace(dir, "example.com/mine"), os.WriteFile(filepath.Join(dir, "main.go"), []byte(code), 0o644)))
	Contains(t, Must(output(dir, cellEnvironment(), toolPath("go"), "run", noDebugInfo, ".")), "val")
}

// runInREPL takes the lines after the prompts, and expects the others.
func runInREPL(t *testing.T, session string) {
	var script, want strings.Builder
	for line := range strings.Lines(session) {
		if input, found := strings.CutPrefix(line, ">>> "); found {
			script.WriteString(input)
		} else {
			want.WriteString(line)
		}
	}
	command := exec.Command(commandPath(), "repl")
	command.Dir, command.Stdin = t.TempDir(), strings.NewReader(script.String())
	Contains(t, string(Must(command.Output())), want.String())
}
