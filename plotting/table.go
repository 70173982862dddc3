package plotting

import (
	"encoding/csv"
	"fmt"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/causalnb/causalnb/internal/choice"
)

// Cells is the content of a table. All of it is plain text, and stays so in every format.
type Cells struct {
	Header  []string
	Rows    [][]string
	Caption string
	// Bold marks cells by [row, column]. Plain text gives them a *, and CSV leaves them as they are.
	Bold map[[2]int]bool
	// Data holds the numbers behind the cells, and Sources the runs behind those. Save writes both beside the table.
	Data    any
	Sources []Source
}

// Embolden marks the chosen rows of a column.
func (c *Cells) Embolden(column int, rows []bool) {
	if c.Bold == nil {
		c.Bold = map[[2]int]bool{}
	}
	for row, bold := range rows {
		if bold {
			c.Bold[[2]int{row, column}] = true
		}
	}
}

// A Table is filled when it is first shown or saved, and reports any error then.
type Table struct{ cells func() (Cells, error) }

// NewTable returns a table of the given cells.
func NewTable(cells Cells) *Table { return LazyTable(func() (Cells, error) { return cells, nil }) }

// LazyTable returns a table whose data is not gathered until it is needed.
func LazyTable(fill func() (Cells, error)) *Table { return &Table{sync.OnceValues(fill)} }

// Cells returns the content.
func (t *Table) Cells() (Cells, error) { return t.cells() }

var tableFormats = map[string]func(Cells) string{"html": Cells.html, "md": Cells.markdown, "csv": Cells.csv, "tex": Cells.latex, "txt": Cells.text}

// TableFormats lists the formats of Table.Render.
func TableFormats() []string { return slices.Sorted(maps.Keys(tableFormats)) }

// Render returns the table as "html", "md" (Markdown), "csv", "tex" (LaTeX with booktabs) or "txt".
func (t *Table) Render(format string) ([]byte, error) {
	if err := choice.Check("table format", format, TableFormats()...); err != nil {
		return nil, err
	}
	cells, err := t.cells()
	if err != nil {
		return nil, err
	}
	return []byte(tableFormats[format](cells)), nil
}

// Save writes the table in the format that the path's extension names, and its data and provenance to path + ".json".
func (t *Table) Save(path string) error {
	content, err := t.Render(Format(path))
	if err != nil {
		return err
	}
	c, _ := t.cells()
	return saveWithProvenance(path, content, map[string]any{"header": c.Header, "rows": c.Rows, "caption": c.Caption, "values": c.Data}, c.Sources)
}

func (c Cells) columns() int {
	columns := max(1, len(c.Header))
	for _, row := range c.Rows {
		columns = max(columns, len(row))
	}
	return columns
}

// styled returns the header and the rows, escaped, equally long, and with bold cells put in a format.
func (c Cells) styled(escape func(string) string, bold string) [][]string {
	all, columns := append([][]string{c.Header}, c.Rows...), c.columns()
	for i, row := range all {
		all[i] = make([]string, columns)
		for j, cell := range row {
			if all[i][j] = escape(cell); c.Bold[[2]int{i - 1, j}] {
				all[i][j] = fmt.Sprintf(bold, all[i][j])
			}
		}
	}
	return all
}

// html sets no colours, so that the page's theme applies. The classes keep MathJax away from any $.
func (c Cells) html() string {
	var out strings.Builder
	out.WriteString(`<div class="tex2jax_ignore mathjax_ignore"><table style="margin-left:0"><thead>`)
	for i, row := range c.styled(html.EscapeString, "<b>%s</b>") {
		tag, after := "td", "\n"
		if i == 0 {
			tag, after = "th", "\n</thead><tbody>\n"
		}
		out.WriteString("<tr>")
		for _, cell := range row {
			fmt.Fprintf(&out, `<%s style="text-align:left">%s</%[1]s>`, tag, cell)
		}
		out.WriteString("</tr>" + after)
	}
	fmt.Fprintf(&out, `</tbody></table><p style="font-size:0.9em;opacity:0.8;max-width:48em">%s</p></div>`, html.EscapeString(c.Caption))
	return out.String()
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "$", `\$`, "~", `\~`, "#", `\#`, "\n", " ", "\r", " ")

func (c Cells) markdown() string {
	var out strings.Builder
	for i, row := range c.styled(markdownEscaper.Replace, "**%s**") {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	if c.Caption != "" {
		out.WriteString("\n" + markdownEscaper.Replace(c.Caption) + "\n")
	}
	return out.String()
}

// csv has no caption. An apostrophe keeps a spreadsheet from reading text as a formula.
func (c Cells) csv() string {
	escape := func(cell string) string {
		cell = oneLine(cell)
		if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(cell, "=+-@") == 0 {
			return "'" + cell
		}
		return cell
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(c.styled(escape, "%s")) // A Builder never fails.
	return out.String()
}

func (c Cells) text() string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	for _, row := range c.styled(oneLine, "%s*") {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush()
	if slices.Contains(slices.Collect(maps.Values(c.Bold)), true) {
		c.Caption = strings.TrimSpace(c.Caption + " Here * stands for bold.")
	}
	if c.Caption != "" {
		out.WriteString(c.Caption + "\n")
	}
	return out.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
