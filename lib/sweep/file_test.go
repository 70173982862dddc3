package sweep_test

import (
	"reflect"
	"strings"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/sweep"
)

const head = "tasks: [synthetic]\nmethods: [erm]\n"

func plan(t *testing.T, content string) (*sweep.Plan, error) {
	s, err := sweep.Parse("my.yaml", []byte(content))
	if err != nil {
		return nil, err
	}
	s.Store = t.TempDir()
	return s.Plan()
}

func TestBadFilesAreRefusedWithTheirLine(t *testing.T) {
	for content, want := range map[string][]string{
		head + "seed: 5": {"my.yaml: line 3", `"seed"`, `"seeds"`},
		"tasks: [synthetic]\nmethods:\n  - name: erm\n    gird: {lr: [1]}": {"line 4", `"gird"`, `"grid"`},
		"tasks:\n  - {name: synthetic, clases: [1]}\nmethods: [erm]":       {"line 2", `"classes"`},
		"tasks: [synthetic]\nmethods:\n  - erm\n  - dnn":                   {"line 4", `"dnn"`},
		head + "\ngrid:\n  step: [1]":                                      {"line 5", `"step"`, `"steps"`},
		head + "slurm: {concurency: 2}":                                    {"line 3", `"concurrency"`},
		head + "selection: orcale":                                         {"line 3", `"oracle"`},
		head + "seeds:":                                                    {"line 3", "missing"},
		head + "seeds: 2.5":                                                {"line 3", "whole number"},
		head + "seeds: 2\nseeds: 3":                                        {"line 4", "already defined"},
		head + "---\n" + head:                                              {"second document"},
		head + "seeds: 2000000":                                            {"the limit is 1000000"},
		head + "search: {lr: [1, 2]}":                                      {"needs trials"},
		head + "metric: worst-group":                                       {"needs group labels"},
		head + "selection: leave-one-domain-out":                           {"at least two environments"},
		"":                                                                 {"empty"},
		"methods: [erm]":                                                   {"needs tasks and methods"},
	} {
		_, err := plan(t, content)
		ErrorWith(t, err, want...)
	}
}

func TestAFileAsPeopleSaveItReadsTheSame(t *testing.T) {
	const clean = head + "seeds: 2\ngrid: {lr: [1e-3, 0.01]}\n"
	table := func(content string) any { return Must(Must(plan(t, content)).Results().Candidates().Cells()) }
	for _, content := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n\r\n"), "# A title\n---\n" + clean + "---\n", strings.Replace(clean, "erm", "ERM", 1)} {
		if got, want := table(content), table(clean); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %v, want %v", content, got, want)
		}
	}
}
