// Package screen shows progress in a notebook, a terminal or a log.
package screen

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"golang.org/x/term"

	"github.com/causalnb/causalnb/plotting"
)

// A Screen writes to standard error, except in a notebook.
type Screen struct {
	// Interval is how often it is worth drawing.
	Interval time.Duration
	// Say shows a line that stays, and Draw one that the next call replaces. curves may be nil.
	Say  func(line string)
	Draw func(line string, fraction float64, curves *plotting.Figure)
}

// New returns the screen that suits where the program runs, or one that shows nothing.
func New(quiet bool) Screen {
	switch stderr := int(os.Stderr.Fd()); {
	case quiet:
		return Screen{time.Hour, func(string) {}, func(string, float64, *plotting.Figure) {}}
	case gonbui.IsNotebook:
		return notebookScreen()
	case term.IsTerminal(stderr):
		return terminalScreen(stderr)
	}
	say := func(line string) { fmt.Fprintln(os.Stderr, line) }
	return Screen{5 * time.Second, say, func(line string, _ float64, _ *plotting.Figure) { say(line) }}
}

func notebookScreen() Screen {
	live := plotting.NewLive()
	draw := func(line string, fraction float64, curves *plotting.Figure) {
		_ = live.Update(line, fraction, curves) // A lost picture must not stop the training.
	}
	return Screen{700 * time.Millisecond, func(line string) { draw(line, 0, nil) }, draw}
}

func terminalScreen(fd int) Screen {
	const clearLine, barWidth = "\r\x1b[K", 20
	say := func(line string) { fmt.Fprintln(os.Stderr, clearLine+line) }
	return Screen{100 * time.Millisecond, say, func(line string, fraction float64, _ *plotting.Figure) {
		filled := int(fraction * barWidth)
		text := []rune(strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + line)
		if width, _, err := term.GetSize(fd); err == nil && width > 1 && len(text) >= width {
			text = text[:width-1] // A wrapped line could not be redrawn.
		}
		fmt.Fprint(os.Stderr, clearLine+string(text))
	}}
}
