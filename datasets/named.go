package datasets

import (
	"fmt"

	"github.com/causalnb/causalnb/internal/choice"
)

type builtin struct {
	name string
	// A benchmark has make, and a format of the user's own data has read.
	make func(...Option) *Task
	read func(path string, options ...Option) *Task
	// domains says that Settings.Target names a domain to leave out, and not a test split.
	domains bool
}

func builtins() []builtin {
	return []builtin{
		{name: "shifted-mnist", make: ShiftedMNIST}, {name: "colored-mnist", make: ColoredMNIST}, {name: "synthetic", make: Synthetic},
		{name: "pacs", make: PACS, domains: true}, {name: "vlcs", make: VLCS, domains: true}, {name: "imageclef", make: ImageCLEF, domains: true},
		{name: "waterbirds", make: Waterbirds}, {name: "imagenet", make: ImageNet}, {name: "imagenet-9", make: ImageNet9},
		{name: "imagenet-r", make: ImageNetR}, {name: "imagenet-sketch", make: ImageNetSketch},
		{name: "folder", read: Folder, domains: true}, {name: "csv", read: CSV, domains: true}, {name: "npy", read: NumPy, domains: true},
		{name: "pasted", read: Pasted},
	}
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
	Data        string   `yaml:"data,omitempty" placeholder:"PATH" help:"Your folder, archive or CSV file, or your copy of a benchmark."`
	Target      string   `yaml:"target,omitempty" placeholder:"NAME" help:"The domain to leave out and test on. On a task with no domains, the test split whose unlabelled inputs an adaptation method may see."`
	Source      []string `yaml:"source,omitempty" placeholder:"DOMAINS" help:"The training domains. The default is all but the target."`
	PerClass    int      `yaml:"per_class,omitempty" placeholder:"N" help:"Keep this many examples of each class in each domain."`
	LabelColumn string   `yaml:"label_column,omitempty" name:"label" placeholder:"COLUMN" help:"CSV: the label's column."`
	Backgrounds int      `yaml:"backgrounds,omitempty" placeholder:"N" help:"ImageNet-9: the number of adversarial backgrounds."`
	Development bool     `yaml:"development,omitempty" help:"Colored MNIST: make the test splits from the validation digits."`
	Correlation *float64 `yaml:"correlation,omitempty" placeholder:"RHO" help:"Synthetic and pasted tasks: the spurious correlation in training."`
	Noise       *float64 `yaml:"noise,omitempty" placeholder:"STD" help:"Synthetic task: the noise on the input."`
	Nonlinear   bool     `yaml:"nonlinear,omitempty" help:"Synthetic task: bend the input."`
	Continuous  bool     `yaml:"continuous,omitempty" help:"The label is a number, and not a class."`
}

// Named declares a built-in task by its name on the command line.
func Named(name string, settings Settings) (*Task, error) {
	found, err := choice.Find("task", name, builtins(), func(b builtin) string { return b.name })
	if err != nil {
		return nil, err
	}
	options := settings.options()
	if settings.Target != "" && found.domains {
		options = append(options, Target(settings.Target))
	}
	switch {
	case found.read != nil && settings.Data == "":
		return nil, fmt.Errorf("task %s needs data: the path of your files", name)
	case found.read != nil:
		return found.read(settings.Data, options...), nil
	case settings.Data != "":
		options = append(options, Dir(settings.Data))
	}
	return found.make(options...), nil
}

func (s Settings) options() (options []Option) {
	if s.Source != nil {
		options = append(options, Sources(s.Source...))
	}
	if s.PerClass != 0 {
		options = append(options, PerClass(s.PerClass))
	}
	if s.LabelColumn != "" {
		options = append(options, LabelColumn(s.LabelColumn))
	}
	if s.Backgrounds != 0 {
		options = append(options, Backgrounds(s.Backgrounds))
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
