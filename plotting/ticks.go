package plotting

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// roundTicks puts three to six ticks on multiples of 1, 2 or 5 times a power of ten.
// gonum's default often gives three, at places such as 30, 60 and 90.
func roundTicks(low, high float64) []plot.Tick {
	const most = 5.5
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := range 7 {
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value)})
		}
	}
	return ticks
}

// logTicks labels an axis of logarithms. It marks powers of ten, thinned on a long axis and with 2 and 5
// between them on a short one.
func logTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	mark := func(value float64) {
		if at := math.Log10(value); at >= low && at <= high {
			ticks = append(ticks, plot.Tick{Value: at, Label: tickLabel(value)})
		}
	}
	decades := high - low
	if decades < 1 {
		for _, tick := range roundTicks(math.Pow(10, low), math.Pow(10, high)) {
			mark(tick.Value)
		}
		return ticks
	}
	for power := math.Floor(low); power <= high; power += math.Ceil(decades / 7) {
		if mark(math.Pow(10, power)); decades < 2.7 {
			mark(2 * math.Pow(10, power))
			mark(5 * math.Pow(10, power))
		}
	}
	return ticks
}

func tickLabel(value float64) string {
	if value == 0 {
		return "0" // Not −0.
	}
	return strings.NewReplacer("e-0", "e−", "e+0", "e", "e+", "e", "-", "−").Replace(strconv.FormatFloat(value, 'g', 6, 64))
}
