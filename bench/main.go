// Command bench times causalnb beside PyTorch, JAX and a stock GoNB, and prints the tables of docs/performance.md.
// Run it with `make bench`, from the root of the checkout.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"

	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/plotting"
)

var (
	python     = flag.String("python", "python3", "a Python that has the packages in bench/peers/requirements.txt")
	deviceName = flag.String("device", "", "where steps and features are computed (default xla:cuda if it opens, and otherwise go)")
	rounds     = flag.Int("rounds", 3, "timed rounds for each contender")
	only       = flag.String("only", "", "a regular expression that chooses rows")
	wide       = flag.Bool("wide", false, "time every feature at two sizes, with no peers")
)

func main() {
	flag.Parse()
	if *deviceName == "" {
		*deviceName = must(device.Lanes(device.Auto))[0].Device
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// run turns a panic into an error: a benchmark has nothing better to do with one than to stop.
func run() (err error) {
	scratch = must(os.MkdirTemp("", "causalnb-bench-"))
	defer func() {
		if _, cause := os.RemoveAll(scratch), recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	check(os.Setenv(home.RunsEnv, newFolder()))
	chosen := regexp.MustCompile(*only).MatchString
	fill := raceTable
	if *wide {
		fill = wideTable
	}
	table := fill(chosen)
	table.Caption += fmt.Sprintf(" %s/%s, %d cores, device %s.", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *deviceName)
	_, err = os.Stdout.Write(must(plotting.NewTable(table).Render("md")))
	return err
}

// scratch holds all that is written.
var scratch string

func newFolder() string { return must(os.MkdirTemp(scratch, "")) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
