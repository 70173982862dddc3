// Package sheet reads CSV files as people and spreadsheets save them.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 2 << 30

// headerWithin is how many rows may stand above the header.
const headerWithin = 50

// ErrNoHeader is returned, wrapped, for a file in which no row has one of the names asked for.
var ErrNoHeader = errors.New("no header row")

// A Sheet is a header and the rows below it, trimmed, none shorter than it, and none empty.
type Sheet struct {
	Path   string
	Header []string
	Rows   [][]string
	lines  []int
	// decimalComma and decimalPoint say that some number, such as 1,5 or 0.125, can be read no other way.
	decimalComma, decimalPoint bool
}

// Read takes commas, semicolons, tabs or bars between values. The header is the first row with one of the given names.
func Read(path string, names ...string) (*Sheet, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxBytes {
		return nil, fmt.Errorf("%s holds more than 2 GiB, the limit for a CSV file", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s is not text in UTF-8: save it as CSV UTF-8", path)
	}
	for i, c := range text { // Package csv takes LF and CRLF, but not an old Mac's CR.
		if c == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")) {
			text[i] = '\n'
		}
	}
	var best *Sheet
	var rest *csv.Reader
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		if header := findHeader(reader, names); header != nil && (best == nil || len(header) > len(best.Header)) {
			best, rest = &Sheet{Path: path, Header: header}, reader
		}
	}
	if best == nil {
		return nil, fmt.Errorf("%s has %w with a column named %s", path, ErrNoHeader, strings.Join(names, " or "))
	}
	return best, best.readRows(rest)
}

func findHeader(reader *csv.Reader, names []string) []string {
	for range headerWithin {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && (&Sheet{Header: trimmed(row)}).Column(names...) >= 0 {
			return row
		}
	}
	return nil
}

func trimmed(row []string) []string {
	for i, cell := range row {
		row[i] = strings.TrimSpace(cell)
	}
	return row
}

func filled(cell string) bool { return cell != "" }

var (
	fraction  = regexp.MustCompile(`^[-+−]?\d*[.,]\d+([eE][-+]?\d+)?$`)
	thousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}[.,]\d{3}$`)
)

func provesMark(row []string, mark string) bool {
	return slices.ContainsFunc(row, func(cell string) bool {
		return strings.Contains(cell, mark) && fraction.MatchString(cell) && !thousands.MatchString(cell)
	})
}

func (s *Sheet) readRows(reader *csv.Reader) error {
	s.decimalPoint = reader.Comma != ';' // Semicolons come from places where 1.234 is a thousand and more.
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		if !slices.ContainsFunc(trimmed(row), filled) || slices.Equal(row, s.Header) {
			continue
		}
		line, _ := reader.FieldPos(0)
		s.Rows, s.lines = append(s.Rows, append(row, make([]string, max(0, len(s.Header)-len(row)))...)), append(s.lines, line)
		if len(row) > len(s.Header) && slices.ContainsFunc(row[len(s.Header):], filled) {
			return fmt.Errorf("%s: it has %d values, and the header %d", s.Place(len(s.Rows)-1), len(row), len(s.Header))
		}
		s.decimalComma, s.decimalPoint = s.decimalComma || provesMark(row, ","), s.decimalPoint || provesMark(row, ".")
	}
	if len(s.Rows) == 0 {
		return fmt.Errorf("%s has no rows below its header", s.Path)
	}
	for i, name := range s.Header {
		if name != "" && s.Column(name) != i {
			return fmt.Errorf("%s has two columns named %q", s.Path, name)
		}
	}
	return nil
}

// Key is the same for two spellings of a column's name.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _\u00a0", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Column returns the place of the first of the names that the header has, or −1.
func (s *Sheet) Column(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(s.Header, func(cell string) bool { return Key(cell) == Key(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// Cell is empty for a column of −1.
func (s *Sheet) Cell(row, column int) string {
	if column < 0 {
		return ""
	}
	return s.Rows[row][column]
}

// Place names a row, for an error.
func (s *Sheet) Place(row int) string { return fmt.Sprintf("%s, line %d", s.Path, s.lines[row]) }

var swapMarks = strings.NewReplacer(",", ".", ".", ",")

// Number reads a cell. A decimal comma is accepted if some cell of the file can mean nothing else.
// Separators of thousands are refused.
func (s *Sheet) Number(row, column int) (float32, error) {
	cell := s.Cell(row, column)
	text := strings.Replace(cell, "−", "-", 1)
	if s.decimalComma {
		text = swapMarks.Replace(text)
	}
	value, err := strconv.ParseFloat(text, 32)
	if err != nil || !s.decimalComma && !s.decimalPoint && strings.Contains(cell, ".") || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%s: %s is %q, which is not a plain number: use one decimal mark throughout, with no units, blanks or separators of thousands, or remove the column", s.Place(row), s.Header[column], cell)
	}
	return float32(value), nil
}
