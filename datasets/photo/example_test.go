package photo_test

import (
	"fmt"
	"image"

	"github.com/causalnb/causalnb/datasets/photo"
)

func ExampleView_Fill() {
	white := photo.FromImage("white", image.NewNRGBA(image.Rect(0, 0, 30, 20))) // What is transparent becomes white.
	pixels := make([]float32, 3)
	err := photo.View{Resize: 1, Side: 1}.Fill(pixels, white)
	fmt.Println(pixels, err)
	// Output: [1 1 1] <nil>
}
