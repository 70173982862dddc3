package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/causalnb/causalnb/internal/choice"
)

const maxFileBytes = 1 << 20

type file struct {
	path string
	root *yaml.Node
}

// Load reads a sweep from a YAML file. Paths in it are relative to the file.
func Load(path string) (Sweep, error) {
	opened, err := os.Open(path)
	if err != nil {
		return Sweep{}, err
	}
	defer func() { _ = opened.Close() }()
	content, err := io.ReadAll(io.LimitReader(opened, maxFileBytes+1))
	if err != nil {
		return Sweep{}, err
	}
	return Parse(path, content)
}

// Parse is Load for a file's content.
func Parse(path string, content []byte) (s Sweep, err error) {
	root, err := oneDocument(content)
	if err == nil {
		err = root.Decode(&s)
	}
	if err == nil {
		err = checkKeys(root, reflect.TypeOf(s))
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	s.file = &file{path, root}
	paths := []*string{&s.Store}
	for i := range s.Tasks {
		paths = append(paths, &s.Tasks[i].Data)
		if name := &s.Tasks[i].Network.Backbone; strings.HasPrefix(*name, ".") || strings.HasSuffix(*name, ".safetensors") {
			paths = append(paths, name)
		}
	}
	for _, p := range paths {
		if *p != "" && !filepath.IsAbs(*p) {
			*p = filepath.Join(filepath.Dir(path), *p)
		}
	}
	return s, nil
}

func oneDocument(content []byte) (*yaml.Node, error) {
	if len(content) > maxFileBytes {
		return nil, errors.New("a sweep file holds at most 1 MiB")
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if err == nil && second.Content[0].Tag != "!!null" {
		return nil, fmt.Errorf("line %d: a second document starts, but a file holds one sweep", second.Line)
	}
	return first.Content[0], nil
}

// UnmarshalYAML accepts a bare name too.
func (t *Task) UnmarshalYAML(node *yaml.Node) error {
	type task Task
	return nameOrFields(node, &t.Name, (*task)(t))
}

// UnmarshalYAML accepts a bare name too.
func (m *Method) UnmarshalYAML(node *yaml.Node) error {
	type method Method
	return nameOrFields(node, &m.Name, (*method)(m))
}

func nameOrFields(node *yaml.Node, name *string, fields any) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(name)
	}
	return node.Decode(fields)
}

// checkKeys refuses a key that a struct does not have, and a value that is left blank or cut to a whole number.
func checkKeys(node *yaml.Node, of reflect.Type) error {
	switch {
	case node.Kind == yaml.AliasNode:
		return checkKeys(node.Alias, of)
	case node.Tag == "!!null":
		return fmt.Errorf("line %d: a value is missing", node.Line)
	case node.Tag == "!!float" && of.Kind() == reflect.Int:
		return fmt.Errorf("line %d: %s is not written as a whole number", node.Line, node.Value)
	}
	for i, child := range node.Content {
		next := of
		switch {
		case node.Kind == yaml.MappingNode && i%2 == 0:
			continue
		case node.Kind == yaml.MappingNode && node.Content[i-1].Tag == "!!merge":
		case of.Kind() == reflect.Slice || of.Kind() == reflect.Map:
			next = of.Elem()
		case of.Kind() == reflect.Struct && node.Kind == yaml.MappingNode:
			key, fields := node.Content[i-1], keysOf(of)
			if next = fields[key.Value]; next == nil {
				return fmt.Errorf("line %d: %w", key.Line, choice.Unknown("key", key.Value, slices.Sorted(maps.Keys(fields))))
			}
		}
		if err := checkKeys(child, next); err != nil {
			return err
		}
	}
	return nil
}

func keysOf(of reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range of.Fields() {
		if name, flags, _ := strings.Cut(field.Tag.Get("yaml"), ","); flags == "inline" {
			maps.Copy(keys, keysOf(field.Type))
		} else if name != "" && name != "-" {
			keys[name] = field.Type
		}
	}
	return keys
}

// locate adds the file to an error about an item of a top-level list, and the line of the wrong name if it has one.
// With no list, the error is about the whole file.
func (f *file) locate(err error, list string, index int) error {
	if f == nil || err == nil {
		return err
	}
	var item *yaml.Node
	for pair := range slices.Chunk(f.root.Content, 2) {
		if pair[0].Value == list && index < len(pair[1].Content) {
			item = pair[1].Content[index]
		}
	}
	place := item
	if unknown, ok := errors.AsType[*choice.Error](err); ok {
		if found := firstScalar(unknown.Name, item, f.root); found != nil {
			place = found
		}
	}
	if place == nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return fmt.Errorf("%s: line %d: %w", f.path, place.Line, err)
}

func firstScalar(value string, nodes ...*yaml.Node) *yaml.Node {
	for _, node := range nodes {
		if node == nil {
			continue
		}
		if node.Kind == yaml.ScalarNode && strings.EqualFold(node.Value, value) {
			return node
		}
		if found := firstScalar(value, node.Content...); found != nil {
			return found
		}
	}
	return nil
}
