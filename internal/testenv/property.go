package testenv

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same few dozen generated cases in every run.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if setting := flag.Lookup(name); setting.Value.String() == setting.DefValue {
			NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}
