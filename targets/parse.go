package targets

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/vplan/vplan/internal/sys/suggest"
	"github.com/vplan/vplan/internal/sys/textfile"
)

const (
	formatName    = "vplan-target"
	formatVersion = "1"

	// Limits on a file, far above any real machine's needs.
	maxFileBytes    = 16 << 20
	maxResources    = 255
	maxWidths       = 16
	maxStatements   = 50_000
	maxAdjustments  = 4096
	maxRegisterBits = 1 << 16
)

// Parse reads the text of a target file. The file's name is used in errors, which have the form
// "file:line: cause", and as the target's name if the text gives none.
func Parse(file string, data []byte) (*Target, error) {
	text, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	r := newReader()
	r.target.Name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if line, err := r.read(text); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", file, line, err)
	}
	target, err := r.finish()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return target, nil
}

// decode turns a file as an editor saved it into plain text.
func decode(data []byte) (string, error) {
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("the file is larger than %d MiB, the limit for a target", maxFileBytes>>20)
	}
	data, err := textfile.Decode(bytes.NewReader(data), 2*maxFileBytes) // UTF-8 can be the longer
	switch {
	case err != nil || bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("this is a binary file, or UTF-16 without a byte-order mark; save it as UTF-8")
	case len(bytes.TrimSpace(data)) == 0:
		return "", errors.New("the file is empty")
	}
	text := strings.ReplaceAll(textfile.UnixLines(string(data)), "\u00a0", " ") // a paste from a web page has no-break spaces
	return strings.ToValidUTF8(text, string(utf8.RuneError)), nil
}

// A reader gathers a target from a file, and from the shipped file that it extends.
type reader struct {
	target      *Target
	facts       Facts
	keys, rules []setting         // all, and those of the ISA
	stated      map[string]string // the settings that this file gives
	widths      []*View
	tables      []*table
	section     *table // that rows go to; nil for all
	adjustments []adjustment
	statements  int
	ownWidths   bool // the widths are this file's, not its base's
}

func newReader() *reader {
	r := &reader{target: &Target{Core: UsualCore(), HintMargin: UntimedMargin}, stated: map[string]string{}}
	r.facts.MaxInterleave, r.facts.MaxScalarInterleave = 1, 1
	groups := settings(r.target, &r.facts)
	r.keys, r.rules = slices.Concat(groups...), groups[len(groups)-1]
	return r
}

// read takes in a whole file, and returns the line of its first mistake.
func (r *reader) read(text string) (int, error) {
	number, started, ended := 0, false, false
	for raw := range strings.Lines(text) {
		number++
		line, _, _ := strings.Cut(raw, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		var err error
		switch {
		case !started:
			started, err = true, checkHeading(line)
		case ended:
			err = errors.New(`there is more after the "end" line`)
		case line == "end":
			ended = true
		default:
			if err = r.statement(line); err != nil && !strings.HasSuffix(raw, "\n") {
				err = fmt.Errorf("the file seems cut off in this line: %w", err)
			}
		}
		if err != nil {
			return number, err
		}
	}
	switch {
	case !started:
		return number, errors.New("the file has nothing but comments")
	case !ended:
		return number, errors.New(`the file is cut off, or lacks its last line, "end"`)
	}
	return 0, nil
}

func checkHeading(line string) error {
	name, version := nextWord(line)
	version = trimBlanks(version)
	switch {
	case name == formatName && version == formatVersion:
		return nil
	case name == formatName:
		return fmt.Errorf("this vplan reads version %s of the target format, not %q", formatVersion, version)
	case line[0] == '{' || line[0] == '[':
		return errors.New("this looks like JSON, not a target file")
	case line[0] == ';' || slices.Contains([]string{"source_filename", "target", "define", "declare"}, name):
		return errors.New("this looks like LLVM IR, not a target file")
	}
	return fmt.Errorf("not a target file: its first line must be %q", formatName+" "+formatVersion)
}

// readShipped takes in an embedded file, leaving its rows as text.
func (r *reader) readShipped(text string) error {
	sections := strings.Split(text, "\nprices ")
	if _, err := r.read(sections[0] + "\nend"); err != nil {
		return err
	}
	for _, section := range sections[1:] {
		width, rows, _ := strings.Cut(section, "\n")
		if err := r.selectTable(strings.TrimSpace(width)); err != nil {
			return err
		}
		r.section.text = rows
	}
	r.section, r.ownWidths = nil, false
	clear(r.stated)
	return nil
}

func (r *reader) statement(line string) error {
	key, value := nextWord(line)
	value = trimBlanks(value)
	if r.statements++; r.statements > maxStatements {
		return fmt.Errorf("more than %d lines", maxStatements)
	}
	switch key {
	case "extends":
		return r.extend(value)
	case "resource":
		return r.addResource(value)
	case "width":
		return r.addWidth(value)
	case "prices":
		return r.selectTable(value)
	case "library":
		library, err := parseLibrary(value)
		r.target.libraries = append(r.target.libraries, library)
		return err
	case "adjust":
		if len(r.adjustments) == maxAdjustments {
			return fmt.Errorf("more than %d adjust lines", maxAdjustments)
		}
		a, err := parseAdjustment(value, r.target.Core.Resources)
		r.adjustments = append(r.adjustments, a)
		return err
	case "min-vf", "branch-divergence": // derived files used to state that these are off
		if value != "0" && value != "no" {
			return fmt.Errorf("%s is not modelled: remove the line", key)
		}
		return nil
	}
	if i := slices.IndexFunc(r.keys, func(s setting) bool { return s.key == key }); i >= 0 {
		return r.set(r.keys[i], value)
	}
	if head, cells, isRow := strings.Cut(line, ":"); isRow {
		return r.addRow(head, cells)
	}
	if _, isOpcode := opcodeByName()[key]; isOpcode {
		return errors.New(`a row needs ":" between the operation and its cells`)
	}
	known := []string{"extends", "resource", "width", "prices", "library", "adjust"}
	for _, s := range r.keys {
		known = append(known, s.key)
	}
	return fmt.Errorf("unknown setting %q%s", key, suggest.Hint(key, known))
}

func (r *reader) set(s setting, value string) error {
	r.stated[s.key] = value
	err := s.set(s.key, value)
	switch s.key {
	case "name", "description":
		r.statements-- // these two may stand before "extends"
	case "triple", "features": // the rules follow them, but for those that this file gives
		r.facts.ISA = UsualISA(r.target.Triple, r.target.Features)
		for _, rule := range r.rules {
			if given, ok := r.stated[rule.key]; ok {
				err = cmp.Or(err, rule.set(rule.key, given))
			}
		}
	}
	return err
}

func (r *reader) extend(base string) error {
	if r.statements > 1 {
		return errors.New(`"extends" must come once, before every line but name and description`)
	}
	text, ok := shippedText(base)
	if !ok {
		return fmt.Errorf("cannot extend %q: it is not a shipped target%s", base, suggest.Hint(base, Names()))
	}
	name, description := r.target.Name, r.target.Description
	if err := r.readShipped(text); err != nil {
		return err
	}
	r.target.Name, r.target.Extends = name, r.target.Name
	r.target.StandsFor = "" // a user's file describes their own machine
	if description != "" {
		r.target.Description = description
	}
	return nil
}

// addResource reads "KEY [name=N] [units=N] [within=KEY,...] [ROLE]". A known key changes that resource.
func (r *reader) addResource(text string) error {
	resources := &r.target.Core.Resources
	key, rest := nextWord(text)
	if key == "" || strings.ContainsAny(key, "=+*/,") {
		return fmt.Errorf("a resource needs a key without any of = + * / and comma, not %q", key)
	}
	i, unknown := findResource(*resources, key)
	if unknown != nil {
		if i = len(*resources); i == maxResources {
			return fmt.Errorf("more than %d resources", maxResources)
		}
		*resources = append(*resources, Resource{Name: key, Units: 1, Role: key, key: key})
	}
	resource := &(*resources)[i]
	for {
		word, after := nextWord(rest)
		name, value, isOption := strings.Cut(word, "=")
		if !isOption {
			break
		}
		rest = after
		switch name {
		case "name":
			resource.Name = value
		case "units":
			if unknown == nil && slices.ContainsFunc(r.tables, func(t *table) bool { return len(t.edits) > 0 }) {
				return fmt.Errorf("change the units of %s before the first row", key)
			}
			if err := count(&resource.Units, 1).set(name, value); err != nil {
				return err
			}
		case "within":
			resource.within = nil
			for wider := range strings.SplitSeq(value, ",") {
				w, err := findResource(*resources, wider)
				if err != nil {
					return err
				}
				if w != i && !slices.Contains(resource.within, w) {
					resource.within = append(resource.within, w)
				}
			}
		default:
			return fmt.Errorf("a resource takes name=, units= and within=, not %q", word)
		}
	}
	if rest = trimBlanks(rest); rest != "" {
		resource.Role = rest
	}
	return nil
}

// addWidth reads "BITS [preferred=N] [legal=N] [fixed=N]". A file's own widths replace its base's.
func (r *reader) addWidth(text string) error {
	if !r.ownWidths {
		r.widths, r.ownWidths = nil, true
	}
	if len(r.widths) == maxWidths {
		return fmt.Errorf("more than %d widths", maxWidths)
	}
	v := &View{}
	word, rest := nextWord(text)
	if err := parseBits(&v.RegisterBits, "the width", word); err != nil {
		return err
	}
	v.PreferredBits, v.LegalBits, v.FixedBits = v.RegisterBits, v.RegisterBits, v.RegisterBits
	for word, rest = nextWord(rest); word != ""; word, rest = nextWord(rest) {
		key, value, _ := strings.Cut(word, "=")
		field := map[string]*int{"preferred": &v.PreferredBits, "legal": &v.LegalBits, "fixed": &v.FixedBits}[key]
		if field == nil {
			return fmt.Errorf("a width takes preferred=, legal= and fixed=, not %q", word)
		}
		if err := parseBits(field, key, value); err != nil {
			return err
		}
	}
	if v.prices = r.table(v.LegalBits); v.prices == nil {
		if r.target.Extends != "" {
			return fmt.Errorf("%s has no prices for %d-bit vectors", r.target.Extends, v.LegalBits)
		}
		v.prices = &table{bits: v.LegalBits}
		r.tables = append(r.tables, v.prices)
	}
	r.widths = append(r.widths, v)
	return nil
}

func parseBits(field *int, what, text string) (err error) {
	*field, err = parseCount(what, text)
	if err != nil || *field < 8 || *field > maxRegisterBits || bits.OnesCount(uint(*field)) != 1 {
		return fmt.Errorf("%s must be a power of two from 8 to %d bits, not %q", what, maxRegisterBits, text)
	}
	return nil
}

func (r *reader) table(legalBits int) *table {
	for _, t := range r.tables {
		if t.bits == legalBits {
			return t
		}
	}
	return nil
}

func (r *reader) selectTable(text string) error {
	var legalBits int
	if err := parseBits(&legalBits, "the width of prices", text); err != nil {
		return err
	}
	if r.section = r.table(legalBits); r.section == nil {
		return fmt.Errorf("no width has %d-bit legal vectors", legalBits)
	}
	return nil
}

func (r *reader) addRow(head, cells string) error {
	op, err := ParseOperation(head)
	op = op.canonical()
	switch {
	case err != nil:
		return err
	case op.Lanes > rowLanes:
		return fmt.Errorf("rows stop at %d lanes", rowLanes)
	case len(r.tables) == 0:
		return errors.New(`a row needs an "extends" or a "width" line before it`)
	case trimBlanks(cells) == "":
		return errors.New("the row has no cells")
	}
	e := edit{op, new([rowCells]Price)}
	if err := parseCells(e.cells, op.cellIndex(), cells, r.target.Core.Resources); err != nil {
		return err
	}
	for _, t := range r.tables {
		if r.section == nil || r.section == t {
			t.edits = append(t.edits, e)
		}
	}
	return nil
}

// finish checks that nothing needed is missing, and ties the views to the target.
func (r *reader) finish() (*Target, error) {
	t, f := r.target, r.facts
	t.Arch, f.TunedVScale = ArchOf(t.Triple), f.VScale
	missing := ""
	switch {
	case t.Arch == "":
		missing = "a triple of a known architecture"
	case len(r.widths) == 0:
		missing = "a width"
	case t.Core.IssueWidth == 0:
		missing = "issue-width"
	case f.ScalarRegisters == 0 || f.VectorRegisters == 0:
		missing = "scalar-registers or vector-registers"
	case f.ScalableBits > 0 && (f.VScale == 0 || f.GranuleBits == 0):
		missing = "vscale or granule-bits, which scalable-bits needs"
	}
	if missing != "" {
		return nil, fmt.Errorf(`the target lacks %s: give it, or start from a shipped target with "extends"`, missing)
	}
	if t.Core.UnforeseenSteps <= t.Core.ForeseenSteps {
		return nil, errors.New("unforeseen-steps must be more than foreseen-steps")
	}
	for _, prices := range r.tables {
		prices.resources, prices.adjustments = t.Core.Resources, r.adjustments
	}
	for _, v := range r.widths {
		f.LegalBits, f.FixedBits = v.LegalBits, v.FixedBits
		v.Target, v.Facts = t, f
	}
	t.views = r.widths
	t.functions = sync.OnceValue(t.indexLibraries)
	if err := t.linkCores(); err != nil {
		return nil, err
	}
	return t, nil
}
