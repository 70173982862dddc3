package backbone_test

import (
	"fmt"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/backbone"
)

func ExampleFeatures() {
	task := backbone.Features(datasets.PACS(datasets.Target("sketch")), "facebook/dinov2-small")
	fmt.Println(task.Name()) // Nothing is downloaded or extracted until the task is used.
	// Output: pacs → sketch, dinov2-small
}
