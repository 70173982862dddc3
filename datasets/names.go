package datasets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// nameKey is the same for two spellings of a name: in another case, with spaces for underscores,
// with accents composed otherwise, or as 1.0 for 1.
func nameKey(name string) string {
	name = strings.TrimSpace(name)
	if name != "" && strings.Trim(name, "+-.0123456789") == "" && len(name) < 16 {
		if number, err := strconv.ParseFloat(name, 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return strings.ReplaceAll(strings.ToLower(norm.NFC.String(name)), " ", "_")
}

func sameName(a, b string) bool { return nameKey(a) == nameKey(b) }

// A vocabulary numbers the distinct names of a list, each under its commonest spelling.
type vocabulary struct {
	names []string
	index map[string]int // By every spelling.
}

// newVocabulary puts numbers in order first, and then the other names. It leaves out blanks.
func newVocabulary(all []string) vocabulary {
	v := vocabulary{index: map[string]int{}}
	keys, spellings, counts := map[string]string{}, map[string]string{}, map[string]int{}
	for _, name := range all {
		if name == "" {
			continue
		}
		if counts[name]++; counts[name] == 1 {
			keys[name] = nameKey(name)
		}
		if counts[name] > counts[spellings[keys[name]]] {
			spellings[keys[name]] = name
		}
	}
	var sorted []string
	for key := range spellings {
		sorted = append(sorted, key)
	}
	slices.SortFunc(sorted, func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a, b)) })
	place := map[string]int{}
	for i, key := range sorted {
		v.names, place[key] = append(v.names, norm.NFC.String(spellings[key])), i
	}
	for name, key := range keys {
		v.index[name] = place[key]
	}
	return v
}

func rank(key string) float64 {
	if number, err := strconv.ParseFloat(key, 64); err == nil {
		return number
	}
	return 1e300
}

// find returns the number of a name in any spelling, or −1.
func (v vocabulary) find(name string) int {
	if _, seen := v.index[name]; !seen {
		v.index[name] = slices.IndexFunc(v.names, func(known string) bool { return sameName(known, name) })
	}
	return v.index[name]
}

// numbers is nil unless every name is known.
func (v vocabulary) numbers(names []string) (numbers []int) {
	for _, name := range names {
		if numbers = append(numbers, v.find(name)); v.find(name) < 0 {
			return nil
		}
	}
	return numbers
}
