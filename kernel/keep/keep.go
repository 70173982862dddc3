// Package keep carries the REPL's variables from one line's program to the next. Only those programs call it.
//
// Plain values and tensors are copied, with whatever memory they share. Functions, tasks, runs and figures cannot be,
// so each is kept as its origin: a function's source, or the library call that made it, with copies of its arguments.
package keep

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// OutcomeFile is where Save leaves an Outcome, as JSON, in the session's folder.
const OutcomeFile = "outcome.json"

// Variables maps each name to a pointer to its variable.
type Variables = map[string]any

// An Outcome is what became of a line's variables.
type Outcome struct {
	Groups []Group
	// Lost says why a variable could not be kept, and Notes how one was kept only in part.
	Lost, Notes map[string]string
}

// A Group is variables that share memory, and so are stored and restored together.
type Group struct {
	File  string
	Names []string
	// Needs are Go statements that a program must run before it restores the group.
	Needs []string
}

// The state of this program's line.
var (
	folder    string
	variables = Variables{}
)

// Begin names the session's folder.
func Begin(dir string) { folder = dir }

// Restore gives a group's variables their values.
func Restore(file string, group Variables) {
	var s snapshot
	read(file, &s)
	s.restore(group)
	Declare(group)
}

// Declare adds variables, in place of any others with their names.
func Declare(declared Variables) { maps.Copy(variables, declared) }

// Save stores every variable that it can.
func Save() {
	outcome := Outcome{Lost: map[string]string{}, Notes: map[string]string{}}
	var spans []span
	for name, variable := range variables {
		e, err := scan(Variables{name: variable})
		if err != nil {
			outcome.Lost[name] = err.Error()
			continue
		}
		if spans = append(spans, e.spans...); e.note != "" {
			outcome.Notes[name] = e.note
		}
	}
	for _, names := range sharing(spans) {
		group := Variables{}
		for _, name := range names {
			group[name] = variables[name]
		}
		s, err := take(group)
		if err != nil {
			for _, name := range names {
				outcome.Lost[name] = err.Error()
			}
			continue
		}
		file := newID()
		write(file, s)
		storeCalls(s.calls)
		outcome.Groups = append(outcome.Groups, Group{file, names, s.Needs})
	}
	storePins()
	encoded, err := json.Marshal(outcome)
	check(err)
	check(os.WriteFile(filepath.Join(folder, OutcomeFile), encoded, 0o600))
}

// sharing groups the owners of spans that overlap.
func sharing(spans []span) [][]string {
	groups, leader := map[string][]string{}, map[string]string{}
	for _, s := range spans {
		groups[s.owner], leader[s.owner] = []string{s.owner}, s.owner
	}
	var last span
	for _, s := range slices.SortedFunc(slices.Values(spans), outerFirst) {
		if kept, merged := leader[last.owner], leader[s.owner]; s.start() < last.end() && kept != merged {
			for _, name := range groups[merged] {
				groups[kept], leader[name] = append(groups[kept], name), kept
			}
			delete(groups, merged)
		}
		if s.end() > last.end() {
			last = s
		}
	}
	return slices.Collect(maps.Values(groups))
}

func write(file string, value any) {
	var content bytes.Buffer
	check(gob.NewEncoder(&content).Encode(value))
	check(os.WriteFile(filepath.Join(folder, file), content.Bytes(), 0o600))
}

func read(file string, value any) {
	content, err := os.ReadFile(filepath.Join(folder, file))
	check(err)
	check(gob.NewDecoder(bytes.NewReader(content)).Decode(value))
}

// check ends the line, which then changes nothing.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
