package plotting

import (
	"encoding/base64"
	"fmt"
	"html"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Show draws the figure inline in a notebook. Elsewhere it saves a temporary PNG and prints the path.
func (f *Figure) Show() error {
	png, err := f.render("png", screenDPI)
	if err != nil {
		return err
	}
	if gonbui.IsNotebook {
		d, _ := f.drawing()
		return display("", map[protocol.MIMEType]any{protocol.MIMEImagePNG: png, protocol.MIMETextPlain: "Figure: " + d.title})
	}
	file, err := os.CreateTemp("", "causalnb-*.png")
	if err != nil {
		return err
	}
	if _, err := file.Write(png); err != nil {
		return err
	}
	fmt.Println("Figure saved to", file.Name())
	return file.Close()
}

// Show displays the table as HTML in a notebook, and prints it as text elsewhere.
func (t *Table) Show() error {
	cells, err := t.cells()
	if err != nil {
		return err
	}
	if gonbui.IsNotebook {
		return display("", map[protocol.MIMEType]any{protocol.MIMETextHTML: cells.html(), protocol.MIMETextPlain: cells.text()})
	}
	_, err = fmt.Print(cells.text())
	return err
}

// A Live is a place in a notebook cell's output that is redrawn in place. It uses no JavaScript.
type Live struct{ id string }

// NewLive returns a place that appears on its first update.
func NewLive() Live { return Live{"causalnb-" + gonbui.UniqueId()} }

// Update shows a line of text, with a progress bar if the fraction is above 0, over a figure that may be nil.
func (l Live) Update(text string, fraction float64, figure *Figure) error {
	content := `<span class="tex2jax_ignore mathjax_ignore" style="font-size:0.9em;opacity:0.8">` + html.EscapeString(text) + "</span>"
	if fraction > 0 {
		content = fmt.Sprintf(`<progress value="%.3f" max="1"></progress> %s`, fraction, content)
	}
	if figure != nil {
		png, err := figure.render("png", 80)
		if err != nil {
			return err
		}
		content += `<br><img alt="Training curves" src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(png) + `">`
	}
	return display(l.id, map[protocol.MIMEType]any{protocol.MIMETextHTML: content, protocol.MIMETextPlain: text})
}

func display(id string, data map[protocol.MIMEType]any) error {
	gonbui.SendData(&protocol.DisplayData{Data: data, DisplayID: id})
	gonbui.Sync() // Without it, a display is lost if the cell ends first.
	return gonbui.Error()
}
