package render

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/vplan"
)

const (
	// maxSourceSize is about twice SQLite's amalgamation, the largest source file in common use.
	maxSourceSize = 20 << 20
	// maxSourceLine keeps a minified or generated line from flooding the page.
	maxSourceLine = 240
)

// sources reads the user's source lines, each file once. Debug information may name any path, so
// only regular text files of a sane size are opened.
type sources map[string][]string

// line returns the text at a location, or "" if it cannot be had.
func (s sources) line(loop *vplan.Loop, at legality.Location) string {
	lines := s.file(loop, at)
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	text := strings.ReplaceAll(strings.TrimRight(lines[at.Line-1], " \t\r"), "\t", "    ")
	return narrow.Truncate(text, maxSourceLine, "…")
}

func (s sources) file(loop *vplan.Loop, at legality.Location) []string {
	if at.File == "" {
		return nil
	}
	paths := []string{at.File}
	if !filepath.IsAbs(at.File) {
		paths[0] = filepath.Join(at.Directory, at.File)
	}
	// IR that was built elsewhere often travels with its source beside it.
	paths = append(paths, filepath.Join(filepath.Dir(loop.File), filepath.Base(at.File)))
	for _, path := range paths {
		lines, known := s[path]
		if !known {
			lines = readLines(path)
			s[path] = lines
		}
		if lines != nil {
			return lines
		}
	}
	return nil
}

func readLines(path string) []string {
	if strings.HasPrefix(filepath.ToSlash(path), "//") {
		return nil // on Windows, even a look at such a path contacts the host that it names
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxSourceSize {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, info.Size()))
	text := strings.TrimPrefix(string(data), "\ufeff")
	if err != nil || strings.ContainsRune(text, 0) {
		return nil
	}
	return strings.Split(text, "\n")
}
