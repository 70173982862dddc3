package methods

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Settings returns a method's settings by name, as New accepts them: the fields that encoding/json sees.
func Settings(method any) map[string]string {
	settings := map[string]string{}
	for name, value := range fields(method) {
		if number, ok := value.(float64); ok && number == float64(int(number)) {
			value = int(number) // Not 1e+06.
		}
		settings[name] = fmt.Sprint(value)
	}
	return settings
}

// fields is empty for a method that JSON cannot describe. Settings only label a run: its key never needs them.
func fields(method any) map[string]any {
	var fields map[string]any
	if encoded, err := json.Marshal(method); err == nil {
		_ = json.Unmarshal(encoded, &fields)
	}
	return fields
}

// With returns a copy of any method, with settings such as "lr=0.01" changed. Unlike New, it brings no recipe along.
func With(method trainer.Method, settings ...string) (trainer.Method, error) {
	values, err := parseSettings(settings)
	if err != nil || len(settings) == 0 {
		return method, err
	}
	original := reflect.ValueOf(method)
	changed := reflect.New(reflect.Indirect(original).Type())
	changed.Elem().Set(reflect.Indirect(original))
	err = apply(changed.Interface(), values)
	if original.Kind() != reflect.Pointer {
		changed = changed.Elem()
	}
	return changed.Interface().(trainer.Method), err
}

func parseSettings(settings []string) (map[string]string, error) {
	values := map[string]string{}
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("the setting %q is not of the form name=value", setting)
		}
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	// Either way to give a length replaces the recipe's other one.
	for given, other := range map[string]string{"steps": "epochs", "epochs": "steps"} {
		if values[given] != "" && values[other] == "" {
			values[other] = "0"
		}
	}
	return values, nil
}

func apply(method any, settings map[string]string) error {
	known := fields(method)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		text := settings[name]
		var value any
		var err error
		kind := "a number"
		switch known[name].(type) {
		case nil:
			return choice.Unknown("setting", name, slices.Sorted(maps.Keys(known)))
		case string:
			value = text
		case bool:
			value, err = strconv.ParseBool(text)
			kind = "true or false"
		default:
			value, err = strconv.ParseFloat(text, 64)
		}
		var encoded []byte
		if err == nil {
			encoded, err = json.Marshal(map[string]any{name: value})
		}
		if err == nil {
			err, kind = json.Unmarshal(encoded, method), "a whole number"
		}
		if err != nil {
			return fmt.Errorf("the setting %s must be %s, but it is %q", name, kind, text)
		}
	}
	return nil
}
