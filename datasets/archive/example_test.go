package archive_test

import (
	"fmt"

	"github.com/causalnb/causalnb/datasets/archive"
)

func ExampleIs() {
	fmt.Println(archive.Is("photos.tar.gz"), archive.Is("photo.jpg"))
	// Output: true false
}
