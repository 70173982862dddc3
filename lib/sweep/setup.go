package sweep

import (
	"fmt"
	"math"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/trainer"
)

// A source is a loaded task.
type source struct {
	task *datasets.Task
	data *datasets.Data
	// questions holds lab.Question for each split.
	questions map[string]string
	// without holds the task less each environment, for LeaveOneOut.
	without []*source
}

func (p *Plan) newSource(task *datasets.Task) (*source, error) {
	if p.sweep.HoldOut != 0 {
		task = task.HoldOut(p.sweep.HoldOut)
	}
	s, err := loadSource(task)
	if err != nil {
		return nil, err
	}
	switch p.sweep.Selection {
	case Validation:
		return s, p.checkMetric(s, "val")
	case LeaveOneOut:
		if len(s.data.Environments) < 2 {
			return nil, fmt.Errorf("%s needs at least two environments, and task %s has %d", LeaveOneOut, task.Name(), len(s.data.Environments))
		}
		for _, environment := range s.data.Environments {
			less, err := loadSource(task.LeaveOut(environment))
			if err == nil {
				err = p.checkMetric(less, datasets.LeftOut)
			}
			if s.without = append(s.without, less); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func loadSource(task *datasets.Task) (*source, error) {
	data, err := task.Data()
	if err != nil {
		return nil, err
	}
	s := &source{task: task, data: data, questions: map[string]string{}}
	for _, split := range data.Scored() {
		s.questions[split.Name] = lab.Question(split)
	}
	return s, nil
}

// checkMetric finds out before any training whether a split has the labels that the metric needs.
func (p *Plan) checkMetric(s *source, name string) error {
	split, err := s.data.Split(name)
	if err != nil {
		return err
	}
	blank, err := eval.Measure(slices.Repeat([][]float32{make([]float32, max(1, len(s.data.Classes)))}, split.Len()), s.data.Spec, split)
	if err == nil && math.IsNaN(p.summary.Of(blank, s.data.Spec)) {
		err = fmt.Errorf("the metric %s needs group labels, which the %s split of %s lacks", p.summary.Name, name, s.task.Name())
	}
	return err
}

// A setup is a run apart from its seed, with the splits that it is scored on.
type setup struct {
	name   string
	source *source
	method trainer.Method
	target string
	needs  []string
	splits []string
	// family is from lab.Run.Family. If that failed, problem says why, and the setup's jobs fail with it.
	family, problem string
}

// A probe is one score of a setup.
type probe struct {
	setup *setup
	split string
}

func (s *setup) fit(options ...lab.Option) *lab.Run {
	return lab.Fit(s.source.task, s.method, append(options, lab.Target(s.target))...)
}

// A setupMaker makes one candidate's setups, and shares them between columns where it can.
type setupMaker struct {
	plan *Plan
	candidate
	name string
	made []*setup
}

func (m *setupMaker) option(c column, judged bool) option {
	// seen is the part of the test domain that adaptation and Oracle may look at.
	seen := c.split
	if tests := slices.Concat(c.source.data.Tests, c.source.data.Unlabelled); seen == "val" && len(tests) > 0 {
		seen = tests[0].Name
	}
	if m.plan.sweep.HoldOut != 0 {
		seen += datasets.HeldOut
	}
	o := option{changes: m.changes, report: m.probe(c.source, seen, c.split)}
	switch rule := m.plan.sweep.Selection; {
	case !judged:
	case rule == LeaveOneOut:
		for _, less := range c.source.without {
			o.judges = append(o.judges, m.probe(less, datasets.LeftOut, datasets.LeftOut))
		}
	case rule == Oracle && c.split != "val":
		o.judges = []probe{m.probe(c.source, seen, seen)}
	default:
		o.judges = []probe{m.probe(c.source, seen, "val")}
	}
	return o
}

func (m *setupMaker) probe(s *source, target, split string) probe {
	model, _ := m.method.Build(s.data.Spec) // An error comes up again with the family.
	if !model.Adapts() {
		target = ""
	}
	i := slices.IndexFunc(m.made, func(made *setup) bool { return made.source == s && made.target == target })
	if i < 0 {
		made := &setup{name: m.name + " on " + s.task.Name(), source: s, method: m.method, target: target, needs: model.Needs()}
		if target != "" {
			made.name += " → " + target
		}
		i, m.made, m.plan.setups = len(m.made), append(m.made, made), append(m.plan.setups, made)
	}
	if !slices.Contains(m.made[i].splits, split) {
		m.made[i].splits = append(m.made[i].splits, split)
	}
	return probe{m.made[i], split}
}
