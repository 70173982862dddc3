package experiments

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/plotting"
)

// Names lists what Save makes.
func Names() []string { return append([]string{"quickstart"}, Sweeps()...) }

// Save trains what the named experiments lack, and writes their tables and figures to dir.
// With no names it makes them all. One that fails does not stop the others, unless it was interrupted.
func Save(dir string, names ...string) (err error) {
	if len(names) == 0 {
		names = Names()
	}
	for _, name := range names {
		err = errors.Join(err, choice.Check("experiment", name, Names()...))
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range names {
		save := saveQuickstart
		if slices.Contains(Sweeps(), name) {
			save = saveSweep
		}
		if failed := save(filepath.Join(dir, name)); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failed))
		}
		if errors.Is(err, lab.ErrInterrupted) {
			break
		}
	}
	return err
}

func saveSweep(path string) error {
	s, err := Sweep(filepath.Base(path))
	if err != nil {
		return err
	}
	results, err := s.Results()
	if err != nil {
		return err
	}
	if strings.HasPrefix(filepath.Base(path), "search-") {
		return saveTable(path, results.Candidates()) // A candidate that diverges is a result of the search.
	}
	if results.Finished < results.Jobs {
		err = fmt.Errorf("the table is incomplete, with %s", results)
	}
	return errors.Join(err, saveTable(path, results.Table()), saveFigure(path, results.Figure()))
}

// saveQuickstart has the runs of notebooks/quickstart.ipynb.
func saveQuickstart(path string) error {
	task := datasets.ShiftedMNIST()
	runs := []lab.Group{
		lab.Seeds(3, task, baseline.ERM()),
		lab.Seeds(3, task, csg.Independent()),
		lab.Fit(task, baseline.ERM(baseline.Conv), lab.Label("ERM, conv")),
		lab.Fit(task, csg.Independent(csg.Conv), lab.Label("CSG-ind, conv"), lab.Device(device.CPU)),
	}
	if err := saveTable(path, lab.Compare(runs...)); err != nil {
		return err
	}
	return errors.Join(
		saveFigure(path+"-examples", lab.Examples(task)),
		saveFigure(path+"-domains", lab.AccuracyByDomain(runs...)),
		saveFigure(path+"-shifts", lab.AccuracyByShift("centered", runs...)))
}

func saveTable(path string, table *plotting.Table) error {
	return errors.Join(table.Save(path+".md"), table.Save(path+".tex"))
}

func saveFigure(path string, figure *plotting.Figure) error {
	return errors.Join(figure.Save(path+".png"), figure.Save(path+".pdf"))
}
