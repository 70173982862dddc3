// Package testenv holds what the tests share: backends, small tasks and assertions.
package testenv

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gomlx/compute"

	"github.com/causalnb/causalnb/lib/device"
)

// Need skips a test if something that `causalnb install` provides is missing. Under `make test` it fails.
func Need(t testing.TB, missing error) {
	t.Helper()
	if missing != nil && os.Getenv("CAUSALNB_TEST_INSTALLED") == "" {
		t.Skipf("needs `make setup`: %v", missing)
	}
	NoError(t, missing)
}

// Devices lists both CPU backends, and CUDA where there is one.
func Devices() []string {
	names := []string{device.Go, device.CPU}
	if device.Check(device.CUDA) == nil {
		names = append(names, device.CUDA)
	}
	return names
}

// Open returns a device's backend, or skips as Need does.
func Open(t testing.TB, name string) compute.Backend {
	t.Helper()
	backend, err := device.Open(name)
	Need(t, err)
	return backend
}

// EachBackend runs a subtest on each of Devices.
func EachBackend(t *testing.T, test func(*testing.T, compute.Backend)) {
	t.Helper()
	for _, name := range Devices() {
		t.Run(name, func(t *testing.T) { test(t, Open(t, name)) })
	}
}

// A Failer is a *testing.T or a *rapid.T.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must unwraps a result. The panic fails the test with a stack trace.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// NoError fails on an error.
func NoError(t Failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// ErrorWith fails unless there is an error that mentions every part.
func ErrorWith(t Failer, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one that mentions %q", parts)
		return
	}
	Contains(t, err.Error(), parts...)
}

// Contains fails unless text holds every part.
func Contains(t Failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// Close fails unless the slices agree, entry by entry, to within an absolute tolerance.
func Close[A, B float32 | float64](t Failer, what string, got []A, want []B, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(float64(got[i])-float64(want[i])) <= tolerance) {
			t.Fatalf("%s[%d] = %v, want %v ± %v", what, i, got[i], want[i], tolerance)
		}
	}
}

// Near is Close for one number.
func Near(t Failer, what string, got, want, tolerance float64) {
	t.Helper()
	Close(t, what, []float64{got}, []float64{want}, tolerance)
}
