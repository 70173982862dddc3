package pretrained_test

import (
	"fmt"

	"github.com/causalnb/causalnb/lib/pretrained"
)

func ExampleLoad() {
	model, err := pretrained.Load("timm/resnet18.a1_in1k") // It is downloaded once.
	if err != nil {
		panic(err)
	}
	fmt.Println(model.View.Shape(), "to", model.Width)
	// Output: [224 224 3] to 512
}
