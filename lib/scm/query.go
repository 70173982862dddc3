package scm

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/causalnb/causalnb/internal/seeded"
)

// Limits: the joint values of the exogenous variables, a variable's largest value, and a sample's size.
const (
	maxWorlds = 1 << 22
	maxValue  = 1 << 16
	maxSample = 10_000_000
)

// ErrImpossible is returned when what was given has probability 0.
var ErrImpossible = errors.New("what was given has probability 0")

// P returns the exact distribution of a variable: P(name = i) is entry i. It runs to the largest value
// that the variable takes with nothing given, and has at least two entries.
func (m Model) P(name string) ([]float64, error) {
	index, err := m.index(name)
	p := make([]float64, 2)
	err = m.failed(err).enumerate(nil, func(values []int, weight float64) {
		p = append(p, make([]float64, max(0, values[index]+1-len(p)))...)
		p[values[index]] += weight
	})
	if err != nil {
		return nil, err
	}
	floats.Scale(1/floats.Sum(p), p)
	return p, nil
}

// Sample draws n examples, and returns each variable's values by its name.
func (m Model) Sample(n, seed int) (map[string][]int, error) {
	if n < 1 || n > maxSample {
		return nil, fmt.Errorf("a sample must have from 1 to %d examples, not %d", maxSample, n)
	}
	var total float64
	if err := m.enumerate(nil, func(_ []int, weight float64) { total += weight }); err != nil {
		return nil, err
	}
	// Sorted draws are served in one more pass over the worlds, and go to shuffled rows.
	rng := seeded.Stream(seed, "scm")
	draws, rows := make([]float64, n), rng.Perm(n)
	for i := range draws {
		draws[i] = total * rng.Float64()
	}
	slices.Sort(draws)
	sample := map[string][]int{}
	for _, name := range m.Names() {
		sample[name] = make([]int, n)
	}
	var passed float64
	return sample, m.enumerate(nil, func(values []int, weight float64) {
		for passed += weight; len(draws) > 0 && draws[0] < passed; draws, rows = draws[1:], rows[1:] {
			for i, v := range m.variables {
				sample[v.name][rows[0]] = values[i]
			}
		}
	})
}

// A Node is a variable in the causal graph.
type Node struct {
	Name    string
	Kind    Kind
	Parents []string
	// Set says that Do has fixed it.
	Set bool
}

// Graph returns the causal graph, causes first. A parent is a variable that the mechanism reads in some
// world of this domain, or of domain 0 or 1.
func (m Model) Graph() ([]Node, error) {
	nodes := make([]Node, len(m.variables))
	for i, v := range m.variables {
		nodes[i] = Node{Name: v.name, Kind: v.kind, Set: v.set}
	}
	onRead := func(child, parent int) {
		if !slices.Contains(nodes[child].Parents, nodes[parent].Name) {
			nodes[child].Parents = append(nodes[child].Parents, nodes[parent].Name)
		}
	}
	m.observations = nil
	for i, domain := range []Model{m, m.InDomain(0), m.InDomain(1)} {
		if err := domain.enumerate(onRead, func([]int, float64) {}); err != nil && i == 0 {
			return nil, err
		}
	}
	return nodes, nil
}

// enumerate visits every possible world with its probability, which is 0 if it contradicts what was given.
func (m Model) enumerate(onRead func(child, parent int), visit func(values []int, weight float64)) (err error) {
	worlds := 1.0
	for _, v := range m.variables {
		worlds *= float64(max(len(v.probabilities), 1))
	}
	if m.err == nil && worlds > maxWorlds {
		return fmt.Errorf("the exogenous variables have %.3g joint values, and the limit is %d", worlds, maxWorlds)
	} else if m.err != nil {
		return m.err
	}
	w := walk{Model: m, values: make([]int, len(m.variables)), onRead: onRead, visit: visit}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", m.variables[w.current].name, cause)
		}
	}()
	if w.from(0, 1); w.total == 0 {
		return ErrImpossible
	}
	return nil
}

type walk struct {
	Model
	values  []int
	current int
	total   float64
	onRead  func(child, parent int)
	visit   func(values []int, weight float64)
}

func (w *walk) from(i int, weight float64) {
	if i == len(w.variables) {
		if slices.ContainsFunc(w.observations, func(o observation) bool { return w.values[o.index] != o.value }) {
			weight = 0
		}
		w.total += weight
		w.visit(w.values, weight)
		return
	}
	w.current = i
	switch v := w.variables[i]; {
	case v.set || v.kind == Selector:
		w.assign(i, v.value, weight)
	case v.kind == Endogenous:
		w.assign(i, v.mechanism(w.read), weight)
	default:
		for value, p := range v.probabilities {
			if p > 0 {
				w.assign(i, value, weight*p)
			}
		}
	}
}

func (w *walk) assign(i, value int, weight float64) {
	if value < 0 || value > maxValue {
		panic(fmt.Sprintf("values must be from 0 to %d, but it is %d", maxValue, value))
	}
	w.values[i] = value
	w.from(i+1, weight)
}

func (w *walk) read(name string) int {
	parent, err := w.index(name)
	if err != nil {
		panic(err)
	}
	if parent >= w.current {
		panic(fmt.Sprintf("its mechanism reads %s, which is not defined before it", name))
	}
	if w.onRead != nil {
		w.onRead(w.current, parent)
	}
	return w.values[parent]
}
