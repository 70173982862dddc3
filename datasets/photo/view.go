package photo

import (
	"image"
	"math"

	"github.com/disintegration/imaging"
)

// A View scales a photograph's shorter side to Resize, and keeps a square of Side pixels from its middle.
type View struct {
	Resize, Side int
	// Bilinear replaces the bicubic filter. Both are antialiased, as Pillow's are.
	Bilinear bool
	// RoundToEven places a crop with an odd margin as torchvision does. Otherwise it rounds down, as transformers does.
	RoundToEven bool
}

// Shape is that of the pixels.
func (v View) Shape() []int { return []int{v.Side, v.Side, 3} }

// Fill writes the view's pixels, from 0 to 1. What is transparent becomes white.
func (v View) Fill(pixels []float32, p Photo) error {
	picture, err := p.Open()
	if err != nil {
		return err
	}
	square := v.Square(onWhite(picture))
	for i := range v.Side * v.Side {
		for channel, level := range square.Pix[4*i : 4*i+3] {
			pixels[3*i+channel] = float32(level) / 255
		}
	}
	return nil
}

// Square returns the view as an image.
func (v View) Square(picture image.Image) *image.NRGBA {
	size, filter := picture.Bounds().Size(), imaging.CatmullRom
	if v.Bilinear {
		filter = imaging.Linear
	}
	size = size.Mul(v.Resize).Div(min(size.X, size.Y))
	margin := func(length int) int {
		if v.RoundToEven {
			return int(math.RoundToEven(float64(length-v.Side) / 2))
		}
		return (length - v.Side) / 2
	}
	return imaging.Crop(imaging.Resize(picture, size.X, size.Y, filter), image.Rect(0, 0, v.Side, v.Side).Add(image.Pt(margin(size.X), margin(size.Y))))
}
