// Package render turns reports into text for people and programs. It decides nothing about loops.
//
// A view (Plan, Compare, Explain) lays a report out once, as a Document, which is then written for a
// terminal or as Markdown. JSON, CSV and HTML are written straight from the report. Every writer
// treats names and source text as text, whatever they hold.
package render

import "fmt"

// A Style is an emphasis. It never carries meaning that the words do not.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Strong
	Good
	Caution
	Bad
	Faint
)

// A Document is a sequence of headings, paragraphs, code and tables. The zero value is empty.
type Document struct {
	blocks []block
}

type blockKind uint8

const (
	headingBlock blockKind = iota
	subheadingBlock
	paragraphBlock
	itemBlock
	fieldBlock
	codeBlock    // never cut, since it is meant to be copied
	excerptBlock // code that is only read, and is cut to the page
	tableBlock
	gapBlock
	outdentBlock
)

type block struct {
	kind  blockKind
	style Style
	text  string
	label string // of a field
	table *Table
}

func (d *Document) add(kind blockKind, style Style, format string, args ...any) {
	d.blocks = append(d.blocks, block{kind: kind, style: style, text: fmt.Sprintf(format, args...)})
}

// Heading starts a section; what follows is indented below it.
func (d *Document) Heading(style Style, format string, args ...any) {
	d.add(headingBlock, style, format, args...)
}

// Subheading names a part of a section.
func (d *Document) Subheading(format string, args ...any) {
	d.add(subheadingBlock, Strong, format, args...)
}

// EndSection returns to the left margin.
func (d *Document) EndSection() { d.blocks = append(d.blocks, block{kind: outdentBlock}) }

// Paragraph adds prose, which is wrapped to the page.
func (d *Document) Paragraph(style Style, format string, args ...any) {
	d.add(paragraphBlock, style, format, args...)
}

// Item adds one entry of a list.
func (d *Document) Item(format string, args ...any) { d.add(itemBlock, Plain, format, args...) }

// Field adds prose after a short label, such as "before". The texts of neighbouring fields line up.
func (d *Document) Field(label, text string) {
	d.blocks = append(d.blocks, block{kind: fieldBlock, label: label + ":", text: text})
}

// Code adds one line that is neither wrapped nor cut.
func (d *Document) Code(format string, args ...any) { d.add(codeBlock, Plain, format, args...) }

func (d *Document) excerpt(style Style, format string, args ...any) {
	d.add(excerptBlock, style, format, args...)
}

// Gap separates two paragraphs by an empty line.
func (d *Document) Gap() { d.blocks = append(d.blocks, block{kind: gapBlock}) }

// Table adds a table, and returns it to be filled. A table without rows is left out.
func (d *Document) Table(columns ...Column) *Table {
	table := &Table{columns: columns}
	d.blocks = append(d.blocks, block{kind: tableBlock, table: table})
	return table
}

// A Column describes one column of a table. A column whose cells are all empty is left out.
type Column struct {
	Title  string
	Right  bool // aligned as numbers are
	Shrink bool // may be cut so that the table fits the page
	// KeepEnd cuts from the middle, for names whose end tells them apart.
	KeepEnd bool
}

// A Table is rows of cells under column titles.
type Table struct {
	columns []Column
	rows    [][]string
	styles  []Style
}

// Row adds a row, with one cell per column. Cells missing at the end are empty.
func (t *Table) Row(style Style, cells ...string) {
	row := make([]string, len(t.columns))
	copy(row, cells)
	t.rows = append(t.rows, row)
	t.styles = append(t.styles, style)
}

// used returns the columns that hold something and their cells, each passed through escape.
func (t *Table) used(escape func(string) string) ([]Column, [][]string) {
	var columns []Column
	rows := make([][]string, len(t.rows))
	for i, column := range t.columns {
		empty := true
		for _, row := range t.rows {
			empty = empty && row[i] == ""
		}
		if empty {
			continue
		}
		column.Title = escape(column.Title)
		columns = append(columns, column)
		for r, row := range t.rows {
			rows[r] = append(rows[r], escape(row[i]))
		}
	}
	return columns, rows
}

func left(title string) Column     { return Column{Title: title} }
func right(title string) Column    { return Column{Title: title, Right: true} }
func flexible(title string) Column { return Column{Title: title, Shrink: true} }
func named(title string) Column    { return Column{Title: title, Shrink: true, KeepEnd: true} }
