package kernel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/causalnb/causalnb/internal/home"
)

var index = template.Must(template.New("").Parse(`<!DOCTYPE html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{{.Title}}</title>
<body style="font: 17px/1.5 system-ui, sans-serif; max-width: 44em; margin: 3em auto; padding: 0 1em">
<h1>{{.Title}}</h1>
{{range .Pages}}<p><a href="./{{.File}}">{{.Title}}</a></p>
{{end}}`))

// notebookLink is a link to a notebook in the same folder.
var notebookLink = regexp.MustCompile(`(href="[^"/:]+)\.ipynb"`)

// BuildSite executes every notebook in a folder, and writes each as a web page, with an index.
// With inPlace it also keeps the outputs in the notebooks.
func BuildSite(dir, site string, inPlace bool, log io.Writer) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	type page struct{ File, Title string }
	var pages []page
	for _, entry := range entries {
		name, isNotebook := strings.CutSuffix(entry.Name(), ".ipynb")
		if !isNotebook {
			continue
		}
		_, _ = fmt.Fprintln(log, "Running", entry.Name())
		path := filepath.Join(dir, entry.Name())
		to := Outputs{Text: io.Discard, HTML: filepath.Join(site, name+".html")}
		if inPlace {
			to.Notebook = path
		}
		if err := RunNotebook(path, to); err != nil {
			return err
		}
		content, err := os.ReadFile(to.HTML)
		if err == nil {
			err = save(to.HTML, notebookLink.ReplaceAll(content, []byte(`$1.html"`)))
		}
		if err != nil {
			return err
		}
		pages = append(pages, page{url.PathEscape(name) + ".html", cmp.Or(heading(path), name)})
	}
	if len(pages) == 0 {
		return fmt.Errorf("%s has no notebooks", dir)
	}
	var content bytes.Buffer
	if err := index.Execute(&content, map[string]any{"Title": "causalnb: " + filepath.Base(home.Absolute(dir)), "Pages": pages}); err != nil {
		return err
	}
	return save(filepath.Join(site, "index.html"), content.Bytes())
}

// heading is the title that a notebook starts with, or "".
func heading(path string) string {
	var notebook struct{ Cells []struct{ Source []string } }
	content, _ := os.ReadFile(path)
	if json.Unmarshal(content, &notebook) != nil || len(notebook.Cells) == 0 {
		return ""
	}
	first, _, _ := strings.Cut(strings.Join(notebook.Cells[0].Source, ""), "\n")
	if title, found := strings.CutPrefix(first, "# "); found {
		return title
	}
	return ""
}
