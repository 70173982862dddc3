package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/trainer"
)

// A candidate is a method at one point of its space. changes are the settings that vary between candidates.
type candidate struct {
	method  trainer.Method
	changes Values
}

// under returns the space that a method's own gives, on top of the sweep's.
func (s Space) under(outer Space) Space {
	grid := merged(outer.Grid, s.Grid)
	maps.DeleteFunc(grid, func(name string, _ []string) bool { return s.Set[name] != "" && s.Grid[name] == nil })
	s.Set, s.Grid, s.Search, s.Trials = merged(outer.Set, s.Set), grid, merged(outer.Search, s.Search), cmp.Or(s.Trials, outer.Trials)
	if s.Candidates == nil {
		s.Candidates = outer.Candidates
	}
	return s
}

// size is the number of candidates, as a float that cannot overflow.
func (s Space) size() float64 {
	size := float64(max(len(s.Candidates), 1)) * float64(max(s.Trials, 1))
	for _, values := range s.Grid {
		size *= float64(len(values))
	}
	return size
}

func (s Space) check() error {
	for name, values := range s.Grid {
		if len(values) == 0 {
			return fmt.Errorf("the grid has no values of %s", name)
		}
	}
	for name, ends := range s.Search {
		if len(ends) != 2 || !(0 < ends[0] && ends[0] <= ends[1]) || math.IsInf(ends[1], 0) {
			return fmt.Errorf("the search range of %s must be [low, high] with 0 < low ≤ high, but it is %v", name, ends)
		}
	}
	if s.Trials < 0 || len(s.Search) > 0 && s.Trials == 0 {
		return errors.New("a random search needs trials, from 1")
	}
	return nil
}

// candidates lists the points of the method's space, which must already be under the sweep's.
func (m Method) candidates(spec datasets.Spec) ([]candidate, error) {
	points := m.Candidates
	if len(points) == 0 {
		points = []Values{nil}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Grid)) {
		var crossed []Values
		for _, point := range points {
			for _, value := range m.Grid[name] {
				crossed = append(crossed, merged(point, Values{name: value}))
			}
		}
		points = crossed
	}
	var all []candidate
	for _, point := range points {
		base, err := m.with(spec, point)
		all = append(all, candidate{base, point})
		for trial := 1; trial < m.Trials && err == nil; trial++ {
			drawn := candidate{changes: merged(m.draw(base, trial), point)}
			drawn.method, err = m.with(spec, drawn.changes)
			all = append(all, drawn)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// draw gives each setting a stream of its own, so that adding a range or a trial changes no other draw.
// It leaves out a setting that Set fixes, unless Search names it.
func (m Method) draw(base trainer.Method, trial int) Values {
	ranges := slices.DeleteFunc(methods.Search(base), func(r trainer.Range) bool { return len(m.Search) > 0 || m.Set[r.Setting] != "" })
	for name, ends := range m.Search {
		ranges = append(ranges, trainer.Range{Setting: name, Low: ends[0], High: ends[1]})
	}
	drawn := Values{}
	for _, r := range ranges {
		value := r.Draw(seeded.Stream(0, "search", base.Name(), r.Setting, trial))
		if _, err := methods.With(base, r.Setting+"=0.5"); err != nil { // The setting is a whole number.
			value = math.Round(value)
		}
		drawn[r.Setting] = strconv.FormatFloat(value, 'g', 3, 64)
	}
	return drawn
}

func (m Method) with(spec datasets.Spec, changes Values) (trainer.Method, error) {
	settings := merged(m.Set, changes).list()
	if m.Custom != nil {
		return methods.With(m.Custom, settings...)
	}
	return methods.For(spec, m.Name, cmp.Or(m.Recipe, "default"), settings...)
}

// list gives name=value for each setting, in order.
func (v Values) list() (settings []string) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		settings = append(settings, name+"="+v[name])
	}
	return settings
}

// merged lets the second map win.
func merged[M ~map[string]V, V any](first, second M) M {
	both := M{}
	maps.Copy(both, first)
	maps.Copy(both, second)
	return both
}
