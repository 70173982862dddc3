// Package course checks the exercises of the lessons in tutorials/.
//
// Each check tries an answer, and prints one verdict: right, not tried yet, or wrong with a hint. None ever ends a cell.
package course

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/causalnb/causalnb/lib/device"
)

// Unsolved is what an exercise panics with until it has an answer.
const Unsolved = unsolved("this exercise has no answer yet")

type unsolved string

func (u unsolved) Error() string { return string(u) }

// grade prints the verdict on an attempt, which returns its first mistake.
func grade(attempt func() error) {
	err := func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				if err, _ = cause.(error); !errors.Is(err, Unsolved) {
					err = fmt.Errorf("your code panicked: %v", cause)
				}
			}
		}()
		return attempt()
	}()
	switch {
	case err == nil:
		fmt.Println("✓ That is right.")
	case errors.Is(err, Unsolved):
		fmt.Println("○ Not tried yet: put your answer in place of the panic.")
	default:
		fmt.Println("✗ Not yet:", err)
	}
}

// A mistake is a wrong answer that students often give, with the hint for it.
type mistake struct {
	values []float64
	hint   string
}

func gives(hint string, values ...float64) mistake { return mistake{values, hint} }

func alike(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Abs(a-b) <= 1e-4*max(1, math.Abs(b)) })
}

// expect compares what an answer gave with what is right. right's hint is for any mistake that is not listed.
func expect(question string, got []float64, right mistake, mistakes ...mistake) error {
	if alike(got, right.values) {
		return nil
	}
	hint := right.hint
	if i := slices.IndexFunc(mistakes, func(m mistake) bool { return alike(got, m.values) }); i >= 0 {
		hint = mistakes[i].hint
	}
	return fmt.Errorf("%s gave %.4g, and should give %.4g.\n  Hint: %s", question, got, right.values, hint)
}

func list(values ...float64) []float64 { return values }

// apply runs graph code on a vector.
func apply(f func(*graph.Node) *graph.Node, x ...float64) []float64 {
	return tensors.MustCopyFlatData[float64](graph.MustExecOnce(device.Host(), f, x))
}
