package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/internal/seeded"
)

// HeldOut ends the name of the part that HoldOut takes from a test split.
const HeldOut = " (held out)"

// HoldOut moves a random fraction of each test split to a new one, whose name ends in HeldOut.
// A method can adapt to that part, or be selected on it, and then be tested on the rest.
func (t *Task) HoldOut(fraction float64) *Task {
	return t.Derive(t.name, func(data *Data) error {
		if !(fraction > 0 && fraction < 1) {
			return fmt.Errorf("the fraction to hold out must lie between 0 and 1, but it is %v", fraction)
		}
		var kept, held []Split
		for _, test := range data.Tests {
			if test.Scoring.Trials > 1 {
				return fmt.Errorf("split %q is scored in runs of examples, which cannot be parted", test.Name)
			}
			order, count := seeded.Stream(0, "hold out").Perm(test.Len()), int(fraction*float64(test.Len()))
			part := test.Select(order[:count]...)
			part.Name += HeldOut
			kept, held = append(kept, test.Select(order[count:]...)), append(held, part)
		}
		data.Tests = slices.Concat(kept, held)
		return nil
	})
}

// LeftOut names the one test split of a task made by LeaveOut.
const LeftOut = "left out"

// LeaveOut trains on every environment but one, and tests on that one's validation examples.
// The task's own test splits are no part of it.
func (t *Task) LeaveOut(environment string) *Task {
	return t.Derive(t.name+" without "+environment, func(data *Data) error {
		if len(data.Environments) < 2 || data.Val.Environment == nil {
			return errors.New("leaving a domain out needs at least two environments, marked in the training and validation splits")
		}
		out := slices.Index(data.Environments, environment)
		if out < 0 {
			return choice.Unknown("environment", environment, data.Environments)
		}
		test := data.Val.Where(func(i int) bool { return data.Val.Environment[i] == out })
		test.Name, test.Environment = LeftOut, nil
		without := func(all Split) Split {
			rest := all.Where(func(i int) bool { return all.Environment[i] != out })
			for i, index := range rest.Environment {
				if index > out {
					rest.Environment[i]--
				}
			}
			return rest
		}
		data.Train, data.Val, data.Tests = without(data.Train), without(data.Val), []Split{test}
		data.Unlabelled, data.TargetDomain = nil, ""
		data.Environments = slices.Delete(slices.Clone(data.Environments), out, out+1)
		return nil
	})
}

// Derive declares a task whose data is a changed shallow copy of t's.
func (t *Task) Derive(name string, change func(*Data) error) *Task {
	return New(name, func() (Data, error) {
		original, err := t.Data()
		if err != nil {
			return Data{}, errors.Unwrap(err) // New adds the task's name again.
		}
		data := *original
		err = change(&data)
		return data, err
	})
}
