package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable spells out whatever a terminal or editor would obey instead of showing: control codes,
// line breaks, changes of writing direction and bytes that are not UTF-8. A tab becomes a space.
func Printable(text string) string { return spellOut(text, "") }

// PrintableLines is Printable for a message of several lines: line feeds and tabs stay.
func PrintableLines(text string) string {
	return spellOut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t")
}

func spellOut(text, keep string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || isControl(r) }) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case !isControl(r) || strings.ContainsRune(keep, r):
			out.WriteRune(r)
		case r == '\t':
			out.WriteByte(' ')
		case r < utf8.RuneSelf:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
