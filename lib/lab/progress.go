package lab

import (
	"fmt"
	"os"
	"time"

	"github.com/causalnb/causalnb/internal/screen"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

// progress reports one run's training.
type progress struct {
	title  string
	screen screen.Screen
	record store.Record
	device string
	drawn  time.Time
}

func newProgress(title string, quiet bool) *progress {
	return &progress{title: title, screen: screen.New(quiet)}
}

func (p *progress) note(text string) { p.screen.Say(p.title + ": " + text) }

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
	if time.Since(p.drawn) < p.screen.Interval {
		return
	}
	line := fmt.Sprintf("step %d of %d", state.Step, p.record.Steps)
	var curves *plotting.Figure
	if len(state.History) > 0 {
		line += fmt.Sprintf(", loss %.4g", state.History[len(state.History)-1].Terms[trainer.TotalLoss])
		curves = plotting.Lazy(func() (*plotting.Figure, error) {
			return curveFigure(p.record.Spec, []namedHistory{{"", state.History}}), nil
		})
	}
	if validation := validationCurve(p.record.Spec, state.History); len(validation.Y) > 0 {
		line += fmt.Sprintf(", validation %s %.4g", eval.Metric(p.record.Spec), validation.Y[len(validation.Y)-1])
	}
	line += fmt.Sprintf(", %.0f s left: %s", state.Seconds/float64(state.Step)*float64(p.record.Steps-state.Step), p.title)
	p.screen.Draw(line, float64(state.Step)/float64(p.record.Steps), curves)
	p.drawn = time.Now()
}

func (p *progress) finish(state trainer.State) {
	steps := fmt.Sprint(state.Step)
	if state.Step < p.record.Steps {
		steps = fmt.Sprintf("stopped after %d of %d", state.Step, p.record.Steps)
	}
	p.note(fmt.Sprintf("%s steps in %.1f s on %s", steps, state.Seconds, p.device))
}
