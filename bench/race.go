package main

import (
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"github.com/causalnb/causalnb/plotting"
)

// A race is one piece of work. Its first contender is causalnb.
type race struct {
	name string
	// format words the seconds that one unit of the work takes.
	format func(seconds float64) string
	// tolerance is how far a peer's answer may be from ours, relative to the largest value in ours.
	tolerance float64
	enter     func() []contender
}

type contender struct {
	name string
	// answer is what it computes on inputs that all contenders share.
	answer []float64
	// round does the work, and returns the seconds for one unit of it.
	round func() float64
	close func()
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.3g ms", 1000*seconds) }
func inSeconds(seconds float64) string    { return fmt.Sprintf("%.2f s", seconds) }

func perSecond(unit string) func(float64) string {
	return func(seconds float64) string {
		if seconds < 0.01 {
			return fmt.Sprintf("%.0f %s/s", 1/seconds, unit)
		}
		return fmt.Sprintf("%.1f %s/s", 1/seconds, unit)
	}
}

func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func raceTable(chosen func(string) bool) plotting.Cells {
	table := plotting.Cells{
		Header:  []string{"Work", "causalnb", "Peer", "Its figure", "Its time ÷ ours", "Answers differ by"},
		Caption: fmt.Sprintf("Medians of %d rounds, taken in turn.", *rounds),
	}
	for _, r := range slices.Concat(productRaces(), stepRaces(), effectRaces(), featureRaces(), waitRaces()) {
		if chosen(r.name) {
			rows := r.run()
			log.Println(rows)
			table.Rows = append(table.Rows, rows...)
		}
	}
	return table
}

// run returns a row for each peer.
func (r race) run() (rows [][]string) {
	const settle = 300 * time.Millisecond // For the last contender's threads to stop spinning.
	contenders := r.enter()
	seconds := make([][]float64, len(contenders))
	for _, c := range contenders {
		if c.close != nil {
			defer c.close()
		}
	}
	for range *rounds {
		for i, c := range contenders {
			time.Sleep(settle)
			seconds[i] = append(seconds[i], c.round())
		}
	}
	ours := median(seconds[0])
	for i, peer := range contenders[1:] {
		theirs := median(seconds[i+1])
		rows = append(rows, []string{"", "", peer.name, r.format(theirs), fmt.Sprintf("%.2f", theirs/ours), r.compare(contenders[0], peer)})
	}
	if rows == nil {
		rows = [][]string{{"", ""}}
	}
	rows[0][0], rows[0][1] = r.name, r.format(ours)
	return rows
}

func (r race) compare(ours, peer contender) string {
	if len(ours.answer) != len(peer.answer) {
		panic(fmt.Errorf("%s: %s gives %d values, and we give %d", r.name, peer.name, len(peer.answer), len(ours.answer)))
	}
	if len(ours.answer) == 0 {
		return ""
	}
	var gap, largest float64
	for i, value := range ours.answer {
		gap, largest = max(gap, math.Abs(value-peer.answer[i])), max(largest, math.Abs(value))
	}
	if !(gap <= r.tolerance*largest) {
		panic(fmt.Errorf("%s: %s computes something else: its answer is off by %.2g of ours", r.name, peer.name, gap/largest))
	}
	return fmt.Sprintf("%.1g", gap/largest)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func flatten(rows [][]float32) (values []float64) {
	for _, value := range slices.Concat(rows...) {
		values = append(values, float64(value))
	}
	return values
}
