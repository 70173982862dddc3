package plotting

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/internal/version"
)

// A Source is a run that a figure or table was made from. Version, Device and Threads are what trained it.
type Source struct {
	Key     string `json:"key"`
	Task    string `json:"task"`
	Method  string `json:"method"`
	Target  string `json:"target,omitempty"`
	Seed    int    `json:"seed"`
	Version string `json:"version"`
	Device  string `json:"device"`
	Threads int    `json:"threads"`
}

// saveWithProvenance writes content to path, and the numbers and runs behind it to path + ".json".
func saveWithProvenance(path string, content []byte, data any, sources []Source) error {
	sources = slices.Compact(slices.SortedFunc(slices.Values(sources), func(a, b Source) int { return strings.Compare(a.Key, b.Key) }))
	record, err := json.Marshal(map[string]any{"version": version.String(), "runs": append([]Source{}, sources...), "data": data})
	if err != nil {
		return fmt.Errorf("the data of %s: %w", path, err)
	}
	if err := renameio.WriteFile(path, content, 0o644); err != nil {
		return err
	}
	return renameio.WriteFile(path+".json", append(record, '\n'), 0o644)
}
