package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/internal/choice"
)

// MaxExamples is the most that a task of your own may have. ImageNet has 1.3 million.
const MaxExamples = 5_000_000

// A Row says what is known of one example. Any field may be empty.
type Row struct {
	// Label is a class's name, or a number if the task has ContinuousLabel.
	Label, Domain, Group string
	// Split is train, val or test. Rows with none are for training, and a fifth of them for validation if no row is.
	Split string
}

// A catalog is a data set before it is divided: what every loader of photographs and tables reads.
type catalog struct {
	x    Inputs
	rows []Row
	// columns names a table's values, and place an example, for errors.
	columns []string
	place   func(i int) string
}

// splitKinds has the usual spellings. Numbers are not among them, since 1 may be validation or test.
var splitKinds = map[string]string{
	"": "", "train": "train", "training": "train", "test": "test", "testing": "test",
	"val": "val", "valid": "val", "validation": "val", "crossval": "val", "dev": "val",
}

// catalogOptions are those that divide takes.
var catalogOptions = []string{"target", "sources", "per class"}

// Target leaves a domain out of training. It becomes the test split named "target", and may have no labels.
func Target(domain string) Option { return Option{"target", func(c *config) { c.target = domain }} }

// Sources chooses the training domains. The default is all but the target.
func Sources(domains ...string) Option {
	return Option{"sources", func(c *config) { c.sources = slices.Clone(domains) }}
}

// PerClass keeps a random n examples of each class in each domain and split, for a quick look at a large data set.
func PerClass(n int) Option { return Option{"per class", func(c *config) { c.perClass = n }} }

// FromSlices is a task of vectors, with a Row for each. Networks standardise them.
func FromSlices(name string, x [][]float32, rows []Row, options ...Option) *Task {
	return configure(config{}, options).catalogTask(name, func(config) (catalog, error) {
		inputs, err := FromRows(x)
		return catalog{x: inputs, rows: rows}, err
	}, "continuous label")
}

func (c config) catalogTask(name string, read func(config) (catalog, error), takes ...string) *Task {
	if len(c.sources) > 0 {
		name += " " + strings.Join(c.sources, "+")
	}
	if c.target != "" {
		name += " → " + c.target
	}
	return c.task(name, func() (Data, error) {
		all, err := read(c)
		if err != nil {
			return Data{}, err
		}
		return c.divide(all)
	}, slices.Concat(catalogOptions, takes)...)
}

func (all catalog) column(field func(Row) string) []string {
	values := make([]string, len(all.rows))
	for i, row := range all.rows {
		values[i] = strings.TrimSpace(field(row))
	}
	return values
}

func (all catalog) errorAt(i int, format string, args ...any) error {
	place := fmt.Sprint("example ", i)
	if all.place != nil {
		place = all.place(i)
	}
	return fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

func (c config) divide(all catalog) (data Data, err error) {
	if all.x.Len() != len(all.rows) || len(all.rows) > MaxExamples {
		return data, fmt.Errorf("there are %d inputs and %d labels; they must be as many, and at most %d", all.x.Len(), len(all.rows), MaxExamples)
	}
	parts, err := c.assign(all, &data)
	if err != nil {
		return data, err
	}
	if data.Pixels, data.Columns = all.x.photo != nil, all.columns; !data.Pixels {
		data.Scaling = ByColumn
	}
	labels, domains, groups := all.column(func(r Row) string { return r.Label }), all.column(func(r Row) string { return r.Domain }), all.column(func(r Row) string { return r.Group })
	unlabelled := func(i int) bool { return labels[i] == "" }
	training := slices.Concat(parts["train"], parts["val"])
	if i := slices.IndexFunc(training, unlabelled); i >= 0 {
		return data, all.errorAt(training[i], "it has no label, and only the target domain and the test split may lack them")
	}
	classes, environments := newVocabulary(pick(labels, training)), newVocabulary(pick(domains, training))
	kinds := newVocabulary(pick(groups, slices.Concat(training, parts["test"], parts[TargetSplit])))
	if !c.continuous {
		data.Classes = classes.names
	}
	if len(environments.names) > 1 {
		data.Environments = environments.names
	}
	data.Groups = crossed(data.Classes, kinds.names)
	for _, name := range []string{"train", "val", "test", TargetSplit} {
		members := slices.DeleteFunc(slices.Clone(parts[name]), unlabelled)
		if len(members) < len(parts[name]) {
			data.Unlabelled = append(data.Unlabelled, Split{Name: name, X: all.x.Select(parts[name]...)})
		}
		split := Split{Name: name, X: all.x.Select(members...)}
		if split.Y, split.Values, err = c.readLabels(all, members, labels, classes); err != nil {
			return data, err
		}
		if data.Environments != nil && name != TargetSplit {
			split.Environment = environments.numbers(pick(domains, members))
		}
		if split.Group = kinds.numbers(pick(groups, members)); split.Group == nil && name == "train" && len(kinds.names) > 0 {
			return data, errors.New("some examples have a group, so every training example needs one")
		}
		for i := 0; split.Group != nil && i < len(split.Y); i++ {
			split.Group[i] += split.Y[i] * len(kinds.names)
		}
		switch {
		case name == "train":
			data.Train = split
		case name == "val":
			data.Val = split
		case len(members) > 0:
			data.Tests = append(data.Tests, split)
		}
	}
	return data, nil
}

// crossed names the groups: each class with each value of the group column.
func crossed(classes, kinds []string) (groups []string) {
	if classes == nil {
		return kinds
	}
	for _, class := range classes {
		for _, kind := range kinds {
			groups = append(groups, class+", "+kind)
		}
	}
	return groups
}

func (c config) readLabels(all catalog, members []int, labels []string, classes vocabulary) (y []int, values []float32, err error) {
	for _, i := range members {
		if c.continuous {
			value, err := strconv.ParseFloat(labels[i], 32)
			if err != nil {
				return nil, nil, all.errorAt(i, "the label %q is not a number", labels[i])
			}
			values = append(values, float32(value))
		} else if y = append(y, classes.find(labels[i])); y[len(y)-1] < 0 {
			return nil, nil, all.errorAt(i, "no training example has its class: %w", choice.Unknown("class", labels[i], classes.names))
		}
	}
	return y, values, nil
}
