package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// JSON writes any value, indented for a person to read.
func JSON(w io.Writer, value any) error {
	text, err := marshal(value, "  ")
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

func marshal(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // IR is full of angle brackets
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return escapeControls(bytes.TrimSuffix(text.Bytes(), []byte("\n"))), err
}

// escapeControls escapes the codes that JSON allows in a string but a terminal would obey.
func escapeControls(text []byte) []byte {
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

// A jsonText appends the same bytes as marshal, without reflection. Its methods take a field's name
// as it is written, with the comma before it and the colon after.
type jsonText struct {
	bytes []byte
	err   error // the first
}

func (j *jsonText) raw(text string) { j.bytes = append(j.bytes, text...) }

// value is the slow way, for what is rare.
func (j *jsonText) value(name string, value any) {
	text, err := marshal(value, "")
	j.bytes, j.err = append(append(j.bytes, name...), text...), cmp.Or(j.err, err)
}

func (j *jsonText) int(name string, value int64) {
	j.raw(name)
	if 0 <= value && value < 10 {
		j.bytes = append(j.bytes, byte('0'+value))
	} else {
		j.bytes = strconv.AppendInt(j.bytes, value, 10)
	}
}

func (j *jsonText) bool(name string, value bool) {
	j.bytes = strconv.AppendBool(append(j.bytes, name...), value)
}

func (j *jsonText) float(name string, value float64) {
	// Reports are rounded to a few places, and such a number needs no search for its shortest form.
	const scale, largest = 10000, 1e9
	scaled := int64(value*scale + 0.5)
	switch {
	case !math.Signbit(value) && value < largest && float64(scaled)/scale == value:
		j.int(name, scaled/scale)
		if rest := scaled % scale; rest != 0 {
			j.raw(".")
			for unit := int64(scale / 10); rest != 0; rest, unit = rest%unit, unit/10 {
				j.bytes = append(j.bytes, byte('0'+rest/unit))
			}
		}
	case 1.0/scale < value && value < largest:
		j.bytes = strconv.AppendFloat(append(j.bytes, name...), value, 'f', -1, 64)
	default:
		j.value(name, value)
	}
}

// plainASCII marks the bytes that a JSON string holds as they are.
var plainASCII = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

func (j *jsonText) string(name, value string) {
	plain := 0
	for plain < len(value) && plainASCII[value[plain]] {
		plain++
	}
	if plain < len(value) && strings.ContainsFunc(value[plain:], needsEscape) {
		j.value(name, value)
		return
	}
	j.bytes = append(append(append(append(j.bytes, name...), '"'), value...), '"')
}

func needsEscape(r rune) bool { return r == '"' || r == '\\' || r == utf8.RuneError || isControl(r) }

// These leave out a zero value, as omitempty does.

func (j *jsonText) someInt(name string, value int64) {
	if value != 0 {
		j.int(name, value)
	}
}

func (j *jsonText) someString(name, value string) {
	if value != "" {
		j.string(name, value)
	}
}

func (j *jsonText) flag(name string, value bool) {
	if value {
		j.bool(name, true)
	}
}

// object writes the fields that write adds. All their names start with a comma, since any may be the first.
func (j *jsonText) object(name string, write func()) {
	j.raw(name)
	start := len(j.bytes)
	if write(); len(j.bytes) == start {
		j.raw(",")
	}
	j.bytes[start] = '{'
	j.raw("}")
}

func jsonArray[T any](j *jsonText, name string, items []T, write func(*jsonText, *T)) {
	j.raw(name)
	if items == nil {
		j.raw("null")
		return
	}
	j.raw("[")
	for i := range items {
		if i > 0 {
			j.raw(",")
		}
		write(j, &items[i])
	}
	j.raw("]")
}

func someArray[T any](j *jsonText, name string, items []T, write func(*jsonText, *T)) {
	if len(items) > 0 {
		jsonArray(j, name, items, write)
	}
}

func writeString(j *jsonText, text *string) { j.string("", *text) }

func writeSlowly[T any](j *jsonText, item *T) { j.value("", item) }
