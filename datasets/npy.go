package datasets

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"codeberg.org/sbinet/npyio/npy"
)

// NumPy is a task from x.npy, of shape [n, features], and y.npy, of n numbers. They lie in the folder itself, or in
// one subfolder for each domain or for each of train, val and test. The target may have no y.npy.
func NumPy(dir string, options ...Option) *Task {
	return configure(config{}, options).catalogTask(filepath.Base(dir), func(config) (catalog, error) { return readNpyFolder(dir) }, "continuous label")
}

func readNpyFolder(dir string) (all catalog, err error) {
	found, _ := fs.Glob(os.DirFS(dir), "[xX].npy")
	if len(found) == 0 {
		found, _ = fs.Glob(os.DirFS(dir), "*/[xX].npy")
	}
	if len(found) == 0 {
		return all, fmt.Errorf("%s has no x.npy, in itself or in a subfolder", dir)
	}
	var rows [][]float32
	for _, name := range found {
		x, err := readNpyInputs(filepath.Join(dir, name))
		if err != nil {
			return all, err
		}
		part, labelPath := filepath.Dir(name), filepath.Join(dir, filepath.Dir(name), "y.npy")
		labels, _, err := readNpy(labelPath)
		if err == nil && len(labels) != x.Len() {
			err = fmt.Errorf("%s has %d values for %d examples", labelPath, len(labels), x.Len())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return all, err
		}
		var row Row
		if splitKinds[nameKey(part)] != "" {
			row.Split = part
		} else if part != "." {
			row.Domain = part
		}
		for i := range x.Len() {
			if labels != nil {
				row.Label = fmt.Sprint(labels[i])
			}
			all.rows = append(all.rows, row)
		}
		rows = append(rows, x.Rows()...)
	}
	all.x, err = FromRows(rows)
	return all, err
}

func readNpyInputs(path string) (Inputs, error) {
	values, header, err := readNpy(path)
	if err != nil {
		return Inputs{}, err
	}
	shape := header.Descr.Shape
	if len(shape) != 2 || len(values) == 0 {
		return Inputs{}, fmt.Errorf("%s has the shape %v, and must be [examples, features]", path, shape)
	}
	if header.Descr.Fortran {
		byColumn := slices.Clone(values)
		for i, value := range byColumn {
			values[i%shape[0]*shape[1]+i/shape[0]] = value
		}
	}
	if i := slices.IndexFunc(values, notFinite); i >= 0 {
		return Inputs{}, fmt.Errorf("%s: value %d of example %d is %v", path, i%shape[1], i/shape[1], values[i])
	}
	return fromFlat(values, shape[1:]), nil
}

func readNpy(path string) (values []float32, header npy.Header, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, header, err
	}
	defer func() { _ = file.Close() }()
	reader, err := npy.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, header, fmt.Errorf("%s: %w", path, err)
	}
	header = reader.Header
	element, count := npy.TypeFrom(header.Descr.Type), 1.0
	for _, dim := range header.Descr.Shape {
		count *= float64(dim)
	}
	if element == nil || element.Kind() != reflect.Bool && !element.ConvertibleTo(reflect.TypeFor[float32]()) {
		return nil, header, fmt.Errorf("%s holds %s, and must hold booleans, integers, float32 or float64", path, header.Descr.Type)
	}
	if info, err := file.Stat(); err != nil || count < 0 || count*float64(element.Size()) > float64(info.Size()) {
		return nil, header, errors.Join(err, fmt.Errorf("%s is too short for the shape %v", path, header.Descr.Shape))
	}
	read := reflect.New(reflect.SliceOf(element))
	if err := reader.Read(read.Interface()); err != nil {
		return nil, header, fmt.Errorf("%s: %w", path, err)
	}
	values = make([]float32, read.Elem().Len())
	for i := range values {
		switch value := read.Elem().Index(i); {
		case value.CanFloat():
			values[i] = float32(value.Float())
		case value.CanInt():
			values[i] = float32(value.Int())
		case value.CanUint():
			values[i] = float32(value.Uint())
		case value.Bool():
			values[i] = 1
		}
	}
	return values, header, nil
}
