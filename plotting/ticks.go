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

// logTicks marks powers of ten, thinned on a long axis and with 2 and 5 between them on a short one.
func logTicks(low, high float64) []plot.Tick {
	decades := math.Log10(high / low)
	if decades < 1 {
		return roundTicks(low, high)
	}
	multiples := []float64{1}
	if decades < 2.7 {
		multiples = []float64{1, 2, 5}
	}
	var ticks []plot.Tick
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power += math.Ceil(decades / 7) {
		for _, multiple := range multiples {
			if value := multiple * math.Pow(10, power); value >= low && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value)})
			}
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
