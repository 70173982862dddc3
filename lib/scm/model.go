// Package scm is a small exact engine for discrete structural causal models.
//
// A Model is built one variable at a time, causes first. Each method returns a new model and leaves the
// old one as it was, so m.Do(...) and m.Given(...) can be used side by side. A mistake is kept in the
// model and reported by the query that uses it.
package scm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/causalnb/causalnb/internal/choice"
)

// Values reads an earlier variable, by name.
type Values func(name string) int

// A Mechanism computes a variable, from 0 up, from earlier ones. All chance belongs in exogenous variables.
type Mechanism func(v Values) int

// Kind is a variable's role.
type Kind int

// The kinds.
const (
	Endogenous Kind = iota
	Exogenous
	Selector // A domain switch.
)

type variable struct {
	name          string
	kind          Kind
	probabilities []float64
	mechanism     Mechanism
	set           bool // By Do, to value.
	value         int
}

type observation struct{ index, value int }

// A Model is a structural causal model, with any interventions and observations. The zero Model is empty.
type Model struct {
	variables    []variable
	observations []observation
	err          error
}

// New returns an empty model.
func New() Model { return Model{} }

// Exogenous adds an independent variable that takes the values 0, 1, … with the given probabilities.
func (m Model) Exogenous(name string, probabilities ...float64) Model {
	if len(probabilities) == 0 || !(floats.Min(probabilities) >= 0 && math.Abs(floats.Sum(probabilities)-1) < 1e-9) {
		return m.failed(fmt.Errorf("the probabilities of %s must not be negative and must sum to 1, but they are %v", name, probabilities))
	}
	return m.with(variable{name: name, kind: Exogenous, probabilities: slices.Clone(probabilities)})
}

// Coin adds an exogenous variable that is 1 with probability p, and otherwise 0.
func (m Model) Coin(name string, p float64) Model { return m.Exogenous(name, 1-p, p) }

// Switch adds the domain switch, which mechanisms may read. It is 0, the source domain, until InDomain sets it.
func (m Model) Switch(name string) Model { return m.with(variable{name: name, kind: Selector}) }

// Variable adds a variable with its mechanism. Its parents are whichever variables the mechanism reads.
func (m Model) Variable(name string, mechanism Mechanism) Model {
	if mechanism == nil {
		return m.failed(fmt.Errorf("%s has no mechanism", name))
	}
	return m.with(variable{name: name, mechanism: mechanism})
}

// Replace gives a variable another mechanism, which may read the variables before it.
func (m Model) Replace(name string, mechanism Mechanism) Model {
	return m.change(name, func(v *variable) { *v = variable{name: name, mechanism: mechanism} })
}

// Do is the intervention do(name = value): it cuts the variable off from its causes.
func (m Model) Do(name string, value int) Model {
	return m.change(name, func(v *variable) { v.set, v.value = true, value })
}

// InDomain sets the domain switch.
func (m Model) InDomain(domain int) Model {
	i := slices.IndexFunc(m.variables, func(v variable) bool { return v.kind == Selector })
	if i < 0 {
		return m.failed(fmt.Errorf("the model has no domain switch: add one with Switch"))
	}
	return m.change(m.variables[i].name, func(v *variable) { v.value = domain })
}

// Given conditions on seeing name = value. It applies after every Do, in whichever order they were called.
func (m Model) Given(name string, value int) Model {
	i, err := m.index(name)
	m.observations = append(slices.Clip(m.observations), observation{i, value})
	return m.failed(err)
}

// Names lists the variables, causes first.
func (m Model) Names() []string {
	names := make([]string, len(m.variables))
	for i, v := range m.variables {
		names[i] = v.name
	}
	return names
}

func (m Model) index(name string) (int, error) {
	if i := slices.IndexFunc(m.variables, func(v variable) bool { return v.name == name }); i >= 0 {
		return i, nil
	}
	return 0, choice.Unknown("variable", name, m.Names())
}

func (m Model) with(v variable) Model {
	if slices.Contains(m.Names(), v.name) {
		return m.failed(fmt.Errorf("%s is defined twice", v.name))
	}
	m.variables = append(slices.Clip(m.variables), v)
	return m
}

func (m Model) change(name string, edit func(*variable)) Model {
	i, err := m.index(name)
	if err == nil {
		m.variables = slices.Clone(m.variables)
		edit(&m.variables[i])
	}
	return m.failed(err)
}

// failed keeps the first error.
func (m Model) failed(err error) Model {
	if m.err == nil {
		m.err = err
	}
	return m
}
