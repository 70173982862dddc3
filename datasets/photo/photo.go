// Package photo reads image files as people have them, and turns them into the pixels that a network takes.
package photo

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"os"

	"github.com/disintegration/imaging" // Also registers JPEG, PNG, GIF, BMP and TIFF.
	_ "golang.org/x/image/webp"         // Registers WebP.

	"github.com/causalnb/causalnb/internal/digest"
)

// The largest image that is read, and the most that one side may be of the other.
const (
	MaxPixels = 250_000_000
	MaxAspect = 100
)

// A Photo is an image of any size that is read on demand.
type Photo struct {
	// Name is for people, and ID changes whenever the content does.
	Name, ID string
	// Open returns it upright, in 8-bit colour, with any transparency kept.
	Open func() (*image.NRGBA, error)
}

// FromImage makes a Photo of an image in memory.
func FromImage(name string, picture image.Image) Photo {
	pixels := imaging.Clone(picture)
	return Photo{name, digest.Of(pixels.Rect, pixels.Pix), func() (*image.NRGBA, error) { return pixels, nil }}
}

// Tolerance says what to do with a JPEG file that ends early.
type Tolerance bool

// Strict refuses such a file. Truncated reads what is there, as DomainBed does for VLCS.
const (
	Strict    Tolerance = false
	Truncated Tolerance = true
)

func decodeFile(path string, tolerance Tolerance) (*image.NRGBA, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	header, format, err := checkHeader(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if tolerance == Truncated && format == "jpeg" { // Zeros stand for the missing blocks, and an end marker follows.
		content = append(append(content, make([]byte, 4*header.Width*header.Height+4096)...), 0xff, 0xd9)
	}
	picture, err := imaging.Decode(bytes.NewReader(content), imaging.AutoOrientation(true))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if planes, ok := picture.(*image.YCbCr); ok && format == "jpeg" {
		picture = smoothChroma(planes)
	}
	return imaging.Clone(picture), nil
}

func checkHeader(file io.Reader) (image.Config, string, error) {
	header, format, err := image.DecodeConfig(file)
	if long, short := max(header.Width, header.Height), min(header.Width, header.Height); err == nil && (short < 1 || long > MaxPixels/short || long > MaxAspect*short) {
		err = fmt.Errorf("it is %d×%d, and the limits are %d megapixels and sides of %d to 1", header.Width, header.Height, MaxPixels/1_000_000, MaxAspect)
	}
	return header, format, err
}

// smoothChroma interpolates half-size colour planes, as libjpeg does. Go repeats each value, which leaves
// blocks that the networks were not trained on.
func smoothChroma(in *image.YCbCr) *image.YCbCr {
	rows := map[image.YCbCrSubsampleRatio]int{image.YCbCrSubsampleRatio420: 2, image.YCbCrSubsampleRatio422: 1}[in.SubsampleRatio]
	if rows == 0 {
		return in
	}
	width, height := in.Rect.Dx(), in.Rect.Dy()
	enlarge := func(plane []uint8) []uint8 {
		full := make([]uint8, width*height)
		for y := range height {
			near, far := plane[y/rows*in.CStride:], plane[min(max(y+(y%2*2-1)*(rows-1), 0), height-1)/rows*in.CStride:]
			for x := range width {
				own, next := x/2, min(max(x+x%2*2-1, 0), width-1)/2
				full[y*width+x] = uint8((9*int(near[own]) + 3*int(near[next]) + 3*int(far[own]) + int(far[next]) + 8 - x%2) / 16)
			}
		}
		return full
	}
	return &image.YCbCr{Y: in.Y, YStride: in.YStride, Cb: enlarge(in.Cb), Cr: enlarge(in.Cr), CStride: width, SubsampleRatio: image.YCbCrSubsampleRatio444, Rect: in.Rect}
}

func onWhite(picture *image.NRGBA) image.Image {
	if picture.Opaque() {
		return picture
	}
	flat := image.NewRGBA(picture.Rect)
	draw.Draw(flat, flat.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, picture.Rect.Min, draw.Over)
	return flat
}
