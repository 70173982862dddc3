package lab

import "github.com/causalnb/causalnb/plotting"

func (r *Result) source() plotting.Source {
	return plotting.Source{Key: r.Key, Task: r.Task, Method: r.Record.Method, Target: r.Target, Seed: r.Seed, Version: r.Version, Device: r.Device, Threads: r.Threads}
}

// sources describes the groups' runs, as far as they are trained.
func sources(groups ...Group) (all []plotting.Source) {
	for _, group := range groups {
		for _, run := range group.members() {
			if run.result != nil {
				all = append(all, run.result.source())
			}
		}
	}
	return all
}

// figureOf is a lazy figure that names the group's runs as its sources.
func figureOf(group Group, draw func() (*plotting.Figure, error)) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		figure, err := draw()
		if err != nil {
			return nil, err
		}
		return figure.From(sources(group)...), nil
	})
}

// tableOf is figureOf for a table.
func tableOf(group Group, fill func() (plotting.Cells, error)) *plotting.Table {
	return plotting.LazyTable(func() (plotting.Cells, error) {
		table, err := fill()
		table.Sources = sources(group)
		return table, err
	})
}

func joined(groups []Group) (all Runs) {
	for _, group := range groups {
		all = append(all, group.members()...)
	}
	return all
}
