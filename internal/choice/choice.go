// Package choice reports a name that is not among the valid ones.
package choice

import (
	"fmt"
	"slices"
	"strings"
)

// Unknown is the error for a wrong name. It lists the valid ones.
func Unknown(kind, name string, valid []string) error {
	return fmt.Errorf("unknown %s %q: choose from %s", kind, name, strings.Join(valid, ", "))
}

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
