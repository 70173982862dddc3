package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
)

var key = strings.Repeat("ab", 16)

func stored(t *testing.T) (store.Store, *store.Run) {
	s := store.Store{Dir: filepath.Join(t.TempDir(), "my [runs]")}
	run := &store.Run{
		Record:  store.Record{Key: key, Task: `a "task" <é>`, Step: 3, Steps: 3},
		History: []trainer.Point{{Step: 3, Terms: map[string]float64{"loss": 0.25}}},
		Weights: nets.Weights{"a/w": {Dims: []int{2, 2}, Data: []float32{1, -2, 3e-9, 4}}, "scalar": {Data: []float32{5}}},
	}
	NoError(t, s.Put(run))
	return s, run
}

func TestRunsComeBackWhole(t *testing.T) {
	s, run := stored(t)
	if got := Must(s.Get(key)); !reflect.DeepEqual(got, run) {
		t.Errorf("got %+v, want %+v", got, run)
	}
	if entries := Must(s.List()); len(entries) != 1 || entries[0].Task != run.Task {
		t.Errorf("listed %+v", entries)
	}
}

func TestDamageIsDetectedOrHarmless(t *testing.T) {
	s, run := stored(t)
	content := Must(os.ReadFile(s.Path(key)))
	check := func(t Failer, damaged []byte) {
		NoError(t, os.WriteFile(s.Path(key), damaged, 0o644))
		got, err := s.Get(key)
		if err == nil && !reflect.DeepEqual(got, run) || err != nil && !errors.Is(err, store.ErrDamaged) {
			t.Fatalf("a damaged file gave %+v and the error %v", got, err)
		}
	}
	for i := range content {
		flipped := bytes.Clone(content)
		flipped[i] ^= 1
		check(t, flipped)
	}
	Property(t, func(t *rapid.T) { check(t, content[:rapid.IntRange(0, len(content)-1).Draw(t, "length")]) })
}

func TestNewerFormatIsRefusedAndNotCalledDamage(t *testing.T) {
	s, _ := stored(t)
	content := bytes.Replace(Must(os.ReadFile(s.Path(key))), []byte(`format":"1"`), []byte(`format":"7"`), 1)
	NoError(t, os.WriteFile(s.Path(key), content, 0o644))
	_, err := s.Get(key)
	ErrorWith(t, err, "format 7", "upgrade")
	if errors.Is(err, store.ErrDamaged) {
		t.Error("a newer release's file would be set aside")
	}
}

func TestRemoveSparesBusyRunsAndOtherFiles(t *testing.T) {
	s, _ := stored(t)
	notes := filepath.Join(s.Dir, "notes")
	NoError(t, os.Mkdir(notes, 0o755))
	unlock := Must(s.Lock(t.Context(), key, nil))
	ErrorWith(t, s.Remove(key), "being trained")
	unlock()
	ErrorWith(t, s.Remove("notes"), "not a run's key")
	NoError(t, s.Remove(Must(s.Find("abab"))))
	if keys := Must(s.Keys()); len(keys) != 0 {
		t.Errorf("%v are left", keys)
	}
	Must(os.Stat(notes))
}

func TestAScoreLastsUntilItIsDamagedOrItsRunChanges(t *testing.T) {
	s, run := stored(t)
	note, score := s.Score(key, "q"), 0.0
	if NoError(t, note.Write(0.75)); !note.Read(&score) || score != 0.75 {
		t.Fatalf("read back %v", score)
	}
	path := filepath.Join(s.Dir, key, "score-q.json")
	if NoError(t, os.WriteFile(path, bytes.Replace(Must(os.ReadFile(path)), []byte("0.75"), []byte("0.95"), 1), 0o644)); note.Read(&score) {
		t.Error("a damaged score was believed")
	}
	NoError(t, note.Write(0.75))
	if NoError(t, s.Put(run)); note.Read(&score) {
		t.Error("a score outlived its weights")
	}
}
