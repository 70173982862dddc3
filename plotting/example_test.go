package plotting_test

import (
	"fmt"

	"github.com/causalnb/causalnb/plotting"
)

func ExampleLines() {
	figure := plotting.Lines(plotting.Axes{X: "x", Y: "x^{2}"}, plotting.Series{X: []float64{0, 1, 2}, Y: []float64{0, 1, 4}})
	pdf, err := figure.OneColumn().Render("pdf") // Or Save("square.pdf").
	fmt.Println(string(pdf[:4]), err)
	// Output: %PDF <nil>
}

func ExampleTable_Render() {
	markdown, _ := plotting.NewTable(plotting.Cells{Header: []string{"Method", "Seeds"}, Rows: [][]string{{"my_method", "3"}}}).Render("md")
	fmt.Print(string(markdown))
	// Output:
	// | Method | Seeds |
	// |---|---|
	// | my\_method | 3 |
}
