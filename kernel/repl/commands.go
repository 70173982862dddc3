package repl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const help = `Enter Go statements or declarations. The library needs no import, and a bare expression prints its value.

  run := lab.Fit(datasets.ShiftedMNIST(), csg.Independent())
  run                   trains it, and prints its results
  lab.Curves(run)       saves a plot

  ?lab.Fit              shows the documentation of a name
  :names                lists your variables and declarations
  :help, :quit          Ctrl-D also quits

Tab completes. Up, Down and Ctrl-R go through the history. Ctrl-C stops a line, and keeps every name.
`

var errQuit = errors.New("quit")

// enter takes one complete input: a command, or Go.
func (s *Session) enter(input string) error {
	switch input = strings.TrimSpace(input); {
	case input == ":quit" || input == ":q":
		return errQuit
	case input == ":help" || input == "?":
		s.display.print(help)
	case input == ":names":
		for _, name := range slices.Sorted(maps.Keys(s.names)) {
			first, _, _ := strings.Cut(readable(s.names[name].source), "\n")
			s.display.print(first + "\n")
		}
	case strings.HasPrefix(input, "?"):
		return s.describe(strings.TrimSpace(input[1:]))
	case input == "%%": // From a pasted notebook cell.
	case isCommand(input):
		return fmt.Errorf("%s is not a command: see :help", input)
	default:
		return s.evaluate(input)
	}
	return nil
}

func isCommand(line string) bool { return strings.IndexAny(strings.TrimSpace(line), ":?%") == 0 }
