package plans

import (
	"errors"
	"fmt"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vplan/vplan/internal/sys/suggest"
	"github.com/vplan/vplan/internal/sys/textfile"
	"github.com/vplan/vplan/vplan"
)

// Parse reads the text of the file at a path. One bad line refuses it all.
func Parse(path, text string) (*File, error) {
	p := parser{file: File{Path: path}, seen: map[pinned]int{}}
	for line := range strings.Lines(textfile.UnixLines(text)) {
		p.line++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := p.read(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, p.line, err)
		}
	}
	if !p.headed {
		return nil, fmt.Errorf("%s: %w", path, errNoHeading)
	}
	return &p.file, nil
}

var errNoHeading = fmt.Errorf(`a plans file starts with "%s %d"`, heading, format)

type parser struct {
	file   File
	line   int
	headed bool
	source string
	seen   map[pinned]int // the line of each
}

type pinned struct {
	source string
	key    vplan.LoopKey
}

func (p *parser) read(line string) (err error) {
	words := strings.Fields(line)
	rest := strings.TrimSpace(line[len(words[0]):])
	switch {
	case !p.headed && (len(words) != 3 || words[0]+" "+words[1] != heading):
		return errNoHeading
	case !p.headed && words[2] != strconv.Itoa(format):
		return fmt.Errorf("this vplan reads format %d of the plans file, not %.20q", format, words[2])
	case !p.headed:
		p.headed = true
	case words[0] == "file":
		p.source, err = readSource(rest)
	case words[0] != "loop":
		return fmt.Errorf(`a line starts with "file", "loop" or #, not %.40q`, words[0])
	case p.source == "":
		return errors.New(`a loop needs a line "file PATH" above it`)
	default:
		return p.readLoop(rest)
	}
	return err
}

func readSource(text string) (name string, err error) {
	if name = strings.ReplaceAll(text, `\`, "/"); strings.HasPrefix(text, `"`) {
		if name, err = strconv.Unquote(text); err != nil {
			return "", errors.New("the path is badly quoted")
		}
	}
	if name == "" {
		return "", errors.New(`"file" lacks a path`)
	}
	return path.Clean(name), nil
}

func (p *parser) readLoop(text string) error {
	// A function's name may hold colons and #, but no @ unless it is quoted.
	end, err := strconv.QuotedPrefix(text)
	if err != nil || text[0] != '"' {
		end = text[:strings.IndexByte(text, '@')+1]
	}
	more, plan, found := strings.Cut(text[len(end):], ":")
	if !found {
		return errors.New(`a pin is written "loop KEY: vf 8, uf 2"`)
	}
	name := strings.TrimSpace(end + more)
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	pin := Pin{Source: p.source, Line: p.line}
	if pin.Key, err = vplan.ParseLoopKey(name); err != nil {
		return fmt.Errorf("%w; vplan plan --format plans lists them", err)
	}
	plan, _, _ = strings.Cut(plan, "#")
	if pin.Decision, err = readPlan(plan); err != nil {
		return err
	}
	if earlier, twice := p.seen[pinned{p.source, pin.Key}]; twice {
		return fmt.Errorf("%s is already pinned on line %d", pin.Key, earlier)
	}
	p.seen[pinned{p.source, pin.Key}] = p.line
	p.file.Pins = append(p.file.Pins, pin)
	return nil
}

func readPlan(text string) (d vplan.Decision, err error) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == '=' || unicode.IsSpace(r) })
	var given []string
	// LLVM ignores a width above 64 and a count above 16.
	number := func(least, most int) (n int) {
		name, value := given[len(given)-1], ""
		if len(words) > 0 {
			value, words = words[0], words[1:]
		}
		if n, _ = strconv.Atoi(value); n < least || n > most || bits.OnesCount(uint(n)) != 1 {
			err = fmt.Errorf("%s takes a power of two from %d to %d, not %.20q", name, least, most, value)
		}
		return n
	}
	for len(words) > 0 && err == nil {
		word := words[0]
		if slices.Contains(given, word) {
			return d, fmt.Errorf("%s is given twice", word)
		}
		switch given, words = append(given, word), words[1:]; word {
		case "vf":
			d.VF = number(1, 64)
		case "uf":
			d.UF = number(1, 16)
		case "bits":
			d.RegisterBits = number(128, 2048)
		case "scalable":
			d.Scalable = true
		case "fold":
			d.Fold = true
		default:
			err = fmt.Errorf("%.20q is no part of a plan%s", word, suggest.Hint(word, []string{"vf", "uf", "bits", "scalable", "fold"}))
		}
	}
	switch {
	case err != nil:
	case d.UF == 0:
		err = errors.New(`the plan lacks an interleave count, such as "uf 1"`)
	case d.Scalable && d.VF == 0:
		err = errors.New("a scalable plan needs a vf")
	}
	return d, err
}
