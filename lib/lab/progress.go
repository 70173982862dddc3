package lab

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"golang.org/x/term"

	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

// progress reports one run's training to a notebook, a terminal or a log. Only standard error is written to.
type progress struct {
	title  string
	screen screen
	record store.Record
	device string
	drawn  time.Time
}

// A screen is somewhere to show progress.
type screen struct {
	interval time.Duration
	// say shows a line that stays, and draw one that the next call replaces.
	say  func(line string)
	draw func(line string, fraction float64, curves *plotting.Figure)
}

func newProgress(title string, quiet bool) *progress {
	p := &progress{title: title}
	switch stderr := int(os.Stderr.Fd()); {
	case quiet:
		p.screen = screen{time.Hour, func(string) {}, func(string, float64, *plotting.Figure) {}}
	case gonbui.IsNotebook:
		p.screen = notebookScreen()
	case term.IsTerminal(stderr):
		p.screen = terminalScreen(stderr)
	default:
		say := func(line string) { fmt.Fprintln(os.Stderr, line) }
		p.screen = screen{5 * time.Second, say, func(line string, _ float64, _ *plotting.Figure) { say(line) }}
	}
	return p
}

func notebookScreen() screen {
	live := plotting.NewLive()
	draw := func(line string, fraction float64, curves *plotting.Figure) {
		_ = live.Update(line, fraction, curves) // A lost picture must not stop the training.
	}
	return screen{700 * time.Millisecond, func(line string) { draw(line, 0, nil) }, draw}
}

func terminalScreen(fd int) screen {
	const clearLine, barWidth = "\r\x1b[K", 20
	say := func(line string) { fmt.Fprintln(os.Stderr, clearLine+line) }
	return screen{100 * time.Millisecond, say, func(line string, fraction float64, _ *plotting.Figure) {
		filled := int(fraction * barWidth)
		text := []rune(strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + line)
		if width, _, err := term.GetSize(fd); err == nil && width > 1 && len(text) >= width {
			text = text[:width-1] // A wrapped line could not be redrawn.
		}
		fmt.Fprint(os.Stderr, clearLine+string(text))
	}}
}

func (p *progress) note(text string) { p.screen.say(p.title + ": " + text) }

// warn is shown even when progress is off.
func (p *progress) warn(text string) { fmt.Fprintln(os.Stderr, p.title+": "+text) }

func (p *progress) start(record store.Record, reason string, from int) {
	p.record, p.device, p.drawn = record, fmt.Sprintf("%s (%s)", record.Device, reason), time.Now()
	if record.ResumedAt > 0 {
		p.device += fmt.Sprintf(", resumed at step %d", record.ResumedAt)
	} else if from > 0 {
		p.device += fmt.Sprintf(", the first %d steps shared with another run", from)
	}
	p.note("training on " + p.device)
}

func (p *progress) update(state trainer.State) {
	if time.Since(p.drawn) < p.screen.interval || len(state.History) == 0 {
		return
	}
	line := fmt.Sprintf("step %d of %d, loss %.4g", state.Step, p.record.Steps, state.History[len(state.History)-1].Terms[trainer.TotalLoss])
	if validation := validationCurve(p.record.Spec, state.History); len(validation.Y) > 0 {
		line += fmt.Sprintf(", validation %s %.4g", eval.Metric(p.record.Spec), validation.Y[len(validation.Y)-1])
	}
	line += fmt.Sprintf(", %.0f s left: %s", state.Seconds/float64(state.Step)*float64(p.record.Steps-state.Step), p.title)
	curves := plotting.Lazy(func() (*plotting.Figure, error) {
		return curveFigure(p.record.Spec, []namedHistory{{"", state.History}}), nil
	})
	p.screen.draw(line, float64(state.Step)/float64(p.record.Steps), curves)
	p.drawn = time.Now()
}

func (p *progress) finish(state trainer.State) {
	steps := fmt.Sprint(state.Step)
	if state.Step < p.record.Steps {
		steps = fmt.Sprintf("stopped after %d of %d", state.Step, p.record.Steps)
	}
	p.note(fmt.Sprintf("%s steps in %.1f s on %s", steps, state.Seconds, p.device))
}
