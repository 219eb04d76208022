// Package patch writes edits to source files, as diffs and in place, and has the build's compiler judge them.
//
// A file is bytes here: whatever an edit does not touch keeps its encoding and its line ends.
package patch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/vplan/vplan/internal/sys/atomicfile"
	"github.com/vplan/vplan/internal/sys/textfile"
)

// maxSize is about twice SQLite's amalgamation, the largest source file in common use.
const maxSize = 20 << 20

// A File is a source file as it was read, or as edits left it.
type File struct {
	Path  string // absolute
	Text  string
	lines []int // where each starts
}

// Read refuses what is not source text of a sane size, since debug information may name any path.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s is not a file of at most %d bytes", path, maxSize)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(string(text), Open+Close+Fixed) {
		return nil, fmt.Errorf("%s is not text", path)
	}
	return New(path, string(text)), nil
}

// New counts lines as compilers do: LF, CRLF and CR each end one.
func New(path, text string) *File {
	f := &File{Path: path, Text: text, lines: []int{0}}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			f.lines = append(f.lines, i+1)
		}
	}
	return f
}

// Offset takes a line and a column in bytes, both from 1. It is -1 outside the file.
func (f *File) Offset(line, column int) int {
	if line < 1 || line > len(f.lines) || f.lines[line-1]+column > len(f.Text) {
		return -1
	}
	return f.lines[line-1] + max(column, 1) - 1
}

// LineStart is the start of the line that holds an offset.
func (f *File) LineStart(offset int) int {
	next, _ := slices.BinarySearch(f.lines, offset+1)
	return f.lines[next-1]
}

// LineEnd is where the text of the line that holds an offset ends.
func (f *File) LineEnd(offset int) int {
	if n := strings.IndexAny(f.Text[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(f.Text)
}

// Indent is the blanks that start the line that holds an offset.
func (f *File) Indent(offset int) string {
	line := f.Text[f.LineStart(offset):f.LineEnd(offset)]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// StartsLine reports whether only blanks come before an offset on its line.
func (f *File) StartsLine(offset int) bool {
	return f.LineStart(offset)+len(f.Indent(offset)) == offset
}

// newline is the end of the line that holds an offset, or of the one before a last line that has none.
func (f *File) newline(offset int) string {
	end := f.LineEnd(offset)
	if start := f.LineStart(offset); end == len(f.Text) && start > 0 {
		end = len(strings.TrimSuffix(strings.TrimSuffix(f.Text[:start], "\n"), "\r"))
	}
	switch rest := f.Text[end:]; {
	case strings.HasPrefix(rest, "\r\n"):
		return "\r\n"
	case strings.HasPrefix(rest, "\r"):
		return "\r"
	}
	return "\n"
}

// Lines is a part of the text with LF for every line end, as an Edit takes it.
func (f *File) Lines(start, end int) string {
	return textfile.UnixLines(f.Text[start:end])
}

// Bytes that no source file has, for use in the text of an Edit.
const (
	// Open and Close surround text whose place in the edited file is wanted. They do not nest.
	Open  = "\x00"
	Close = "\x01"
	// Fixed starts a line that keeps its indentation.
	Fixed = "\x02"
)

// An Edit replaces a range of bytes. Each LF in its text becomes the line end that the file has there.
type Edit struct {
	Start, End int
	Text       string
}

// Clash reports whether two different edits, one of each list, cannot both be made, or could in two orders.
func Clash(some, others []Edit) bool {
	return slices.ContainsFunc(some, func(a Edit) bool {
		return slices.ContainsFunc(others, func(b Edit) bool { return a != b && a.Start <= b.End && b.Start <= a.End })
	})
}

// A Region is the text between an Open and its Close, with both ends.
type Region struct{ Start, End int }

// Apply makes edits that do not clash, each once, and returns the regions that each of them marks.
func (f *File) Apply(edits []Edit) (*File, map[Edit][]Region) {
	edits = slices.Compact(slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) }))
	var text strings.Builder
	regions, done := map[Edit][]Region{}, 0
	for _, edit := range edits {
		text.WriteString(f.Text[done:edit.Start])
		newline, opened := f.newline(edit.Start), 0
		for i := range len(edit.Text) {
			switch c := edit.Text[i : i+1]; c {
			case Open:
				opened = text.Len()
			case Close:
				regions[edit] = append(regions[edit], Region{opened, text.Len()})
			case Fixed:
			case "\n":
				text.WriteString(newline)
			default:
				text.WriteString(c)
			}
		}
		done = edit.End
	}
	return New(f.Path, text.String()+f.Text[done:]), regions
}

// Name is the path that a diff has: from the current folder, or from the root for a file outside it.
func (f *File) Name() string {
	if here, err := os.Getwd(); err == nil {
		if below, err := filepath.Rel(here, f.Path); err == nil && filepath.IsLocal(below) {
			return filepath.ToSlash(below)
		}
	}
	return filepath.ToSlash(f.Path)
}

// Diff is a unified diff for patch -p1, or "" if the edits change nothing. JSON carries only UTF-8, so
// lines of context in another encoding are left out; if a changed line has one, there is no diff.
func (f *File) Diff(edits []Edit) string {
	edited, _ := f.Apply(edits)
	name := strings.TrimPrefix(f.Name(), "/")
	if strings.Contains(name, " ") {
		name += "\t" // which ends a name that has blanks
	}
	lines := udiff.Lines(f.Text, edited.Text)
	for context := udiff.DefaultContextLines; context >= 0; context-- {
		if diff, err := udiff.ToUnified("a/"+name, "b/"+name, f.Text, lines, context); err == nil && utf8.ValidString(diff) {
			return diff
		}
	}
	return ""
}

// Replace writes another version over the file, atomically, unless the file no longer holds this one.
func (f *File) Replace(ctx context.Context, with *File) error {
	return atomicfile.Update(ctx, f.Path, func() ([]byte, error) {
		now, err := os.ReadFile(f.Path)
		if err == nil && string(now) != f.Text {
			err = fmt.Errorf("%s has changed since it was read, and is left as it is", f.Name())
		}
		return []byte(with.Text), err
	})
}
