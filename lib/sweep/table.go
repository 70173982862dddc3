package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/plotting"
)

// Table has a row for each method, at the settings that selection chose.
func (r *Results) Table() *plotting.Table {
	var published []map[string]string
	for _, row := range r.plan.rows {
		published = append(published, row.published)
	}
	return r.tabulate(r.Cells, published, r.selectionText())
}

// Candidates has a row for every candidate of every method, with no selection.
func (r *Results) Candidates() *plotting.Table {
	var all [][]Cell
	for _, row := range r.plan.rows {
		for i, first := range row.choices[0] {
			var cells []Cell
			for c, column := range r.plan.columns {
				cells = append(cells, r.cell(strings.Join(append([]string{row.name}, first.changes.list()...), " "), column.name, row.choices[c][i:i+1]))
			}
			all = append(all, cells)
		}
	}
	return r.tabulate(all, make([]map[string]string, len(all)), "Every candidate is shown, so choosing from this table is choosing by test labels.")
}

// Figure draws Table, with a line for each method and column.
func (r *Results) Figure() *plotting.Figure {
	var names []string
	groups := make([]plotting.Samples, len(r.plan.columns))
	for _, cells := range r.Cells {
		name := cells[0].Method
		if slices.ContainsFunc(cells, r.incomplete) {
			name += " (incomplete)"
		}
		names = append(names, name)
		for i, cell := range cells {
			groups[i].Name, groups[i].Values = cell.Column, append(groups[i].Values, cell.Values.Values())
		}
	}
	return plotting.Ranking(plotting.Axes{X: r.plan.summary.Title}, names, groups...).From(r.sources...)
}

func (r *Results) incomplete(c Cell) bool { return len(c.Values) < r.plan.sweep.Seeds }

func (r *Results) tabulate(cells [][]Cell, published []map[string]string, selection string) *plotting.Table {
	table := plotting.Cells{Header: []string{"Method"}, Rows: make([][]string, len(cells)), Sources: r.sources}
	cells = slices.Clone(cells)
	for i, row := range cells {
		cells[i], table.Rows[i] = slices.Concat(row, r.means(row)), []string{row[0].Method}
	}
	var anyPublished bool
	for c, first := range cells[0] {
		complete := make([]eval.BySeed, len(cells))
		for i, row := range cells {
			text := row[c].Values.Format(r.plan.summary)
			if r.incomplete(row[c]) {
				text += fmt.Sprintf(" (%d of %d)", len(row[c].Values), r.plan.sweep.Seeds)
			} else {
				complete[i] = row[c].Values
			}
			table.Rows[i] = append(table.Rows[i], text)
		}
		table.Embolden(len(table.Header), eval.Leaders(complete, r.plan.summary.LowerIsBetter))
		table.Header = append(table.Header, first.Column)
		if slices.ContainsFunc(published, func(figures map[string]string) bool { return figures[first.Column] != "" }) {
			anyPublished, table.Header = true, append(table.Header, "published")
			for i, figures := range published {
				table.Rows[i] = append(table.Rows[i], figures[first.Column])
			}
		}
	}
	table.Data = map[string]any{"cells": slices.Concat(cells...), "failures": r.Failures}
	table.Caption = r.caption(selection, len(table.Bold) > 0, anyPublished)
	return plotting.NewTable(table)
}

// means averages a row over the tasks, for each split that several share, on the seeds that all of those have.
func (r *Results) means(row []Cell) (means []Cell) {
	bySplit := map[string][]Cell{}
	var splits []string
	for i, column := range r.plan.columns {
		if bySplit[column.split] = append(bySplit[column.split], row[i]); len(bySplit[column.split]) == 2 {
			splits = append(splits, column.split)
		}
	}
	for _, split := range splits {
		parts, mean := bySplit[split], Cell{Method: row[0].Method, Column: strings.TrimSuffix("Mean "+split, " "+datasets.TargetSplit), Values: eval.BySeed{}}
		for _, seed := range r.plan.seeds() {
			if !slices.ContainsFunc(parts, func(c Cell) bool { return c.Keys[seed] == "" }) {
				for _, part := range parts {
					mean.Values[seed] += part.Values[seed] / float64(len(parts))
				}
			}
		}
		means = append(means, mean)
	}
	return means
}
