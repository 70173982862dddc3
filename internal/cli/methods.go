package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

type methodsCommand struct {
	Name string   `arg:"" optional:"" help:"Show this method's defaults and search ranges."`
	Set  []string `placeholder:"NAME=VALUE" help:"Show them under a setting that has a recipe of its own, such as net=conv."`
}

func (c methodsCommand) Run() error {
	if c.Name != "" {
		method, err := methods.New(c.Name, "default", c.Set...)
		if err != nil {
			return err
		}
		return settingsTable(method).Show()
	}
	table := plotting.Cells{Header: []string{"Name", "Method", "Needs", "Searches"}, Caption: "`causalnb methods NAME` gives a method's defaults and search ranges."}
	for _, entry := range methods.All() {
		method, err := methods.New(entry.Name, "default")
		if err != nil {
			return err
		}
		var searched []string
		for _, r := range methods.Search(method) {
			searched = append(searched, r.Setting)
		}
		table.Rows = append(table.Rows, []string{entry.Name, entry.Title, cmp.Or(methods.Needs(method), "–"), list(searched)})
	}
	return plotting.NewTable(table).Show()
}

func settingsTable(method trainer.Method) *plotting.Table {
	ranges := map[string]string{}
	for _, r := range methods.Search(method) {
		ranges[r.Setting] = fmt.Sprintf("%.3g to %.3g", r.Low, r.High)
	}
	table := plotting.Cells{
		Header:  []string{"Setting", "Default", "Search range (log-uniform)"},
		Caption: fmt.Sprintf("%s needs: %s.", methods.Title(method), cmp.Or(methods.Needs(method), "only labelled examples")),
	}
	settings := methods.Settings(method)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		table.Rows = append(table.Rows, []string{name, settings[name], ranges[name]})
	}
	return plotting.NewTable(table)
}
