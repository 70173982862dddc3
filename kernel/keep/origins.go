package keep

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// A reference is the stored form of an origin: a function's source, or a handle's place among those that a call returned.
type reference struct {
	Source, Call string
	Place        int
}

// A call is a library call that returned handles or functions.
type call struct {
	ID, Function string
	Arguments    snapshot
	// problem says why the arguments could not be copied.
	problem error
	made    []reflect.Value
	stored  bool
}

// A pinnable handle, a task or a run, can be held to the key that it had when it was first used.
type pinnable interface {
	Key() string
	Pin(key string)
}

var (
	lock      sync.Mutex
	functions = map[string]reflect.Value{}
	calls     = map[string]*call{}
	origins   = map[unsafe.Pointer]reference{}
)

func newID() string { return rand.Text() }

// identity is the pointer that a function value or a handle consists of.
func identity(v reflect.Value) unsafe.Pointer { return *(*unsafe.Pointer)(addressOfCopy(v)) }

// Func returns f, and notes that a later program can have it from the given source.
func Func[F any](source string, f F) F {
	lock.Lock()
	defer lock.Unlock()
	functions[source] = reflect.ValueOf(f)
	if _, isKnown := origins[identity(functions[source])]; !isKnown {
		origins[identity(functions[source])] = reference{Source: source}
	}
	return f
}

// Call returns f, changed so that each of its calls is the origin of the handles and functions that it makes.
func Call[F any](source string, f F) F {
	function := reflect.ValueOf(f)
	return reflect.MakeFunc(function.Type(), func(arguments []reflect.Value) []reflect.Value {
		c := &call{ID: newID(), Function: source}
		results := c.run(function, arguments)
		lock.Lock()
		defer lock.Unlock()
		if c.claim() {
			copies := Variables{}
			for i, argument := range arguments {
				copies[fmt.Sprint(i)] = reflect.NewAt(argument.Type(), addressOfCopy(argument)).Interface()
			}
			c.Arguments, c.problem = take(copies)
		}
		return results
	}).Interface().(F)
}

func (c *call) run(function reflect.Value, arguments []reflect.Value) []reflect.Value {
	invoke := function.Call
	if function.Type().IsVariadic() {
		invoke = function.CallSlice
	}
	results, seen := invoke(arguments), map[unsafe.Pointer]bool{}
	for _, result := range results {
		c.collect(addressOfCopy(result), result.Type(), seen)
	}
	return results
}

// collect finds the handles and functions in a result, in the same order on every call.
func (c *call) collect(at unsafe.Pointer, t reflect.Type, seen map[unsafe.Pointer]bool) {
	switch v, kind := reflect.NewAt(t, at).Elem(), t.Kind(); {
	case isPlain(t) || v.IsZero():
	case kind == reflect.Func || IsHandle(t.String()):
		c.made = append(c.made, reflect.NewAt(t, addressOfCopy(v)).Elem())
	case kind == reflect.Interface:
		c.collect(addressOfCopy(v.Elem()), v.Elem().Type(), seen)
	case kind == reflect.Pointer && !seen[v.UnsafePointer()]:
		seen[v.UnsafePointer()] = true
		c.collect(v.UnsafePointer(), t.Elem(), seen)
	case kind == reflect.Slice && !isPlain(t.Elem()):
		for i := range v.Len() {
			c.collect(v.Index(i).Addr().UnsafePointer(), t.Elem(), seen)
		}
	case kind == reflect.Struct && strings.HasPrefix(t.PkgPath(), Module):
		for field := range t.Fields() {
			c.collect(unsafe.Add(at, field.Offset), field.Type, seen)
		}
	}
}

// claim makes the call the origin of what has none yet, and reports whether there was any.
func (c *call) claim() (claimed bool) {
	for place, made := range c.made {
		if _, isKnown := origins[identity(made)]; !isKnown {
			origins[identity(made)], calls[c.ID], claimed = reference{Call: c.ID, Place: place}, c, true
		}
	}
	return claimed
}

func funcStatement(source string) string {
	return fmt.Sprintf("%s.Func(%q, %[2]s)", Alias(Package), source)
}

func (e *encoder) originOf(pointer unsafe.Pointer, t reflect.Type) reference {
	origin, isKnown := origins[pointer]
	c := calls[origin.Call]
	switch {
	case !isKnown && t.Kind() == reflect.Func:
		refuse("it holds a method value, or a function that uses local variables")
	case !isKnown:
		refuse("it holds a %v that no direct call of the library made", t)
	case c == nil:
		e.needs[funcStatement(origin.Source)] = true
	case c.problem != nil:
		panic(refusal{c.problem})
	default:
		for _, need := range append(c.Arguments.Needs, funcStatement(c.Function)) {
			e.needs[need] = true
		}
		e.calls = append(e.calls, c)
	}
	return origin
}

func storeCalls(used []*call) {
	for _, c := range used {
		if !c.stored {
			c.stored = true
			write(c.ID, c)
			storeCalls(c.Arguments.calls)
		}
	}
}

func (c *call) pinFile(place int) string { return filepath.Join(folder, fmt.Sprint(c.ID, "-", place)) }

func storePins() {
	for _, c := range calls {
		for place, made := range c.made {
			if handle, ok := made.Interface().(pinnable); ok && c.stored && handle.Key() != "" {
				check(os.WriteFile(c.pinFile(place), []byte(handle.Key()), 0o600))
			}
		}
	}
}

// resolve makes a call again, once in each program.
func (r reference) resolve() reflect.Value {
	if r.Call == "" {
		return functions[r.Source]
	}
	if calls[r.Call] == nil {
		c := &call{stored: true}
		read(r.Call, c)
		function, arguments, pointers := functions[c.Function], []reflect.Value{}, Variables{}
		for parameter := range function.Type().Ins() {
			pointer := reflect.New(parameter)
			pointers[fmt.Sprint(len(arguments))], arguments = pointer.Interface(), append(arguments, pointer.Elem())
		}
		c.Arguments.restore(pointers)
		results := c.run(function, arguments)
		if err, failed := reflect.TypeAssert[error](results[len(results)-1]); failed {
			check(err)
		}
		c.claim()
		for place, made := range c.made {
			if key, err := os.ReadFile(c.pinFile(place)); err == nil {
				made.Interface().(pinnable).Pin(string(key))
			}
		}
		calls[c.ID] = c
	}
	return calls[r.Call].made[r.Place]
}
