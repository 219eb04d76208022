// Package textfile reads text as editors and shells save it: UTF-8, or UTF-16 with a byte-order mark.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A TooLargeError reports text that is longer than its limit, in bytes.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("larger than the limit of %d bytes", e.Limit)
}

// Read is Decode for a file. Every error is a *fs.PathError.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := Decode(file, limit)
	if _, tooLarge := err.(*TooLargeError); tooLarge { //nolint:errorlint // Decode does not wrap it
		err = &os.PathError{Op: "read", Path: path, Err: err}
	}
	return text, err
}

// Decode returns UTF-8 of at most limit bytes, without the mark. Text with no mark is left as it is.
func Decode(r io.Reader, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if int64(len(text)) > limit {
		return nil, &TooLargeError{limit}
	}
	return text, err
}

// UnixLines ends every line with a line feed alone, whichever system wrote the text.
func UnixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}
