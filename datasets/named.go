package datasets

import "github.com/causalnb/causalnb/internal/choice"

type builtin struct {
	name string
	make func(...Option) *Task
}

func builtins() []builtin {
	return []builtin{{"shifted-mnist", ShiftedMNIST}, {"colored-mnist", ColoredMNIST}, {"synthetic", Synthetic}}
}

// Names lists the built-in tasks.
func Names() []string {
	var names []string
	for _, task := range builtins() {
		names = append(names, task.name)
	}
	return names
}

// Named declares a built-in task by its name on the command line.
func Named(name string, options ...Option) (*Task, error) {
	found, err := choice.Find("task", name, builtins(), func(b builtin) string { return b.name })
	if err != nil {
		return nil, err
	}
	return found.make(options...), nil
}
