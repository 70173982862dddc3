// Package store keeps runs on disk under their keys. docs/run-store.md describes the layout.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/causalnb/causalnb/internal/home"
)

const damagedSuffix = ".damaged"

var keyPattern = regexp.MustCompile(`^[0-9a-f]{32}$`)

// ErrInterrupted is returned, wrapped, when work is stopped from outside. What is done is in the store.
var ErrInterrupted = errors.New("interrupted")

// UntilInterrupt returns a context that ends on SIGINT or SIGTERM, which leaves time to save.
func UntilInterrupt() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// A Store is a folder of runs, which any number of processes may share.
type Store struct{ Dir string }

// Default is the store in $CAUSALNB_RUNS, or else in the installation folder.
func Default() Store { return Store{home.Runs()} }

// Path is the file of a run, finished or not.
func (s Store) Path(key string) string { return filepath.Join(s.Dir, key, "run.safetensors") }

// Get returns a run as last saved, or nil if there is none.
func (s Store) Get(key string) (*Run, error) {
	run, err := Read(s.Path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && run.Key != key {
		return nil, fmt.Errorf("%s: %w", s.Path(key), damaged(fmt.Errorf("it holds the run %s", run.Key)))
	}
	return run, err
}

// Has reports whether a run has a file, finished or not.
func (s Store) Has(key string) bool { return exists(s.Path(key)) }

// Put saves a run under its key, and drops the scores of any that was there.
func (s Store) Put(run *Run) error {
	dir := filepath.Join(s.Dir, run.Key)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	scores, _ := fs.Glob(os.DirFS(dir), "score-*.json")
	for _, name := range scores {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return Write(s.Path(run.Key), run)
}

// SetAside renames a damaged run's file, so that the key can be trained again, and returns the new path.
func (s Store) SetAside(key string) (string, error) {
	aside := s.Path(key) + damagedSuffix
	return aside, os.Rename(s.Path(key), aside)
}

// Lock takes the right to train a key. If another holder has it, Lock calls waiting and waits.
// The system releases the lock of a process that dies.
func (s Store) Lock(ctx context.Context, key string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Join(s.Dir, "locks"), 0o755); err != nil {
		return nil, fmt.Errorf("the run store cannot be written (%s moves it): %w", home.RunsEnv, err)
	}
	lock := flock.New(filepath.Join(s.Dir, "locks", key), flock.SetPermissions(0o644))
	taken, err := lock.TryLock()
	if err == nil && !taken {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	return func() { _ = lock.Close() }, err
}

// An Entry is one run in a listing. If its file cannot be read, Err says why and only Key is set.
type Entry struct {
	Record
	Bytes int64
	Err   error
}

// List returns every run, oldest first. It reads only the files' headers.
func (s Store) List() ([]Entry, error) {
	keys, err := s.Keys()
	var entries []Entry
	for _, key := range keys {
		var entry Entry
		entry.Record, entry.Err = readRecord(s.Path(key))
		if info, err := os.Stat(s.Path(key)); err == nil {
			entry.Bytes = info.Size()
		}
		entry.Key = key
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Saved.Compare(b.Saved) })
	return entries, err
}

// Find returns the one key that starts with prefix.
func (s Store) Find(prefix string) (string, error) {
	keys, err := s.Keys()
	if err != nil {
		return "", err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return prefix == "" || !strings.HasPrefix(key, prefix) })
	if len(keys) != 1 {
		return "", fmt.Errorf("%d runs in %s have a key that starts with %q", len(keys), s.Dir, prefix)
	}
	return keys[0], nil
}

// Remove deletes a run, unless it is being trained.
func (s Store) Remove(key string) error {
	if !keyPattern.MatchString(key) {
		return fmt.Errorf("%q is not a run's key", key)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	unlock, err := s.Lock(ctx, key, cancel)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("run %s is being trained", key)
	} else if err != nil {
		return err
	}
	defer unlock()
	return os.RemoveAll(filepath.Join(s.Dir, key))
}

// Keys lists the runs. It leaves out anything in the folder that is not a run.
func (s Store) Keys() ([]string, error) {
	folders, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var keys []string
	for _, folder := range folders {
		key := folder.Name()
		if keyPattern.MatchString(key) && (exists(s.Path(key)) || exists(s.Path(key)+damagedSuffix)) {
			keys = append(keys, key)
		}
	}
	return keys, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
