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

// Settings are the built-in tasks' options, as the command line and sweep files give them.
type Settings struct {
	Classes     []int    `yaml:"classes,omitempty" placeholder:"3,7" help:"The classes to keep."`
	Data        string   `yaml:"data,omitempty" placeholder:"DIR" help:"A folder of MNIST-format files, in place of MNIST."`
	Development bool     `yaml:"development,omitempty" help:"Colored MNIST: make the test splits from the validation digits."`
	Correlation *float64 `yaml:"correlation,omitempty" placeholder:"RHO" help:"Synthetic task: the correlation of s and v in training."`
	Noise       *float64 `yaml:"noise,omitempty" placeholder:"STD" help:"Synthetic task: the noise on the input."`
	Nonlinear   bool     `yaml:"nonlinear,omitempty" help:"Synthetic task: bend the input."`
	Continuous  bool     `yaml:"continuous,omitempty" help:"Synthetic task: a numeric label in place of two classes."`
}

// Named declares a built-in task by its name on the command line.
func Named(name string, settings Settings) (*Task, error) {
	found, err := choice.Find("task", name, builtins(), func(b builtin) string { return b.name })
	if err != nil {
		return nil, err
	}
	return found.make(settings.options()...), nil
}

func (s Settings) options() (options []Option) {
	if s.Data != "" {
		options = append(options, Dir(s.Data))
	}
	if s.Classes != nil {
		options = append(options, Classes(s.Classes...))
	}
	if s.Development {
		options = append(options, Development())
	}
	if s.Correlation != nil {
		options = append(options, Correlation(*s.Correlation))
	}
	if s.Noise != nil {
		options = append(options, Noise(*s.Noise))
	}
	if s.Nonlinear {
		options = append(options, Nonlinear())
	}
	if s.Continuous {
		options = append(options, ContinuousLabel())
	}
	return options
}
