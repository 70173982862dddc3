package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/datasets/sheet"
	"github.com/causalnb/causalnb/internal/parallel"
)

// The names that a CSV file's columns may have, the likeliest first.
var (
	labelNames = []string{"label", "class", "y", "target"}
	pathNames  = []string{"path", "filepath", "file", "filename", "image", "image_path", "img_filename"}
	// numbering is a column that only counts or names the rows.
	numbering = regexp.MustCompile(`^(|id|index|unnamed:\d+|#)$`)
)

// LabelColumn names the column of a CSV file that holds the label.
func LabelColumn(name string) Option { return Option{"label", func(c *config) { c.label = name }} }

// CSV is a task from a file with a header, a column "label", and optionally "domain", "group" and "split".
// With a column "path", each row is a photograph, relative to the file. Otherwise every other column but "id" is a number.
func CSV(path string, options ...Option) *Task {
	return configure(config{}, options).catalogTask(filepath.Base(path), func(c config) (catalog, error) {
		names := labelNames
		if c.label != "" {
			names = []string{c.label}
		}
		s, err := sheet.Read(path, names...)
		if errors.Is(err, sheet.ErrNoHeader) {
			err = fmt.Errorf("%w (--label or datasets.LabelColumn names another)", err)
		}
		if err != nil {
			return catalog{}, err
		}
		if found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.Column(name) < 0 }); len(found) > 1 && found[0] != "label" {
			return catalog{}, fmt.Errorf("%s: the label could be %s: say which, with --label or datasets.LabelColumn", path, strings.Join(found, " or "))
		}
		return c.readSheet(s, s.Column(names...), s.Column("group"))
	}, "label", "continuous label")
}

func (c config) readSheet(s *sheet.Sheet, label, group int) (all catalog, err error) {
	domain, split := s.Column("domain"), s.Column("split")
	rows := make([]Row, len(s.Rows))
	for i := range rows {
		rows[i] = Row{s.Cell(i, label), s.Cell(i, domain), s.Cell(i, group), s.Cell(i, split)}
		if slices.Contains([]string{"na", "n/a", "#n/a", "nan", "null", "?"}, strings.ToLower(rows[i].Label)) {
			rows[i].Label = ""
		}
		if value, err := s.Number(i, label); err == nil && (c.continuous || strings.Contains(rows[i].Label, ",")) {
			rows[i].Label = strconv.FormatFloat(float64(value), 'f', -1, 32)
		}
	}
	if s.Column(pathNames...) >= 0 {
		all, err = photoCatalog(s.Path, listedPaths(s), rows, photo.Strict)
	} else {
		for i, name := range s.Header {
			if !slices.Contains([]int{label, domain, group, split}, i) && !numbering.MatchString(sheet.Key(name)) {
				all.columns = append(all.columns, sheet.Key(name))
			}
		}
		slices.Sort(all.columns) // So that their order in the file does not matter.
		all.x, err = readNumbers(s, all.columns)
	}
	all.rows, all.place = rows, s.Place
	return all, err
}

func listedPaths(s *sheet.Sheet) []string {
	paths, column := make([]string, len(s.Rows)), s.Column(pathNames...)
	for i := range paths {
		if paths[i] = strings.ReplaceAll(s.Cell(i, column), `\`, "/"); !filepath.IsAbs(paths[i]) {
			paths[i] = filepath.Join(filepath.Dir(s.Path), paths[i])
		}
	}
	return paths
}

func readNumbers(s *sheet.Sheet, names []string) (Inputs, error) {
	if len(names) == 0 {
		return Inputs{}, fmt.Errorf("%s has neither a column named path nor any of numbers", s.Path)
	}
	columns := make([]int, len(names))
	for j, name := range names {
		if columns[j] = s.Column(name); columns[j] < 0 {
			return Inputs{}, fmt.Errorf("%s has no column named %s", s.Path, name)
		}
	}
	flat, problems := make([]float32, len(s.Rows)*len(names)), make([]error, len(s.Rows))
	_ = parallel.Each(len(s.Rows), func(i int) error {
		for j := 0; j < len(columns) && problems[i] == nil; j++ {
			flat[i*len(names)+j], problems[i] = s.Number(i, columns[j])
		}
		return problems[i]
	})
	if err := cmp.Or(problems...); err != nil {
		return Inputs{}, err
	}
	return fromFlat(flat, []int{len(names)}), nil
}

// ReadInputs reads unlabelled inputs for a model of a task: the task's columns of a CSV file, an .npy file,
// or else photographs, from what Photos takes or from a CSV file's paths.
func ReadInputs(spec Spec, path string) (Inputs, error) {
	var photos []photo.Photo
	var err error
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".npy":
		return readNpyInputs(path)
	case spec.Columns != nil:
		s, err := sheet.Read(path, spec.Columns...)
		if err != nil {
			return Inputs{}, err
		}
		return readNumbers(s, spec.Columns)
	case extension == ".csv" || extension == ".tsv":
		var s *sheet.Sheet
		if s, err = sheet.Read(path, pathNames...); err == nil {
			photos, err = photo.Files(path, listedPaths(s), photo.Strict)
		}
	default:
		photos, err = Photos(path)
	}
	return FromPhotos(photos, Thumbnail), err
}
