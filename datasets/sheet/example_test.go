package sheet_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/causalnb/causalnb/datasets/sheet"
)

func ExampleRead() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "plants.csv")
	_ = os.WriteFile(path, []byte("My plants\n\nLabel;Height\nfern;1,5\n"), 0o644)

	s, err := sheet.Read(path, "label")
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Number(0, s.Column("height")))
	// Output: 1.5 <nil>
}
