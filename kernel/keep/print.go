package keep

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"text/tabwriter"

	"github.com/gomlx/gomlx/core/tensors"
)

// The most that is printed of one value.
const (
	mostCharacters = 2000
	rowCharacters  = 120
	mostRows       = 12
)

type matrix interface {
	Dims() (rows, columns int)
	At(i, j int) float64
}

// PrintOrFail prints the results of a call whose last result is an error. That ends the line, unless it is nil.
func PrintOrFail(results ...any) {
	err, _ := results[len(results)-1].(error)
	check(err)
	Print(results[:len(results)-1]...)
}

// Print shows the values of a bare expression.
func Print(values ...any) {
	for _, v := range values {
		if kind := reflect.ValueOf(v); kind.Kind() == reflect.Pointer && kind.IsNil() {
			v = nil
		}
		switch v := v.(type) {
		case interface{ Show() error }:
			check(v.Show())
		case *tensors.Tensor:
			printTensor(v)
		case matrix:
			printMatrix(v)
		case string:
			printSome(fmt.Sprintf("%q", v))
		default:
			if reflect.ValueOf(v).Kind() == reflect.Func {
				v = fmt.Sprintf("%T", v)
			}
			printSome(fmt.Sprintf("%+v", v))
		}
	}
}

func printSome(text string) {
	if len(text) > 4*mostCharacters || len([]rune(text)) > mostCharacters {
		text = fmt.Sprintf("%.*s … (fmt.Println prints all of it)", mostCharacters, text)
	}
	fmt.Println(text)
}

func printMatrix(m matrix) {
	rows, columns := m.Dims()
	fmt.Printf("%d×%d\n", rows, columns)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	for i := range min(rows, mostRows+1) {
		for j := range min(columns, mostRows+1) {
			cell := fmt.Sprintf("%.5g", m.At(i, j))
			if max(i, j) == mostRows {
				cell = "…"
			}
			_, _ = fmt.Fprint(table, cell, "\t")
		}
		_, _ = fmt.Fprintln(table)
	}
	check(table.Flush())
}

// printTensor gives each row its own line.
func printTensor(t *tensors.Tensor) {
	if t.Rank() < 2 {
		printSome(fmt.Sprint(t.Shape(), " ", t.Value()))
		return
	}
	fmt.Println(t.Shape())
	rows := reflect.ValueOf(t.Value())
	for i := range min(rows.Len(), mostRows) {
		if row := fmt.Sprint(rows.Index(i)); len(row) > rowCharacters {
			fmt.Println(row[:strings.LastIndex(row[:rowCharacters], " ")], "…")
		} else {
			fmt.Println(row)
		}
	}
	if rows.Len() > mostRows {
		fmt.Println("…")
	}
}
