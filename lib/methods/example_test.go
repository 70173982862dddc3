package methods_test

import (
	"fmt"

	"github.com/causalnb/causalnb/lib/methods"
)

func ExampleNew() {
	method, err := methods.New("csg-ind", "default", "net=conv", "lr=0.01")
	fmt.Println(methods.Title(method), methods.Settings(method)["lr"], err)
	// Output: CSG-ind 0.01 <nil>
}
