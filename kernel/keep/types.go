package keep

import (
	"encoding/hex"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gomlx/gomlx/core/tensors"
)

const (
	// Module holds the library, whose calls can be origins.
	Module = "github.com/causalnb/causalnb"
	// Package is this package's path.
	Package = Module + "/kernel/keep"
	// AliasPrefix starts every Alias.
	AliasPrefix = "pkg_"
)

// Alias is the name under which generated code imports a package, so that no variable can hide it.
// It is AliasPrefix and the path in hexadecimal.
func Alias(path string) string { return AliasPrefix + hex.EncodeToString([]byte(path)) }

// IsHandle reports whether a type, as reflect spells it, is an unchanging one that only its origin can give back.
func IsHandle(typeName string) bool {
	return slices.Contains([]string{"*datasets.Task", "*lab.Run", "*plotting.Figure", "*plotting.Table", "*gobackend.Backend", "*xla.Backend"}, typeName)
}

var (
	tensorType = reflect.TypeFor[*tensors.Tensor]()
	timeType   = reflect.TypeFor[time.Time]()
	// known has the types that this program can restore, by name.
	known = map[string]reflect.Type{}
)

// Type lets the program restore a T that is held in an interface.
func Type[T any]() { know(reflect.TypeFor[T]()) }

func know(t reflect.Type) {
	if known[t.String()] == t || IsHandle(t.String()) {
		known[t.String()] = t
		return
	}
	switch known[t.String()] = t; t.Kind() {
	case reflect.Map:
		know(t.Key())
		know(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		know(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			know(field.Type)
		}
	}
}

// source spells a type in Go, if another package can.
func source(t reflect.Type) (text string, ok bool) {
	switch path := t.PkgPath(); {
	case strings.Contains(t.Name(), "["):
		return "", false
	case path == "main", path == "" && t.Name() != "", t == reflect.TypeFor[any]():
		return strings.TrimPrefix(t.String(), "main."), true
	case t.Name() != "":
		return Alias(path) + "." + t.Name(), token.IsExported(t.Name()) && !slices.Contains(strings.Split(path, "/"), "internal")
	}
	switch t.Kind() {
	case reflect.Pointer:
		text = "*"
	case reflect.Slice:
		text = "[]"
	case reflect.Array:
		text = fmt.Sprintf("[%d]", t.Len())
	case reflect.Map:
		if text, ok = source(t.Key()); !ok {
			return "", false
		}
		text = "map[" + text + "]"
	default:
		return "", false
	}
	element, ok := source(t.Elem())
	return text + element, ok
}

// isPlain reports whether a type's bytes are all there is to it.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type) || isSystemHandle(field) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128
}

// isSystemHandle finds what files and connections hold, which means nothing to another process.
func isSystemHandle(field reflect.StructField) bool {
	return field.Type.Kind() == reflect.Uintptr && !field.IsExported() && field.PkgPath != "main"
}
