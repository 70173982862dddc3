package keep

import (
	"bytes"
	"encoding/gob"
	"math/big"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomlx/gomlx/core/tensors"
	"pgregory.net/rapid"

	. "github.com/causalnb/causalnb/internal/testenv"
)

// copyInto takes variables through a snapshot's stored form, into new ones.
func copyInto(t Failer, to, from Variables) {
	var stored bytes.Buffer
	var s snapshot
	NoError(t, gob.NewEncoder(&stored).Encode(Must(take(from))))
	NoError(t, gob.NewDecoder(&stored).Decode(&s))
	s.restore(to)
}

type tree struct {
	Name     string
	Weights  []float32
	Children []*tree
	Counts   map[string][2]*int
	Empty    *struct{}
}

func TestValuesComeBackEqual(t *testing.T) {
	var trees func(depth int) *rapid.Generator[*tree]
	trees = func(depth int) *rapid.Generator[*tree] {
		return rapid.Custom(func(t *rapid.T) *tree {
			made := &tree{Name: rapid.String().Draw(t, "name"), Weights: rapid.SliceOf(rapid.Float32()).Draw(t, "weights")}
			made.Counts, made.Empty = rapid.Make[map[string][2]*int]().Draw(t, "counts"), rapid.Make[*struct{}]().Draw(t, "empty")
			if depth > 0 {
				made.Children = rapid.SliceOfN(trees(depth-1), 0, 3).Draw(t, "children")
			}
			return made
		})
	}
	Property(t, func(t *rapid.T) {
		var got *tree
		want := trees(2).Draw(t, "tree")
		if copyInto(t, Variables{"x": &got}, Variables{"x": &want}); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestSlicesOfOneArrayStillShareIt(t *testing.T) {
	Property(t, func(t *rapid.T) {
		var before, after [3][]string
		array := strings.Split("abcdefghij", "")
		for i := range before {
			from := rapid.IntRange(0, 9).Draw(t, "from")
			to := rapid.IntRange(from+1, 10).Draw(t, "to")
			before[i] = array[from:to:rapid.IntRange(to, 10).Draw(t, "capacity")]
		}
		copyInto(t, Variables{"a": &after[0], "b": &after[1], "c": &after[2]}, Variables{"a": new(before[0]), "b": new(before[1]), "c": new(before[2])})
		for _, slices := range []*[3][]string{&before, &after} {
			slices[0][0] = "set"
			slices[1] = append(slices[1], "appended")
		}
		if !reflect.DeepEqual(after, before) {
			t.Fatalf("got %q, and Go has %q", after, before)
		}
	})
}

func TestPointersMapsAndTensorsKeepTheirIdentity(t *testing.T) {
	type state struct {
		number  int
		pointer *int
		maps    [2]map[int]any
		tensors [2]*tensors.Tensor
		when    time.Time
		large   *big.Int
	}
	var got state
	want := &state{number: 1, when: time.Unix(1e9, 0), large: new(big.Int).Lsh(big.NewInt(1), 100)}
	shared, tensor := map[int]any{1: []string{"one"}}, tensors.FromValue([]float32{1, 2})
	want.pointer, want.maps, want.tensors = &want.number, [2]map[int]any{shared, shared}, [2]*tensors.Tensor{tensor, tensor}
	Type[[]string]()
	copyInto(t, Variables{"x": &got}, Variables{"x": want})
	got.maps[0][2] = true
	if got.pointer != &got.number || len(got.maps[1]) != 2 || !reflect.DeepEqual(got.maps[1][1], shared[1]) ||
		got.tensors[0] != got.tensors[1] || !got.tensors[0].Equal(tensor) || !got.when.Equal(want.when) || got.large.Cmp(want.large) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestWhatCannotLastIsRefused(t *testing.T) {
	count := 0
	for cause, variable := range map[string]any{"chan int": new(make(chan int)), "open file": new(os.Stdin), "local variables": new(func() { count++ })} {
		_, err := take(Variables{"x": variable})
		ErrorWith(t, err, cause)
	}
}
