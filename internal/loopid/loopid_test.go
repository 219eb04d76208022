package loopid

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyATrailingNumberIsAPosition(t *testing.T) {
	for id, want := range map[string]string{"f#2": "f", "f": "f", "12": "12", "{lambda#1}": "{lambda#1}", "{lambda#1}#3": "{lambda#1}", "f#-1": "f#-1"} {
		assert.Equal(t, want, Function(id))
	}
}

func TestPositionsSortAsNumbers(t *testing.T) {
	ids := []string{"g#1", "f#10", "f#2"}
	slices.SortFunc(ids, Compare)
	assert.Equal(t, []string{"f#2", "f#10", "g#1"}, ids)
}
