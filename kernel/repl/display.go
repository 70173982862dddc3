package repl

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/term"

	"github.com/causalnb/causalnb/internal/jupyter"
)

// A display puts a line's outputs on the terminal, and its plots in a folder.
type display struct {
	plots string
	// live is the last progress, which is drawn over on a terminal, and is printed only at its end elsewhere.
	live string
	// midLine says that standard output does not end in a line break.
	midLine bool
	// panicked hides the stack that follows a panic, since it is of a program that the user has not seen.
	panicked bool
}

var stackStart = regexp.MustCompile(`(?m)^goroutine \d+ .*\[`)

func (d *display) show(output jupyter.Output) {
	if output.Live {
		d.progress(output.Text)
		return
	}
	d.endProgress()
	switch {
	case output.PNG != nil:
		if path, err := d.save(output.PNG); err != nil {
			d.warn("the plot could not be saved: " + err.Error())
		} else {
			d.print("Plot saved to " + path + "\n")
		}
	case output.Stream == "stdout":
		d.print(output.Text)
	case output.Stream == "":
		d.print(strings.TrimSuffix(output.Text, "\n") + "\n")
	case !d.panicked:
		parts := stackStart.Split(output.Text, 2)
		d.panicked = len(parts) > 1
		fmt.Fprint(os.Stderr, exitReport.ReplaceAllString(parts[0], ""))
	}
}

// exitReport is GoNB's own line about a program that failed.
var exitReport = regexp.MustCompile(`(?m)^(\^C)?(exit status \d+|signal: \w+)\n?`)

func (d *display) print(text string) {
	if fmt.Print(text); text != "" {
		d.midLine = !strings.HasSuffix(text, "\n")
	}
}

func (d *display) warn(text string) { fmt.Fprintln(os.Stderr, text) }

func (d *display) progress(text string) {
	if strings.Contains(d.live, " steps in ") { // One run has ended, and another begins.
		d.endProgress()
	}
	d.live = text
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		fmt.Fprintf(os.Stderr, "\r\x1b[K%.*s", max(width-1, 40), text)
	}
}

func (d *display) endProgress() {
	if d.live != "" && term.IsTerminal(int(os.Stderr.Fd())) {
		d.live = "\r\x1b[K" + d.live
	}
	if d.live != "" {
		d.warn(d.live)
	}
	d.live = ""
}

// finish leaves the cursor at the start of a line, where the prompt would otherwise overwrite some output.
func (d *display) finish() {
	if d.endProgress(); d.midLine && term.IsTerminal(int(os.Stdout.Fd())) {
		d.print("\n")
	}
	d.panicked = false
}

// save never overwrites a plot of an earlier session.
func (d *display) save(png []byte) (string, error) {
	if err := os.MkdirAll(d.plots, 0o755); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		file, err := os.OpenFile(filepath.Join(d.plots, fmt.Sprintf("plot-%d.png", n)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(png)
		return file.Name(), errors.Join(err, file.Close())
	}
}
