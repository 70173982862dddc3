package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/internal/seeded"
)

// assign lists the examples of train, val, test and the target.
func (c config) assign(all catalog, data *Data) (map[string][]int, error) {
	names := all.column(func(r Row) string { return r.Domain })
	domains := newVocabulary(names)
	roles, err := c.roles(domains, slices.ContainsFunc(all.rows, func(r Row) bool { return r.Split != "" }))
	if err != nil {
		return nil, err
	}
	if i := slices.Index(roles, TargetSplit); i >= 0 {
		data.TargetDomain = domains.names[i]
	}
	parts := map[string][]int{}
	for i, row := range all.rows {
		part, known := splitKinds[nameKey(row.Split)]
		switch {
		case !known:
			return nil, all.errorAt(i, "%w", choice.Unknown("split", row.Split, []string{"train", "val", "test"}))
		case len(roles) == 0:
		case names[i] == "":
			return nil, all.errorAt(i, "it has no domain, and other examples do")
		case roles[domains.find(names[i])] != "source":
			part = roles[domains.find(names[i])]
		}
		parts[cmp.Or(part, "train")] = append(parts[cmp.Or(part, "train")], i)
	}
	return parts, c.thinAndValidate(all, parts)
}

// roles says of each domain whether it is a "source", the target, or "unused".
func (c config) roles(domains vocabulary, hasSplits bool) ([]string, error) {
	roles := slices.Repeat([]string{map[bool]string{true: "source", false: "unused"}[c.sources == nil]}, len(domains.names))
	named := slices.Clone(c.sources)
	if c.target != "" && (!hasSplits || c.target != "test" || domains.find("test") >= 0) {
		named = append(named, c.target)
	} else if len(roles) > 1 && !hasSplits {
		return nil, fmt.Errorf("say which domain to leave out, with datasets.Target or --target: %s", strings.Join(domains.names, ", "))
	}
	for i, name := range named {
		switch found := domains.find(name); {
		case len(roles) == 0:
			return nil, fmt.Errorf("the data has no domains, so none is named %q", name)
		case found < 0:
			return nil, choice.Unknown("domain", name, domains.names)
		case i < len(c.sources):
			roles[found] = "source"
		case c.sources != nil && roles[found] == "source":
			return nil, fmt.Errorf("%s cannot be both a source and the target", name)
		default:
			roles[found] = TargetSplit
		}
	}
	if len(roles) > 0 && !slices.Contains(roles, "source") {
		return nil, errors.New("no domain is left to train on")
	}
	return roles, nil
}

// thinAndValidate applies PerClass, and sets a fifth of each class in each domain aside if there is no validation split.
func (c config) thinAndValidate(all catalog, parts map[string][]int) error {
	if slices.Contains(c.given, "per class") && c.perClass < 2 {
		return fmt.Errorf("at least 2 examples of each class must be kept, not %d", c.perClass)
	}
	for name, members := range parts {
		if c.perClass > 0 {
			parts[name], _ = c.takeFromEach(all, members, func(size int) int { return min(size, c.perClass) })
		}
	}
	if parts["val"] == nil {
		parts["train"], parts["val"] = c.takeFromEach(all, parts["train"], func(size int) int { return size - (size+3)/5 })
		return c.checkRare(all, slices.Concat(parts["train"], parts["val"]))
	}
	return c.checkRare(all, parts["train"])
}

// checkRare refuses a table's class of one example, which is a typing error, a row of totals or a measurement.
func (c config) checkRare(all catalog, members []int) error {
	if c.continuous || all.x.photo != nil {
		return nil
	}
	counts := map[string]int{}
	for _, i := range members {
		counts[nameKey(all.rows[i].Label)]++
	}
	for _, i := range members {
		if label := all.rows[i].Label; label != "" && counts[nameKey(label)] == 1 {
			return all.errorAt(i, "it is the only training example of class %q (for a numeric label, use --continuous or datasets.ContinuousLabel)", label)
		}
	}
	return nil
}

// takeFromEach draws some of each class in each domain, and returns them and the rest in their first order.
// The draw within one class and domain does not depend on any other.
func (c config) takeFromEach(all catalog, members []int, count func(size int) int) (taken, rest []int) {
	cells := map[[2]string][]int{}
	for _, i := range members {
		cell := [2]string{nameKey(all.rows[i].Domain), nameKey(all.rows[i].Label)}
		if c.continuous {
			cell[1] = ""
		}
		cells[cell] = append(cells[cell], i)
	}
	for cell, list := range cells {
		order := pick(list, seeded.Stream(c.seed, "cell", cell).Perm(len(list)))
		taken, rest = append(taken, order[:count(len(list))]...), append(rest, order[count(len(list)):]...)
	}
	slices.Sort(taken)
	slices.Sort(rest)
	return taken, rest
}
