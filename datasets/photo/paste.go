package photo

import (
	"errors"
	"image"

	"github.com/disintegration/imaging"

	"github.com/causalnb/causalnb/internal/digest"
)

// Paste lays a foreground, which is transparent around its subject, on the middle square of a background.
// size is the share of the square that its longer side takes. across and down place it, from 0 to 1.
func Paste(foreground, background Photo, size, across, down float64) Photo {
	const side = 224
	return Photo{foreground.Name + " on " + background.Name, digest.Of(foreground.ID, background.ID, size, across, down), func() (*image.NRGBA, error) {
		subject, err := foreground.Open()
		scene, sceneErr := background.Open()
		if err := errors.Join(err, sceneErr); err != nil {
			return nil, err
		}
		own := subject.Rect.Size()
		fitted := own.Mul(int(size * side)).Div(max(own.X, own.Y))
		corner := image.Pt(int(across*float64(side-fitted.X)), int(down*float64(side-fitted.Y)))
		return imaging.Overlay(View{Resize: side, Side: side}.Square(scene), imaging.Resize(subject, max(fitted.X, 1), max(fitted.Y, 1), imaging.CatmullRom), corner, 1), nil
	}}
}
