// Package repl is `causalnb repl`: a terminal front end for the kernel, in which values last from line to line.
//
// The kernel runs a new program for every cell. So each line becomes a program that restores the variables
// it needs, runs the line, and stores them again, through package keep. A line that fails stores nothing.
package repl

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/causalnb/causalnb/internal/jupyter"
	"github.com/causalnb/causalnb/kernel"
	"github.com/causalnb/causalnb/kernel/keep"
)

// A Session is a kernel, with the names that its lines have made.
type Session struct {
	dir      string
	kernel   *jupyter.Client
	packages kernel.Packages
	importer types.Importer
	names    scope
	display  *display
	// interrupted asks for the running line to be stopped.
	interrupted atomic.Bool
	running     sync.Mutex
}

func newSession(shown *display) (s *Session, err error) {
	s = &Session{names: scope{}, display: shown}
	if s.dir, err = os.MkdirTemp("", "causalnb-repl-"); err != nil {
		return nil, err
	}
	if s.packages, err = kernel.NewPackages(filepath.Join(s.dir, "workspace")); err == nil {
		s.kernel, err = kernel.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	s.importer = importer.ForCompiler(token.NewFileSet(), "gc", s.packages.Open)
	return s, nil
}

func (s *Session) close() {
	s.kernel.Close()
	_ = os.RemoveAll(s.dir)
}

// evaluate takes declarations or statements.
func (s *Session) evaluate(input string) error {
	if s.interrupted.Store(false); isDeclaration(input) {
		return s.declare(input)
	}
	p, err := s.composeLine(input)
	if err == nil {
		err = p.err()
	}
	if err != nil || len(p.line.Body.List) == 0 {
		return err
	}
	if slices.ContainsFunc(p.line.Body.List, func(statement ast.Stmt) bool {
		declaration, ok := statement.(*ast.DeclStmt)
		return ok && declaration.Decl.(*ast.GenDecl).Tok != token.VAR
	}) {
		return errors.New("declare types and constants on lines of their own")
	}
	// Whatever shares memory with a variable that the line replaces must be stored again without it.
	shared := slices.DeleteFunc(p.declared().Names(), func(name string) bool {
		return s.names[name] == nil || s.names[name].group == nil || len(s.names[name].group.Names) == 1
	})
	if len(shared) > 0 {
		if p, err = s.composeLine(input, shared...); err != nil {
			return err
		}
	}
	outcome, err := s.run(p)
	if err == nil {
		s.adopt(p, outcome)
	}
	return err
}

// errLineFailed stands for a failure whose cause the line has printed.
var errLineFailed = errors.New("the line did not finish, so no name has changed")

func (s *Session) run(p *program) (outcome keep.Outcome, err error) {
	path := filepath.Join(s.dir, keep.OutcomeFile)
	_ = os.Remove(path)
	err = s.execute(p.cell())
	s.display.finish()
	if resetErr := s.kernel.Execute("%reset", func(jupyter.Output) {}); resetErr != nil { // The next program links only what it needs.
		return outcome, resetErr
	}
	if failure, ok := errors.AsType[*jupyter.CellError](err); ok && strings.Contains(failure.Value, "failed to run") {
		return outcome, errors.New(readable(failure.Value))
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return outcome, errLineFailed
	}
	return outcome, json.Unmarshal(content, &outcome)
}

// execute repeats an interrupt until the cell ends, since the kernel ignores one that comes while it compiles.
func (s *Session) execute(cell string) error {
	s.running.Lock()
	defer s.running.Unlock()
	ended := make(chan error)
	go func() { ended <- s.kernel.Execute(cell, s.display.show) }()
	for next := time.Now(); ; {
		select {
		case err := <-ended:
			return err
		case now := <-time.After(20 * time.Millisecond):
			if s.interrupted.Load() && now.After(next) {
				_, next = s.kernel.Interrupt(), now.Add(500*time.Millisecond)
			}
		}
	}
}

// adopt takes in the variables that a line has stored.
func (s *Session) adopt(p *program, outcome keep.Outcome) {
	before := maps.Clone(s.names)
	for _, group := range outcome.Groups {
		needs, _ := parseStatements(strings.Join(group.Needs, "\n"))
		for _, name := range group.Names {
			var source string
			if declared := p.declared().Lookup(name); declared != nil {
				source = fmt.Sprintf("var %s %s", name, p.spell(declared.Type()))
			} else {
				source = before[name].source
			}
			declaration, _ := parseDeclarations(source)
			s.names[name] = &entry{source, slices.Concat(declaration.mentions(), needs.mentions(), group.Names), &group}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outcome.Lost)) {
		s.drop(name, outcome.Lost[name])
	}
	for _, name := range p.declared().Names() {
		if before[name] != nil && (s.names[name] == nil || s.names[name].source != before[name].source) {
			s.dropDependents(before, name)
		}
	}
	for _, group := range outcome.Groups {
		if err := s.verify(s.names.reach(group.Names...)); err != nil {
			for _, name := range group.Names {
				s.drop(name, "a later line could not make it again: "+err.Error())
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outcome.Notes)) {
		s.display.warn(name + ": " + outcome.Notes[name])
	}
	for _, old := range before.groups() {
		if !slices.Contains(s.names.groups(), old) {
			_ = os.Remove(filepath.Join(s.dir, old.File))
		}
	}
}

func (s *Session) verify(names scope) error {
	p, err := s.compose(names, "")
	if err != nil {
		return err
	}
	return p.err()
}

func (s *Session) drop(name, reason string) {
	delete(s.names, name)
	s.display.warn(fmt.Sprintf("%s is not kept: %s", name, reason))
}

// dropDependents removes what would silently change with a name's new meaning. Only entries from before can have had the old one.
func (s *Session) dropDependents(before scope, name string) {
	for _, dependent := range slices.Sorted(slices.Values(before.dependents(name))) {
		if now := s.names[dependent]; now != nil && (now == before[dependent] || now.source == before[dependent].source && s.names.reach(dependent)[name] != nil) {
			s.drop(dependent, "it was made from the earlier "+name)
		}
	}
}
