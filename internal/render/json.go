package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/vplan/vplan/vplan"
)

// jsonBufferSize holds several loops, so that a report takes few system calls.
const jsonBufferSize = 64 << 10

// ReportJSON writes a report with one loop per line. Indenting would double the time that it takes.
func ReportJSON(w io.Writer, report *vplan.Report) error {
	rest := *report
	rest.Loops = []vplan.Loop{}
	encoder := newJSONEncoder("")
	frame, err := encoder.encode(&rest)
	if err != nil {
		return err
	}
	const opening = `"loops":[`
	before, after, _ := bytes.Cut(bytes.Clone(frame), []byte(opening))

	pending := slices.Concat(before, []byte(opening))
	for i := range report.Loops {
		line, err := encoder.encode(&report.Loops[i])
		if err != nil {
			return fmt.Errorf("loop %s: %w", report.Loops[i].ID, err)
		}
		if i > 0 {
			pending = append(pending, ',')
		}
		if pending = append(append(pending, '\n'), line...); len(pending) >= jsonBufferSize {
			if _, err := w.Write(pending); err != nil {
				return err
			}
			pending = pending[:0]
		}
	}
	_, err = w.Write(fmt.Appendf(pending, "\n%s\n", after))
	return err
}

// JSON writes any value, indented for a person to read.
func JSON(w io.Writer, value any) error {
	text, err := newJSONEncoder("  ").encode(value)
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

type jsonEncoder struct {
	buffer  bytes.Buffer
	encoder *json.Encoder
}

func newJSONEncoder(indent string) *jsonEncoder {
	e := new(jsonEncoder)
	e.encoder = json.NewEncoder(&e.buffer)
	e.encoder.SetEscapeHTML(false) // IR is full of angle brackets
	e.encoder.SetIndent("", indent)
	return e
}

// encode returns text that is valid until the next call.
func (e *jsonEncoder) encode(value any) ([]byte, error) {
	e.buffer.Reset()
	if err := e.encoder.Encode(value); err != nil {
		return nil, err
	}
	return escapeControls(bytes.TrimSuffix(e.buffer.Bytes(), []byte("\n"))), nil
}

// escapeControls escapes the codes that JSON allows in a string but a terminal would obey.
func escapeControls(text []byte) []byte {
	// Each of them starts with one of these, which are far quicker to search for than runes.
	suspect := false
	for _, start := range [...]string{"\x7f", "\xc2", "\xd8", "\xe2\x80", "\xe2\x81"} {
		suspect = suspect || bytes.Contains(text, []byte(start))
	}
	if !suspect {
		return text
	}
	var out bytes.Buffer
	for _, r := range string(text) {
		if r != '\n' && isControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}
