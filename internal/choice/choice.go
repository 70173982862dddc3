// Package choice reports a name that is not among the valid ones.
package choice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Error is a name that is not among the valid ones.
type Error struct {
	Kind, Name string
	Valid      []string
}

func (e *Error) Error() string {
	var hint string
	if len(e.Valid) > 1 && e.Name != "" {
		distance := func(valid string) int {
			return levenshtein.ComputeDistance(strings.ToLower(e.Name), strings.ToLower(valid))
		}
		hint = fmt.Sprintf(" (the nearest is %q)", slices.MinFunc(e.Valid, func(a, b string) int { return distance(a) - distance(b) }))
	}
	return fmt.Sprintf("unknown %s %q%s: choose from %s", e.Kind, e.Name, hint, strings.Join(e.Valid, ", "))
}

// Unknown is the error for a wrong name. It gives the nearest valid one, and lists them all.
func Unknown(kind, name string, valid []string) error { return &Error{kind, name, valid} }

// Check returns Unknown unless name is valid.
func Check(kind, name string, valid ...string) error {
	if slices.Contains(valid, name) {
		return nil
	}
	return Unknown(kind, name, valid)
}

// Find returns the item with the given name.
func Find[T any](kind, name string, items []T, nameOf func(T) string) (T, error) {
	valid := make([]string, len(items))
	for i, item := range items {
		if valid[i] = nameOf(item); valid[i] == name {
			return item, nil
		}
	}
	var none T
	return none, Unknown(kind, name, valid)
}
