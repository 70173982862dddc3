package keep

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sort"
	"strings"
	"time"
	"unsafe"

	"github.com/gomlx/gomlx/core/tensors"
)

// A snapshot is the memory that some variables reach, as regions that refer to each other.
type snapshot struct {
	Regions []region
	Needs   []string
	calls   []*call
}

// A region is an array of values of one type, or else one map or tensor.
type region struct {
	Type  string
	Count int
	// Variable names the variable whose own memory this is, if any.
	Variable string
	IsObject bool
	Content  value
}

// A value is one Go value. The zero value is Go's, and its type says which fields count.
type value struct {
	Bytes []byte
	Parts []value
	// Region counts from 1. A pointer or slice lies Offset bytes into it.
	Region, Offset, Len, Cap int
	// Type is that of what an interface holds.
	Type   string
	Origin reference
	// IsEmpty marks a pointer or slice that has no memory and is not nil.
	IsEmpty bool
}

// A span is memory that was reached through one reference. A map or a tensor counts as its first byte.
type span struct {
	base     unsafe.Pointer
	element  reflect.Type
	count    int
	isObject bool
	// owner is the variable that it was reached from, and isRoot says that it is that variable.
	owner  string
	isRoot bool
}

func (s span) start() uintptr { return uintptr(s.base) }

func (s span) end() uintptr {
	if s.isObject || s.count == 0 || s.element.Size() == 0 {
		return s.start() + uintptr(min(s.count, 1))
	}
	return s.start() + uintptr(s.count)*s.element.Size()
}

func outerFirst(a, b span) int {
	if order := cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.end(), a.end())); order != 0 || a.isRoot == b.isRoot {
		return order
	}
	return map[bool]int{true: -1, false: 1}[a.isRoot]
}

// An encoder goes over values twice: to find their spans, and then, with those merged into regions, to copy them.
type encoder struct {
	spans, regions []span
	owner, note    string
	// scanned has the lowest address reached in each array, which is known by its end.
	scanned map[array]uintptr
	needs   map[string]bool
	calls   []*call
}

type array struct {
	end     uintptr
	element reflect.Type
}

// A refusal is the panic that says why a value cannot be kept.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func recoverRefusal(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = cause.error
	default:
		panic(cause)
	}
}

func scan(variables Variables) (e *encoder, err error) {
	defer recoverRefusal(&err)
	e = &encoder{scanned: map[array]uintptr{}, needs: map[string]bool{}}
	for name, variable := range variables {
		e.owner = name
		pointer := reflect.ValueOf(variable)
		e.refer(span{base: pointer.UnsafePointer(), element: pointer.Type().Elem(), count: 1, isRoot: true})
	}
	return e, nil
}

func take(variables Variables) (s snapshot, err error) {
	e, err := scan(variables)
	if err != nil {
		return s, err
	}
	defer recoverRefusal(&err)
	e.regions = merged(e.spans)
	for _, r := range e.regions {
		stored := region{Type: r.element.String(), Count: r.count, IsObject: r.isObject, Content: e.content(r)}
		if r.isRoot {
			stored.Variable = r.owner
		}
		s.Regions = append(s.Regions, stored)
	}
	s.Needs, s.calls = slices.Sorted(maps.Keys(e.needs)), e.calls
	return s, nil
}

func merged(spans []span) (regions []span) {
	for _, s := range slices.SortedFunc(slices.Values(spans), outerFirst) {
		if len(regions) == 0 || s.start() >= regions[len(regions)-1].end() {
			regions = append(regions, s)
		} else if last := &regions[len(regions)-1]; s.end() > last.end() {
			if s.element != last.element || (s.start()-last.start())%s.element.Size() != 0 {
				refuse("it sees the same memory as %v and as %v", s.element, last.element)
			}
			last.count = int((s.end() - last.start()) / s.element.Size())
		}
	}
	return regions
}

// refer returns where a span lies. On the first pass it goes through whatever of it is new.
func (e *encoder) refer(s span) value {
	if e.regions != nil {
		i := sort.Search(len(e.regions), func(i int) bool { return e.regions[i].start() > s.start() })
		return value{Region: i, Offset: int(s.start() - e.regions[i-1].start())}
	}
	key := array{s.end(), s.element}
	lowest, seen := e.scanned[key]
	if s.owner = e.owner; !seen || s.start() < lowest || s.isRoot {
		e.spans = append(e.spans, s)
	}
	if !seen || s.start() < lowest {
		if e.scanned[key] = s.start(); seen {
			s.count = int((lowest - s.start()) / s.element.Size())
		}
		if !isPlain(s.element) {
			e.content(s)
		}
	}
	return value{}
}

func (e *encoder) content(s span) (v value) {
	switch {
	case s.element == tensorType && s.isObject:
		var content bytes.Buffer
		if err := (*tensors.Tensor)(s.base).GobSerialize(gob.NewEncoder(&content)); err != nil {
			refuse("its tensor cannot be read: %w", err)
		}
		v.Bytes = content.Bytes()
	case s.isObject:
		for key, element := range reflect.NewAt(s.element, unsafe.Pointer(&s.base)).Elem().Seq2() {
			v.Parts = append(v.Parts, e.encodeCopy(key), e.encodeCopy(element))
		}
	case isPlain(s.element):
		v.Bytes = bytes.Clone(unsafe.Slice((*byte)(s.base), uintptr(s.count)*s.element.Size()))
	default:
		for i := range uintptr(s.count) {
			v.Parts = append(v.Parts, e.encode(unsafe.Add(s.base, i*s.element.Size()), s.element))
		}
	}
	return v
}

func (e *encoder) encodeCopy(v reflect.Value) value { return e.encode(addressOfCopy(v), v.Type()) }

func addressOfCopy(v reflect.Value) unsafe.Pointer {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer.UnsafePointer()
}

// encode works from an address, so that it can read unexported fields.
func (e *encoder) encode(at unsafe.Pointer, t reflect.Type) (out value) {
	v := reflect.NewAt(t, at).Elem()
	switch kind := t.Kind(); {
	case isPlain(t):
		return e.content(span{base: at, element: t, count: 1})
	case kind != reflect.Struct && v.IsZero():
	case t == timeType:
		out.Bytes, _ = v.Interface().(time.Time).MarshalBinary()
	case kind == reflect.Func || IsHandle(t.String()):
		out.Origin = e.originOf(*(*unsafe.Pointer)(at), t)
	case t == tensorType || kind == reflect.Map:
		return e.refer(span{base: v.UnsafePointer(), element: t, count: 1, isObject: true})
	case kind == reflect.String:
		out.Bytes = []byte(v.String())
	case kind == reflect.Array:
		return e.content(span{base: at, element: t.Elem(), count: t.Len()})
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if isSystemHandle(field) {
				refuse("it holds an open file, a connection or the like")
			}
			out.Parts = append(out.Parts, e.encode(unsafe.Add(at, field.Offset), field.Type))
		}
	case kind == reflect.Pointer:
		if out.IsEmpty = t.Elem().Size() == 0; !out.IsEmpty {
			out = e.refer(span{base: v.UnsafePointer(), element: t.Elem(), count: 1})
		}
	case kind == reflect.Slice:
		if out.IsEmpty = t.Elem().Size() == 0 || v.Cap() == 0; !out.IsEmpty {
			out = e.refer(span{base: v.UnsafePointer(), element: t.Elem(), count: v.Cap()})
		}
		out.Len, out.Cap = v.Len(), v.Cap()
	case kind == reflect.Interface:
		return e.encodeHeld(v.Elem())
	default:
		refuse("it holds a value of type %v", t)
	}
	return out
}

// A Message stands for an error from an earlier line.
type Message string

func (m Message) Error() string { return string(m) }

func (e *encoder) encodeHeld(held reflect.Value) value {
	if err, isError := reflect.TypeAssert[error](held); isError && !strings.Contains(held.Type().String(), "main.") && !errors.As(err, new(Message)) {
		held, e.note = reflect.ValueOf(Message(err.Error())), "of its error, only the message is kept: "+err.Error()
	}
	t := held.Type()
	if text, ok := source(t); ok {
		e.needs[fmt.Sprintf("%s.Type[%s]()", Alias(Package), text)] = true
	} else if !IsHandle(t.String()) {
		refuse("it holds a %v in an interface", t)
	}
	return value{Type: t.String(), Parts: []value{e.encodeCopy(held)}}
}
