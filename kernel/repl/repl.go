package repl

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/peterh/liner"
	"golang.org/x/term"

	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/internal/jupyter"
)

// Run reads lines from the terminal until the user quits. If standard input is not a terminal, it runs that
// as a script, and stops at the first error. Plots are saved in the given folder.
func Run(plots string) error {
	s, err := newSession(&display{plots: plots})
	if err != nil {
		return err
	}
	defer s.close()
	interactive := term.IsTerminal(int(os.Stdin.Fd()))
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	go func() {
		for received := range signals {
			if s.interrupted.Store(true); received != os.Interrupt || !interactive {
				s.running.Lock() // A run that is training saves itself first.
				s.close()
				os.Exit(128 + int(received.(syscall.Signal)))
			}
		}
	}()
	if interactive {
		return s.converse()
	}
	return s.runScript(os.Stdin)
}

// read joins lines until they are a complete input.
func read(next func(soFar string) (string, error)) (input string, err error) {
	for {
		line, err := next(input)
		if errors.Is(err, io.EOF) && input != "" {
			return input, errors.New("the input ends inside a statement")
		} else if err != nil {
			return "", err
		}
		if input += line + "\n"; isCommand(input) || isComplete(input) {
			return input, nil
		}
	}
}

func (s *Session) runScript(script io.Reader) error {
	lines, number := bufio.NewScanner(script), 0
	lines.Buffer(nil, 1<<26)
	for {
		first := number + 1
		input, err := read(func(string) (string, error) {
			if number++; lines.Scan() {
				return strings.TrimPrefix(lines.Text(), "\ufeff"), nil
			}
			return "", cmp.Or(lines.Err(), io.EOF)
		})
		if err == nil {
			err = s.enter(input)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", first, err)
		}
	}
}

func (s *Session) converse() error {
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	var earlier string // The lines so far of an input that has several.
	editor.SetWordCompleter(func(line string, cursor int) (head string, words []string, tail string) {
		before, after := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
		if strings.TrimSpace(before) == "" { // An indent, as in pasted code.
			return before, []string{"    "}, after
		}
		head, words = s.complete(earlier + before)
		return strings.TrimPrefix(head, earlier), words, after
	})
	history, _ := os.ReadFile(historyFile())
	_, _ = editor.ReadHistory(bytes.NewReader(history))

	s.display.print("causalnb: Go, with the library loaded. :help explains, and Ctrl-D quits.\n")
	for {
		input, err := read(func(soFar string) (string, error) {
			if earlier = soFar; soFar != "" {
				return editor.Prompt("... ")
			}
			return editor.Prompt(">>> ")
		})
		if err == nil && strings.TrimSpace(input) != "" {
			remember(editor, input)
			err = s.enter(input)
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, errQuit):
			return nil
		case errors.Is(err, jupyter.ErrStopped):
			return err
		case err != nil && !errors.Is(err, liner.ErrPromptAborted):
			s.display.warn("Error: " + err.Error())
		}
	}
}

func historyFile() string { return cmp.Or(os.Getenv("CAUSALNB_HISTORY"), home.Path("repl-history")) }

func remember(editor *liner.State, input string) {
	editor.AppendHistory(oneLine(input))
	var history bytes.Buffer
	_, _ = editor.WriteHistory(&history)
	_ = os.MkdirAll(filepath.Dir(historyFile()), 0o755)
	_ = renameio.WriteFile(historyFile(), history.Bytes(), 0o600) // Without it, only the history is lost.
}
