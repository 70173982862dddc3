package plotting

import (
	"fmt"
	"html"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/internal/choice"
)

// Cells is the content of a table. All of it is plain text, and stays so in every format.
type Cells struct {
	Header  []string
	Rows    [][]string
	Caption string
}

// A Table is filled when it is first shown or saved, and reports any error then.
type Table struct{ cells func() (Cells, error) }

// NewTable returns a table of the given cells.
func NewTable(cells Cells) *Table { return LazyTable(func() (Cells, error) { return cells, nil }) }

// LazyTable returns a table whose data is not gathered until it is needed.
func LazyTable(fill func() (Cells, error)) *Table { return &Table{sync.OnceValues(fill)} }

// Cells returns the content.
func (t *Table) Cells() (Cells, error) { return t.cells() }

// Render returns the table as "html", "md" (Markdown) or "txt".
func (t *Table) Render(format string) ([]byte, error) {
	render, ok := map[string]func(Cells) string{"html": Cells.html, "md": Cells.markdown, "txt": Cells.text}[format]
	if !ok {
		return nil, choice.Unknown("table format", format, []string{"html", "md", "txt"})
	}
	cells, err := t.cells()
	if err != nil {
		return nil, err
	}
	return []byte(render(cells)), nil
}

// Save writes the table in the format that the path's extension names.
func (t *Table) Save(path string) error {
	content, err := t.Render(extension(path))
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o644)
}

// html sets no colours, so that the page's theme applies. The classes keep MathJax away from any $.
func (c Cells) html() string {
	var out strings.Builder
	row := func(tag string, cells []string) {
		out.WriteString("<tr>")
		for _, cell := range cells {
			fmt.Fprintf(&out, `<%s style="text-align:left">%s</%[1]s>`, tag, html.EscapeString(cell))
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString(`<div class="tex2jax_ignore mathjax_ignore"><table style="margin-left:0"><thead>`)
	row("th", c.Header)
	out.WriteString("</thead><tbody>\n")
	for _, cells := range c.Rows {
		row("td", cells)
	}
	fmt.Fprintf(&out, `</tbody></table><p style="font-size:0.9em;opacity:0.8;max-width:48em">%s</p></div>`, html.EscapeString(c.Caption))
	return out.String()
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "$", `\$`, "~", `\~`, "#", `\#`, "\n", " ", "\r", " ")

func (c Cells) markdown() string {
	var out strings.Builder
	for i, cells := range append([][]string{c.Header}, c.Rows...) {
		for _, cell := range cells {
			out.WriteString("| " + markdownEscaper.Replace(cell) + " ")
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	if c.Caption != "" {
		out.WriteString("\n" + markdownEscaper.Replace(c.Caption) + "\n")
	}
	return out.String()
}

func (c Cells) text() string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	for _, cells := range append([][]string{c.Header}, c.Rows...) {
		oneLine := make([]string, len(cells))
		for i, cell := range cells {
			oneLine[i] = strings.Join(strings.Fields(cell), " ")
		}
		_, _ = fmt.Fprintln(columns, strings.Join(oneLine, "\t"))
	}
	_ = columns.Flush()
	if c.Caption != "" {
		out.WriteString(c.Caption + "\n")
	}
	return out.String()
}
