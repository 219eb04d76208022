// Package expect checks a file's loops against expectations written in its comments:
//
//	; EXPECT saxpy#1: verdict=legal checks=0
//	; EXPECT saxpy on skylake-avx512 with trip-count=100: vf>=8 tail=scalar
//
// Whatever could make an expectation pass without testing anything, such as a mistyped key, value or
// loop, is an error.
package expect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/internal/project"
	"github.com/vplan/vplan/internal/sys/suggest"
	"github.com/vplan/vplan/internal/sys/textfile"
	"github.com/vplan/vplan/vplan"
)

const (
	marker   = "EXPECT"
	thisLoop = "this loop" // the one that starts on the comment's line, or on the next that has code
	example  = "; EXPECT saxpy#1: verdict=legal"
)

// ErrNone is the error for a file without expectations.
var ErrNone = errors.New(`no expectations; write comments such as "` + example + `", or use --baseline`)

// A Place is where an expectation stands.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// An Expectation is one comment.
type Expectation struct {
	Place
	included bool // it holds wherever its loop is compiled, which need not be everywhere
	loop     string
	at       Place  // where the loop starts, if it is named by that
	targets  string // a list by commas, or empty
	with     string // option=value pairs, or empty
	clauses  []clause
}

// Targets lists the names or files that follow "on".
func (e *Expectation) Targets() []string {
	if e.targets == "" {
		return nil
	}
	return each(strings.Split(e.targets, ","), strings.TrimSpace)
}

// Untested is the error for an included expectation whose loop was nowhere.
func (e *Expectation) Untested() error {
	name := e.loop
	if e.at.Line > 0 {
		name = "at " + e.at.String()
	}
	return fmt.Errorf("%s: not tested: no checked source includes this file and has the loop %s", e.Place, name)
}

// A clause is one comparison, such as vf>=8.
type clause struct {
	text     string
	name     string // the key as written
	key      *key
	vf       string // the index in cost[8]
	operator string
	want     value
}

// Parse finds the expectations in the comments of IR or of a source file.
func Parse(name string, text []byte) ([]Expectation, error) { return parse(name, text, false) }

// parse passes over prose that only starts with the marker in an included file, which may be anyone's.
func parse(name string, text []byte, included bool) ([]Expectation, error) {
	text, err := textfile.Decode(bytes.NewReader(text), math.MaxInt32)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var expectations []Expectation
	var problems []error
	lines := strings.Split(textfile.UnixLines(string(text)), "\n")
	code := 0 // the next line that has any
	for i, line := range lines {
		word, body := findMarker(line)
		if word == "" || included && !strings.ContainsAny(body, "=<>") {
			continue
		}
		expectation, err := parseComment(body)
		if !strings.EqualFold(word, marker) {
			err = fmt.Errorf("an expectation starts with %s, not %s", marker, word)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", name, i+1, err))
		}
		if expectation.loop == thisLoop {
			for code = max(code, i); code < len(lines)-1 && !hasCode(lines[code]); {
				code++
			}
			expectation.at = Place{name, code + 1}
		} else if file, number, ok := project.ParsePlace(strings.Replace(expectation.loop, "line ", ":", 1)); ok {
			expectation.at = Place{cmp.Or(file, name), number}
		}
		expectation.Place, expectation.included = Place{name, i + 1}, included
		expectations = append(expectations, expectation)
	}
	if len(expectations) == 0 {
		return nil, fmt.Errorf("%s: %w", name, ErrNone)
	}
	return expectations, errors.Join(problems...)
}

// hasCode is false for an empty line, a comment and a directive, all of which may stand before a loop.
func hasCode(line string) bool {
	isFixedFormComment := strings.HasPrefix(line, "C ") || strings.HasPrefix(line, "c ")
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "/*") {
		_, line, _ = strings.Cut(line, "*/")
		line = strings.TrimSpace(line)
	}
	return line != "" && !isFixedFormComment && !strings.ContainsAny(line[:1], "/*#!;") && !strings.HasPrefix(line, "_Pragma")
}

// firstWord matches the start of a comment in IR, C, Rust or Fortran, or of a line within one.
var firstWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(;|//|/\*|!)|^[Cc]\s|^)[^\pL\pN"]*(\pL+)`)
})

// findMarker returns the word that makes a comment an expectation, and what follows it. Before a
// comparison, anything like the marker counts: a slip in it must not switch the expectation off.
func findMarker(line string) (word, body string) {
	if !strings.Contains(line, marker) && !compares(line) {
		return "", ""
	}
	line = strings.Join(strings.Fields(line), " ") + " "
	for _, at := range firstWord().FindAllStringSubmatchIndex(line, -1) {
		word, body = line[at[4]:at[5]], line[at[5]:]
		if !strings.ContainsAny(body[:1], " :") || strings.Count(line[:at[4]], `"`)%2 == 1 {
			continue
		}
		body, _, _ = strings.Cut(body, "*/")
		opensComment := at[2] >= 0 && strings.TrimSpace(line[at[3]:at[4]]) == ""
		if word == marker && opensComment || levenshtein.ComputeDistance(strings.ToUpper(word), marker) <= 2 && compares(body) {
			return word, strings.TrimPrefix(body, ": ")
		}
	}
	return "", ""
}

var keyNames = sync.OnceValue(func() []string {
	return each(keys(), func(k key) string { return strings.TrimSuffix(k.name, "[VF]") })
})

// compares reports whether a key and an operator follow a colon.
func compares(text string) bool {
	for part := range strings.SplitSeq(text[strings.IndexByte(text+":", ':'):], ":") {
		if end := strings.IndexAny(part, "=!<>["); end > 0 && slices.Contains(keyNames(), strings.TrimSpace(part[:end])) {
			return true
		}
	}
	return false
}

func parseComment(body string) (Expectation, error) {
	var e Expectation
	colon := strings.LastIndexByte(body, ':') // a C++ name may hold others
	head := strings.Join(strings.Fields(body[:max(0, colon)]), " ")
	if head == "" {
		return e, fmt.Errorf("an expectation names a loop before a colon, as in %q", example)
	}
	head, e.with, _ = strings.Cut(head, " with ")
	e.loop, e.targets, _ = strings.Cut(head, " on ")
	if err := applyOptions(new(vplan.Options), e.with); err != nil {
		return e, err
	}
	for _, text := range splitClauses(body[colon+1:]) {
		c, err := parseClause(text)
		if err != nil {
			return e, err
		}
		e.clauses = append(e.clauses, c)
	}
	if len(e.clauses) == 0 {
		return e, errors.New("nothing is expected after the colon")
	}
	return e, nil
}

// splitClauses splits at spaces, except those around an operator or after a comma.
func splitClauses(text string) []string {
	var clauses []string
	for _, word := range strings.Fields(text) {
		last := len(clauses) - 1
		if last >= 0 && (strings.ContainsAny(word[:1], "=!<>") || strings.TrimRight(clauses[last], "=<>,") != clauses[last]) {
			clauses[last] += word
		} else {
			clauses = append(clauses, word)
		}
	}
	return clauses
}

func parseClause(text string) (clause, error) {
	c := clause{text: text}
	start := strings.IndexAny(text, "=!<>")
	if start <= 0 {
		return c, fmt.Errorf("%q is not a comparison such as vf>=8", text)
	}
	wanted := strings.TrimLeft(text[start:], "=!<>")
	c.name, c.operator = text[:start], text[start:len(text)-len(wanted)]
	if !slices.Contains([]string{"=", "!=", "<", "<=", ">", ">="}, c.operator) {
		return c, fmt.Errorf("%s: unknown operator %s; use = != < <= > or >=", text, c.operator)
	}
	name := c.name
	if base, index, indexed := strings.Cut(name, "["); indexed {
		name, c.vf = base+"[VF]", strings.TrimSuffix(index, "]")
		if _, err := strconv.ParseUint(strings.TrimSuffix(c.vf, "v"), 10, 16); err != nil || c.vf == index {
			return c, fmt.Errorf("%s: the brackets take a VF, such as [8] or [4v]", text)
		}
	}
	var names []string
	for _, k := range keys() {
		if names = append(names, k.name); k.name == name {
			c.key = &k
		}
	}
	if c.key == nil {
		hint := suggest.Hint(name, names)
		if hint == "" {
			hint = "; the keys are " + strings.Join(names, ", ")
		}
		return c, fmt.Errorf("unknown key %q%s", c.name, hint)
	}
	var err error
	if c.want, err = c.key.parse(wanted); err != nil {
		return c, fmt.Errorf("%s: %w", text, err)
	}
	if !c.want.numeric && strings.ContainsAny(c.operator, "<>") {
		return c, fmt.Errorf("%s: only numbers have an order; use = or != here", text)
	}
	return c, nil
}

// applyOptions sets the options that follow "with".
func applyOptions(options *vplan.Options, with string) error {
	for _, setting := range strings.Fields(with) {
		name, text, _ := strings.Cut(setting, "=")
		number, err := strconv.ParseInt(text, 10, 32)
		switch positive := err == nil && number > 0; {
		case name == "trip-count" && positive:
			options.TripCount = number
		case name == "max-register-bits" && positive:
			options.MaxRegisterBits = int(number)
		case name == "veclib" && text != "":
			options.VectorLibrary = costs.VectorLibrary(text)
		default:
			return fmt.Errorf("%q is not one of trip-count=N, max-register-bits=N and veclib=NAME", setting)
		}
	}
	return nil
}
