package render

import (
	"io"
	"strings"
)

// WriteMarkdown writes the document as GitHub-flavoured Markdown.
func (d *Document) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	previous := gapBlock
	for _, b := range d.blocks {
		if b.kind == excerptBlock {
			b.kind = codeBlock
		}
		if b.kind == fieldBlock {
			b.kind, b.text = itemBlock, b.label+" "+b.text
		}
		text := markdownBlock(b)
		if text == "" {
			continue
		}
		continues := b.kind == previous && (b.kind == codeBlock || b.kind == itemBlock)
		if out.Len() > 0 && !continues {
			out.WriteByte('\n')
		}
		if b.kind == codeBlock && previous == itemBlock {
			out.WriteString("<!-- -->\n\n") // or the indented code would be prose within the list
		}
		out.WriteString(text)
		previous = b.kind
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func markdownBlock(b block) string {
	switch b.kind {
	case headingBlock:
		return "### " + markdownLine(b.text) + "\n"
	case subheadingBlock:
		return "#### " + markdownLine(b.text) + "\n"
	case paragraphBlock:
		return markdownLine(b.text) + "\n"
	case itemBlock:
		return "- " + markdownLine(b.text) + "\n"
	case codeBlock:
		return "    " + Printable(b.text) + "\n" // unlike a fence, indentation cannot be closed from inside
	case tableBlock:
		return markdownTable(b.table)
	default:
		return ""
	}
}

func markdownTable(t *Table) string {
	columns, rows := t.used(markdownText)
	if len(columns) == 0 {
		return ""
	}
	titles, rule := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		titles[i], rule[i] = column.Title, "---"
		if column.Right {
			rule[i] = "---:"
		}
	}
	var out strings.Builder
	for _, row := range append([][]string{titles, rule}, rows...) {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return out.String()
}

// markdownText escapes what would start markup, a link, HTML, mathematics or a mention within a line.
func markdownText(text string) string {
	var out strings.Builder
	text = Printable(text)
	for i, r := range text {
		startsLink := strings.HasPrefix(text[i:], "://") || r == '.' && strings.HasSuffix(text[:i], "www")
		if startsLink || strings.ContainsRune("\\`*_[]<>|#&~$@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// markdownLine also escapes what would start a list or a rule at the start of a line.
func markdownLine(text string) string {
	text = strings.TrimLeft(markdownText(text), " ")
	rest := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	markers := "-+="
	if digits != "" {
		markers = ".)"
	}
	if rest != "" && strings.IndexByte(markers, rest[0]) >= 0 {
		return digits + `\` + rest
	}
	return text
}
