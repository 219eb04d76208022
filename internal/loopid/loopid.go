// Package loopid takes apart the ids of loops, such as "saxpy#2".
package loopid

import (
	"cmp"
	"strconv"
	"strings"
)

// Split returns an id's function and the loop's position in it. Text without "#N" is all function.
func Split(id string) (function string, position int) {
	mark := strings.LastIndexByte(id, '#')
	number, err := strconv.ParseUint(id[mark+1:], 10, 31)
	if mark < 0 || err != nil {
		return id, 0
	}
	return id[:mark], int(number)
}

// Function is the first result of Split.
func Function(id string) string {
	function, _ := Split(id)
	return function
}

// Compare orders ids by function, then by position, so that f#2 comes before f#10.
func Compare(a, b string) int {
	functionA, positionA := Split(a)
	functionB, positionB := Split(b)
	return cmp.Or(cmp.Compare(functionA, functionB), positionA-positionB, cmp.Compare(a, b))
}
