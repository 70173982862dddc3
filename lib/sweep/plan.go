package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/store"
)

const (
	defaultSeeds = 3
	// maxJobs keeps a mistyped grid from filling memory.
	maxJobs = 1_000_000
)

// A Plan is a sweep laid out as a table and as jobs.
type Plan struct {
	sweep   Sweep
	store   store.Store
	summary eval.Summary
	columns []column
	rows    []row
	setups  []*setup
}

// A column is one split of one task.
type column struct {
	name, split string
	source      *source
}

type row struct {
	name      string
	published map[string]string
	// choices holds, for each column, the candidates that selection chooses among.
	choices [][]option
}

// An option is a candidate in one column. The mean of its judges ranks it, and report is what the table shows.
type option struct {
	changes Values
	report  probe
	judges  []probe
}

// Plan checks the sweep and loads its tasks. It trains nothing.
func (s Sweep) Plan() (*Plan, error) {
	s.Seeds, s.Selection, s.Device = cmp.Or(s.Seeds, defaultSeeds), cmp.Or(s.Selection, Validation), cmp.Or(s.Device, device.Auto)
	p := &Plan{sweep: s, store: store.Default()}
	if s.Store != "" {
		p.store.Dir = s.Store
	}
	if err := s.check(); err != nil {
		return nil, s.file.locate(err, "", 0)
	}
	for i, task := range s.Tasks {
		if err := p.addColumns(task); err != nil {
			return nil, s.file.locate(err, "tasks", i)
		}
	}
	jobs := 0.0
	for _, method := range s.Methods {
		jobs += method.under(s.Space).size() * float64(s.Seeds) * float64(len(p.columns))
	}
	if jobs > maxJobs {
		return nil, s.file.locate(fmt.Errorf("settings × seeds × columns make %.3g jobs, and the limit is %d", jobs, maxJobs), "", 0)
	}
	for i, method := range s.Methods {
		if err := p.addRow(method); err != nil {
			return nil, s.file.locate(err, "methods", i)
		}
	}
	p.nameRows()
	p.identify()
	return p, nil
}

func (s Sweep) check() error {
	switch {
	case len(s.Tasks) == 0 || len(s.Methods) == 0:
		return errors.New("a sweep needs tasks and methods")
	case min(s.Seeds, s.Workers, s.Slurm.Concurrency) < 0:
		return errors.New("seeds, workers and concurrency must not be negative")
	}
	return errors.Join(choice.Check("selection", s.Selection, Validation, LeaveOneOut, Oracle), choice.Check("device", s.Device, device.Names()...))
}

func (p *Plan) addColumns(t Task) (err error) {
	task := t.Custom
	if task == nil {
		if task, err = datasets.Named(t.Name, t.Settings); err == nil {
			task, err = t.Network.Apply(task, p.sweep.Device)
		}
		if err != nil {
			return err
		}
	}
	data, err := task.Data()
	if err != nil {
		return err
	}
	summary, err := eval.FindSummary(cmp.Or(p.summary.Name, p.sweep.Metric), data.Spec)
	if err != nil {
		return fmt.Errorf("task %s: %w", task.Name(), err)
	}
	if t.Target != "" && data.TargetDomain == "" {
		return errors.New("target names a domain to leave out, and this task has none: choose its columns with splits")
	}
	if p.summary = summary; len(p.columns) > 0 && methods.Kind(data.Spec) != methods.Kind(p.columns[0].source.data.Spec) {
		return errors.New("tasks of pixels, of features and for fine-tuning need different networks, so each kind needs a sweep of its own")
	}
	var valid []string
	for _, split := range data.Scored() {
		valid = append(valid, split.Name)
	}
	if len(t.Splits) == 0 {
		t.Splits = valid[min(1, len(valid)-1):] // A task with no test split shows val.
	}
	source, err := p.newSource(task)
	for _, split := range t.Splits {
		name := split
		if len(p.sweep.Tasks) > 1 {
			name = strings.TrimSuffix(cmp.Or(t.Label, task.Name())+" "+split, " "+datasets.TargetSplit)
		}
		if slices.ContainsFunc(p.columns, func(c column) bool { return c.name == name }) {
			return fmt.Errorf("two columns are named %q: give each task a label of its own", name)
		}
		if err = cmp.Or(err, choice.Check("split", split, valid...)); err == nil {
			err = p.checkMetric(source, split)
		}
		p.columns = append(p.columns, column{name, split, source})
	}
	return err
}

func (p *Plan) addRow(m Method) error {
	m.Space = m.under(p.sweep.Space)
	if err := m.check(); err != nil {
		return err
	}
	candidates, err := m.candidates(p.columns[0].source.data.Spec)
	if err != nil {
		return err
	}
	var names []string
	r := row{name: cmp.Or(m.Label, methods.Title(candidates[0].method)), published: m.Published, choices: make([][]option, len(p.columns))}
	for _, c := range candidates {
		setups := setupMaker{plan: p, candidate: c, name: strings.Join(append([]string{r.name}, c.changes.list()...), " ")}
		for i, column := range p.columns {
			r.choices[i] = append(r.choices[i], setups.option(column, len(candidates) > 1))
		}
	}
	for _, column := range p.columns {
		names = append(names, column.name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Published)) {
		if err := choice.Check("column", name, names...); err != nil {
			return err
		}
	}
	p.rows = append(p.rows, r)
	return nil
}

// nameRows tells rows of one name apart, by what they set or else by a number.
func (p *Plan) nameRows() {
	count := map[string]int{}
	for _, r := range p.rows {
		count[r.name]++
	}
	seen := map[string]int{}
	for i, m := range p.sweep.Methods {
		r := &p.rows[i]
		if count[r.name] > 1 {
			r.name = strings.Join(append([]string{r.name}, m.Set.list()...), ", ")
		}
		if seen[r.name]++; seen[r.name] > 1 {
			r.name += fmt.Sprintf(" (%d)", seen[r.name])
		}
	}
}
