package store

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/internal/digest"
)

// A Note is a small checksummed JSON file of something that can be worked out again.
type Note struct{ path string }

// Score is the note of a measurement on a run. It goes when the run is removed or written again.
// The question must identify the data and the computation, as far as the key does not.
func (s Store) Score(key, question string) Note {
	return Note{filepath.Join(s.Dir, key, "score-"+question+".json")}
}

// Note is a note that belongs to no run.
func (s Store) Note(name string) Note { return Note{filepath.Join(s.Dir, "notes", name+".json")} }

type noteFile struct {
	Value    json.RawMessage `json:"value"`
	Checksum string          `json:"checksum"`
}

// Read fills value, and reports whether the note was there and whole.
func (n Note) Read(value any) bool {
	var file noteFile
	content, err := os.ReadFile(n.path)
	return err == nil && json.Unmarshal(content, &file) == nil && file.Checksum == n.checksum(file.Value) && json.Unmarshal(file.Value, value) == nil
}

// Write replaces the note.
func (n Note) Write(value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	content, err := json.Marshal(noteFile{encoded, n.checksum(encoded)})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(n.path), 0o755)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(n.path, content, 0o644)
}

// Remove deletes the note, if it is there.
func (n Note) Remove() error { return os.RemoveAll(n.path) }

func (n Note) checksum(value []byte) string { return digest.Of(filepath.Base(n.path), value) }
