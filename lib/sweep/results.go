package sweep

import (
	"fmt"

	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/plotting"
)

// Results are what the run store held of a sweep at one moment.
type Results struct {
	// Jobs counts all of them. One that is neither finished nor failed is still to do.
	Jobs, Finished int
	Failures       []Failure
	// Cells is indexed by [method][column], in the sweep's order.
	Cells [][]Cell

	plan     *Plan
	outcomes map[setupSeed]outcome
	sources  []plotting.Source
}

// A Failure is a job that ended in an error.
type Failure struct{ Job, Cause string }

// A Cell is one method's result in one column. It lacks a seed for which selection cannot be made yet.
type Cell struct {
	Method string `json:"method"`
	Column string `json:"column"`
	// Values are in the units of the table. Keys names the run behind each, and Chosen the settings that won.
	Values eval.BySeed    `json:"values"`
	Keys   map[int]string `json:"keys"`
	Chosen map[int]Values `json:"chosen,omitempty"`
}

type setupSeed struct {
	setup *setup
	seed  int
}

// Results reads the store. It trains nothing, so it also serves while jobs run elsewhere.
func (p *Plan) Results() *Results {
	r := &Results{plan: p, outcomes: map[setupSeed]outcome{}}
	for _, s := range p.setups {
		for _, seed := range p.seeds() {
			r.outcomes[setupSeed{s, seed}] = p.outcome(s.job(seed))
		}
	}
	for _, j := range p.jobs() {
		r.Jobs++
		if o := r.outcomes[setupSeed{j.setup, j.seed}]; o.scores != nil {
			r.Finished++
			r.sources = append(r.sources, o.scores[j.splits[0]].Source)
		} else if o.cause != "" {
			r.Failures = append(r.Failures, Failure{j.String(), o.cause})
		}
	}
	for _, row := range p.rows {
		cells := make([]Cell, len(p.columns))
		for i, column := range p.columns {
			cells[i] = r.cell(row.name, column.name, row.choices[i])
		}
		r.Cells = append(r.Cells, cells)
	}
	return r
}

// String counts the jobs.
func (r *Results) String() string {
	return fmt.Sprintf("%s: %d finished, %d failed, %d to do", plural(r.Jobs, "job"), r.Finished, len(r.Failures), r.Jobs-r.Finished-len(r.Failures))
}

func (r *Results) cell(method, column string, options []option) Cell {
	c := Cell{method, column, eval.BySeed{}, map[int]string{}, map[int]Values{}}
	for _, seed := range r.plan.seeds() {
		if best := r.choose(options, seed); best != nil {
			c.Values[seed], c.Keys[seed] = r.value(best.report, seed), best.report.setup.job(seed).key
			if len(best.changes) > 0 {
				c.Chosen[seed] = best.changes
			}
		}
	}
	return c
}

// choose selects anew for each seed, as DomainBed does, so that the spread includes the luck of selection.
// The first of equals wins. A failed candidate drops out, and an unfinished one puts the choice off.
func (r *Results) choose(options []option, seed int) (best *option) {
	var bestMerit float64
	for i, o := range options {
		failed, waiting := r.state(o, seed)
		if failed {
			continue
		} else if waiting {
			return nil
		}
		merit := r.judgement(o, seed)
		if r.plan.summary.LowerIsBetter {
			merit = -merit
		}
		if best == nil || merit > bestMerit {
			best, bestMerit = &options[i], merit
		}
	}
	return best
}

func (r *Results) state(o option, seed int) (failed, waiting bool) {
	for _, p := range append([]probe{o.report}, o.judges...) {
		found := r.outcomes[setupSeed{p.setup, seed}]
		failed, waiting = failed || found.cause != "", waiting || found.scores == nil
	}
	return failed, waiting
}

func (r *Results) judgement(o option, seed int) (mean float64) {
	for _, judge := range o.judges {
		mean += r.value(judge, seed) / float64(len(o.judges))
	}
	return mean
}

func (r *Results) value(p probe, seed int) float64 {
	summary := r.plan.summary
	return summary.Scale * summary.Of(r.outcomes[setupSeed{p.setup, seed}].scores[p.split].Metrics, p.setup.source.data.Spec)
}
