package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"

	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/internal/jupyter"
	"github.com/causalnb/causalnb/kernel"
)

const (
	declarations = `var task = datasets.ShiftedMNIST()
var run = lab.Fit(task, csg.Independent())
`
	// evaluateAndPlot takes a number that makes each cell a new program.
	evaluateAndPlot = `%%%%
fmt.Println(%d, len(lab.Must(run.Predict(lab.Must(task.Split("centered")).X))))
lab.Show(lab.Curves(run))`
	stockImports = `import (
	"fmt"
	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/lab"
)
`
)

// waitRaces are what a user waits for at a prompt.
func waitRaces() []race {
	return []race{
		{name: "A cold command to CSG-ind's results", format: inSeconds, enter: func() []contender {
			return []contender{{round: func() float64 { return command("", "fit", "--task=shifted-mnist", "--method=csg-ind") }}}
		}},
		{name: "A warm cell that evaluates and plots", format: inSeconds, enter: func() []contender {
			return []contender{
				warmCells("causalnb", must(kernel.Start()), declarations),
				warmCells("Stock GoNB", stockGoNB(), stockImports+declarations),
				warmCells("Ours, with ten tasks and ten trained runs", must(kernel.Start()), declarations+tenRuns()),
			}
		}},
		{name: "A REPL from its start to the result of 1 + 1", format: inSeconds, enter: func() []contender {
			return []contender{{round: func() float64 { return command("1 + 1", "repl") }}}
		}},
		{name: "Kernel start to the result of a cell that evaluates and plots", format: inSeconds, enter: func() []contender {
			warmCells("", must(kernel.Start()), declarations).close() // The run is stored, and no kernel is left.
			return []contender{{round: func() float64 {
				var client *jupyter.Client
				defer func() { client.Close() }()
				return timed(func() {
					client = must(kernel.Start())
					execute(client, declarations+newCell())
				})
			}}}
		}},
	}
}

func newCell() string { return fmt.Sprintf(evaluateAndPlot, rand.Int32()) }

func warmCells(name string, client *jupyter.Client, first string) contender {
	execute(client, first)
	execute(client, newCell())
	return contender{name: name, close: client.Close, round: func() float64 { return timed(func() { execute(client, newCell()) }) }}
}

func tenRuns() string {
	var code, names strings.Builder
	for i := range 10 {
		fmt.Fprintf(&code, "var task%d = datasets.ShiftedMNIST(datasets.Classes(%[1]d, %d))\n", i, (i+3)%10)
		fmt.Fprintf(&code, "var run%d = lab.Fit(task%[1]d, csg.New(func(c *csg.Settings) { c.Length = trainer.Steps(20) }))\n", i)
		fmt.Fprintf(&names, "run%d, ", i)
	}
	return code.String() + "%%\nlab.Show(lab.Compare(" + names.String() + "))"
}

func stockGoNB() *jupyter.Client {
	client := must(kernel.StartStock())
	execute(client, "%env GOEXPERIMENT=simd")
	execute(client, fmt.Sprintf("!*go mod edit -require github.com/causalnb/causalnb@v0.0.0 -replace 'github.com/causalnb/causalnb=%s'", home.Installed("src")))
	return client
}

// execute returns what a cell prints.
func execute(client *jupyter.Client, code string) string {
	var printed strings.Builder
	err := client.Execute(code, func(output jupyter.Output) {
		if output.Stream != "" {
			printed.WriteString(output.Text)
		}
	})
	if err != nil {
		panic(fmt.Errorf("%w\n%s\n%s", err, &printed, code))
	}
	return printed.String()
}

// command runs causalnb on an empty run store, with input as its standard input.
func command(input string, args ...string) (seconds float64) {
	cmd := exec.Command(home.Installed("bin", "causalnb"), args...)
	cmd.Env, cmd.Stdin = append(os.Environ(), home.RunsEnv+"="+newFolder()), strings.NewReader(input)
	return timed(func() {
		if output, err := cmd.CombinedOutput(); err != nil {
			panic(fmt.Errorf("causalnb %q: %w\n%s", args, err, output))
		}
	})
}
