package main

import (
	"fmt"
	"log"
	"runtime"
	"strings"

	"github.com/causalnb/causalnb/kernel"
	"github.com/causalnb/causalnb/plotting"
)

// A feature is timed at its usual size and at ten times that. In its code and its arguments, SIZE stands for the size.
type feature struct {
	name, unit string
	size       int
	// untimed comes before code in the same cell. What it trains or writes is there from a first run.
	untimed, code string
	// command does the same from a terminal, if anything does.
	command string
	// files, if set, writes the data of a size, whose path DATA stands for.
	files func(size int) string
}

// timedCell prints the seconds in the library, and the process's peak memory.
const timedCell = `%%%%
%s
start := time.Now()
%s
var usage syscall.Rusage
_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
fmt.Println("\n", time.Since(start).Seconds(), usage.Maxrss)`

func wideTable(chosen func(string) bool) plotting.Cells {
	client := must(kernel.Start())
	defer client.Close()
	execute(client, wideDeclarations)
	table := plotting.Cells{
		Header:  []string{"Feature", "Size", "Library", "Cell", "Command", "Peak memory", "10×: library", "10×: peak memory"},
		Caption: "One run each.",
	}
	for _, f := range features() {
		if !chosen(f.name) {
			continue
		}
		row := []string{f.name, fmt.Sprint(f.size, " ", f.unit)}
		for _, size := range []int{f.size, 10 * f.size} {
			data := ""
			if f.files != nil {
				data = f.files(size)
			}
			fill := strings.NewReplacer("SIZE", fmt.Sprint(size), "DATA", data).Replace
			if f.untimed != "" && size == f.size {
				execute(client, fill(fmt.Sprintf(timedCell, f.untimed, "")))
			}
			var printed string
			cell := timed(func() { printed = execute(client, fill(fmt.Sprintf(timedCell, f.untimed, f.code))) })
			var library, peak float64
			lines := strings.Split(strings.TrimSpace(printed), "\n")
			must(fmt.Sscan(lines[len(lines)-1], &library, &peak))
			if row = append(row, inSeconds(library)); size == f.size {
				row = append(row, inSeconds(cell), "")
				if f.command != "" {
					row[len(row)-1] = inSeconds(command("", strings.Fields(fill(f.command))...))
				}
			}
			row = append(row, megabytes(peak))
		}
		log.Println(row)
		table.Rows = append(table.Rows, row)
	}
	return table
}

func megabytes(maxRSS float64) string {
	if runtime.GOOS == "darwin" { // It counts bytes, where Linux counts kilobytes.
		maxRSS /= 1024
	}
	return fmt.Sprintf("%.0f MB", maxRSS/1024)
}
