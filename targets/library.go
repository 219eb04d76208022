package targets

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// A libraryLine lists the functions that one library has in the same forms.
type libraryLine struct {
	library   string
	forms     libraryForms
	functions string
}

type libraryFunction struct{ library, function string }

// libraryForms has a bit for each cell of a row.
type libraryForms struct{ unmasked, masked uint16 }

// VectorFunction reports whether a library ("libmvec", "sleef", "armpl" or "svml") has a form with
// these lanes of a scalar function, such as "sinf" or "llvm.sin.f32", and whether that form takes a mask.
func (t *Target) VectorFunction(library, function string, lanes int, scalable bool) (exists, masked bool) {
	if library == "" || !fitsRow(lanes) {
		return false, false
	}
	forms := t.functions()[libraryFunction{library, function}]
	bit := uint16(1) << Operation{Lanes: uint16(lanes), Scalable: scalable}.cellIndex()
	return (forms.unmasked|forms.masked)&bit != 0, forms.masked&bit != 0
}

func fitsRow(lanes int) bool {
	return lanes >= 1 && lanes <= rowLanes && bits.OnesCount(uint(lanes)) == 1
}

func (t *Target) indexLibraries() map[libraryFunction]libraryForms {
	index := map[libraryFunction]libraryForms{}
	for _, line := range t.libraries {
		for function := range strings.FieldsSeq(line.functions) {
			index[libraryFunction{line.library, function}] = line.forms
		}
	}
	return index
}

// parseLibrary reads "NAME FORMS FUNCTION...", where FORMS is like "4,8,vscale4-masked".
func parseLibrary(text string) (libraryLine, error) {
	var line libraryLine
	line.library, text = nextWord(text)
	var forms string
	forms, line.functions = nextWord(text)
	for form := range strings.SplitSeq(forms, ",") {
		count, scalable := strings.CutPrefix(form, "vscale")
		count, masked := strings.CutSuffix(count, "-masked")
		lanes, err := strconv.Atoi(count)
		if err != nil || !fitsRow(lanes) {
			return line, fmt.Errorf("%q is not a library form like 8 or vscale4-masked", form)
		}
		bit := uint16(1) << Operation{Lanes: uint16(lanes), Scalable: scalable}.cellIndex()
		if masked {
			line.forms.masked |= bit
		} else {
			line.forms.unmasked |= bit
		}
	}
	return line, nil
}
