package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/causalnb/causalnb/internal/home"
	. "github.com/causalnb/causalnb/internal/testenv"
)

// installedREPL is the installation's own command, run in an empty folder with an empty run store.
func installedREPL(t *testing.T) *exec.Cmd {
	_, err := os.Stat(home.Installed("archives", "importcfg"))
	Need(t, err)
	command := exec.Command(home.Installed("bin", "causalnb"), "repl")
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), home.RunsEnv+"="+t.TempDir(), "CAUSALNB_HISTORY="+filepath.Join(t.TempDir(), "history"), "TERM=xterm", "GOPROXY=off")
	return command
}

// transcript runs the lines that start with > or . as a script, and holds its output to the others.
func transcript(t *testing.T, text string) (stderr string, err error) {
	var script, want, problems strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, "\n")) {
		if strings.IndexAny(line, ">.") == 0 {
			script.WriteString(line[2:])
		} else {
			want.WriteString(line)
		}
	}
	command := installedREPL(t)
	command.Stdin, command.Stderr = strings.NewReader(script.String()), &problems
	got, err := command.Output()
	if string(got) != want.String() {
		t.Errorf("the script printed:\n%s\nin place of:\n%s\n%s", got, &want, &problems)
	}
	return problems.String(), err
}

func TestValuesLastFromLineToLine(t *testing.T) {
	stderr, err := transcript(t, `
> 1 + 1
2
> x := 2
> y := x * 2
> x = x + 1
> x; y
3
4
> p, drawn := &x, time.Now().UnixNano()
> again := drawn
> *p = 10
> x; drawn == again
10
true
> x := fmt.Sprint(x)
> x; *p
"10"
10
> type counter struct{ n int }
> func (c *counter) add() int { c.n++; return c.n }
> all := []any{&counter{}}
> for range 2 {
.   all[0].(*counter).add()
. }
> all[0].(*counter).add()
3
> twice := func(n int) int { return n * y / 2 }
> twice(4)
8
> t := tensors.FromValue([][]float32{{1, 2}, {3, 4}})
> t
(Float32)[2, 2]
[1 2]
[3 4]
> import "net/url"
> url.QueryEscape("a b")
"a+b"
> ch := make(chan int)
> type counter int
> strconv.Atoi("seven")
> "not reached"
`)
	Contains(t, stderr, "ch is not kept: it holds a value of type chan int", "all is not kept", "invalid syntax", "line 27")
	if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 1 {
		t.Errorf("a script that fails ended with %v", err)
	}
}

func TestTasksAndRunsAreKeptByKey(t *testing.T) {
	stderr, err := transcript(t, `
> steps, scale := 5, 1.0
> func logits(s *nets.Scope, x *graph.Node) *graph.Node { return graph.MulScalar(nets.Dense(s, x, 2), scale) }
> task := datasets.Synthetic()
> runs := map[string]*lab.Run{"mine": lab.Fit(task, trainer.Custom{Recipe: trainer.Adam(0.1, trainer.Steps(steps)), Predict: logits,
.   Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
.     return []trainer.Term{{Name: "loss of mine", Weight: 1, Value: graph.Square(logits(s, b.X))}}
.   }})}
> steps = 9
> x := lab.Must(task.Split("val")).X.Head(2)
> lab.Must(runs["mine"].Result()).Steps; runs["mine"].Task() == task; x
5
true
2 inputs of shape [8]
> lab.Curves(runs["mine"])
Plot saved to plots/plot-1.png
> scale = 2
> runs["mine"]
`)
	Contains(t, stderr, "has changed since it was first used")
	if err == nil || strings.Count(stderr, "steps in") != 1 {
		t.Errorf("the run should train once, and the script fail: %v\n%s", err, stderr)
	}
}

// A terminal is a pseudo-terminal with the REPL in it.
type terminal struct {
	*testing.T
	keys   *os.File
	lock   sync.Mutex
	unread string
}

// press sends keys, and waits for the texts in turn.
func (t *terminal) press(keys string, texts ...string) {
	t.Helper()
	Must(t.keys.WriteString(keys))
	for _, text := range texts {
		for deadline := time.Now().Add(2 * time.Minute); !t.skipPast(text); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("after %q, there is no %q in %q", keys, text, t.unread)
			}
		}
	}
}

func (t *terminal) skipPast(text string) (found bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if _, after, found := strings.Cut(t.unread, text); found {
		t.unread = after
		return true
	}
	return false
}

func (t *terminal) Write(output []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.unread += string(output)
	return len(output), nil
}

func TestREPLInAPseudoTerminal(t *testing.T) {
	const up, interrupt, end, prompt = "\x1b[A", "\x03", "\x04", ">>> "
	command := installedREPL(t)
	screen := &terminal{T: t, keys: Must(pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 200}))}
	t.Cleanup(func() { _ = screen.keys.Close() })
	go func() { _, _ = io.Copy(screen, screen.keys) }()
	enter := func(line string, texts ...string) {
		screen.press(line+"\r", append(append([]string{"\n"}, texts...), prompt)...)
	}

	screen.press("", prompt)
	enter("total := 40")
	screen.press("for range 2 {\r", "... ")
	screen.press("\ttotal++\r", "\n", "... ")
	enter("}")
	enter(up)
	enter("tot\t", "44\r\n")
	enter("nothing", "Error: undefined: nothing")
	screen.press("half a line"+interrupt, "\n", prompt)
	enter("?lab.Fit", "Fit declares a run")
	screen.press("task := datasets.Synthe\t", "tic")
	enter("()")
	screen.press("fmt.Println(task.Na\t", "me")
	enter("())", "synthetic\r\n")
	screen.press("csg.New(func(c *csg.Settings) { c.Bat\t", "Batch")
	screen.press(interrupt, "\n", prompt)
	enter("?task.Split", "by name")

	screen.press("total = 0; fmt.Println(6 * 111); for {}\r", "666")
	screen.press(interrupt, "no name has changed", prompt)
	screen.press("total = 0; for { task.Name() }\r", "\n")
	time.Sleep(100 * time.Millisecond) // It is most likely still compiling.
	screen.press(interrupt, "no name has changed", prompt)
	enter(fmt.Sprintf("long := lab.Fit(task, csg.New(csg.Plain, func(c *csg.Settings) { c.Length = trainer.Steps(%d) }))", 10_000_000))
	screen.press("long\r", "s left")
	screen.press(interrupt, "interrupted at step", prompt)
	enter("total", "44\r\n")
	enter("lab.ScoreFields(bounds.Correlated(1, 0), bounds.Correlated(1, 0.5))", "Plot saved to plots/plot-1.png")
	screen.press(end)
	NoError(t, command.Wait())
	Contains(t, string(Must(os.ReadFile(filepath.Join(command.Dir, "plots", "plot-1.png")))), "PNG")
}
