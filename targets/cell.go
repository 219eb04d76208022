package targets

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A cellState says which halves of a price a file gave.
type cellState uint8

const (
	hasCost cellState = 1 << iota
	hasCycles
)

// maxNumber bounds every number in a file, so that sums of prices cannot overflow.
const maxNumber = 1_000_000

// parseCells reads the cells of a row into cells[first:]. A "|" moves on to the scalable cells.
func parseCells(cells *[rowCells]Price, first int, text string, resources []Resource) error {
	i, end := first, (first/laneSteps+1)*laneSteps
	for word, rest := nextWord(text); word != ""; word, rest = nextWord(rest) {
		switch {
		case word == "|" && end == laneSteps:
			i, end = laneSteps, rowCells
			continue
		case word == "|":
			return errors.New(`a row has one "|", before its scalable cells`)
		case i == end:
			return fmt.Errorf("too many cells: %q would be for more than %d lanes", word, rowLanes)
		case word == "=" && i == first:
			return errors.New(`"=" repeats the cell before it, and there is none`)
		case word == "=":
			cells[i] = cells[i-1]
		default:
			if err := cells[i].parse(word, resources); err != nil {
				return fmt.Errorf("cell %q: %w", word, err)
			}
		}
		i++
	}
	return nil
}

// parse reads COST or COST/MICRO-OPS/LATENCY[/USES].
func (p *Price) parse(word string, resources []Resource) error {
	cost, cycles, timed := strings.Cut(word, "/")
	switch cost {
	case ".":
	case "x":
		p.Cost, p.state = Impossible, hasCost
	default:
		cost, p.emulated = strings.CutPrefix(cost, "~")
		n, err := parseCount("the cost", cost)
		if err != nil {
			return err
		}
		p.Cost, p.state = Cost(n), hasCost
	}
	if !timed {
		return nil
	}
	microOps, cycles, ok := strings.Cut(cycles, "/")
	if !ok {
		return errors.New("write COST or COST/MICRO-OPS/LATENCY/RESOURCES")
	}
	latency, uses, _ := strings.Cut(cycles, "/")
	var err error
	if p.MicroOps, err = parseNumber("the micro-op count", microOps); err != nil {
		return err
	}
	if p.Latency, err = parseNumber("the latency", latency); err != nil {
		return err
	}
	p.state |= hasCycles
	if uses == "" {
		return nil
	}
	p.Uses = make([]Use, 0, 8)
	for use := range strings.SplitSeq(uses, "+") {
		resource, busy, err := parseUse(use, resources)
		if err != nil {
			return err
		}
		p.Uses = occupy(p.Uses, resources, resource, busy)
	}
	return nil
}

// parseUse reads RESOURCE or RESOURCE*CYCLES.
func parseUse(text string, resources []Resource) (resource int, busy float64, err error) {
	key, cycles, counted := strings.Cut(text, "*")
	if resource, err = findResource(resources, key); err != nil || !counted {
		return resource, 1, err
	}
	busy, err = parseNumber("the use of "+key, cycles)
	return resource, busy, err
}

func findResource(resources []Resource, key string) (int, error) {
	i := slices.IndexFunc(resources, func(r Resource) bool { return r.key == key || r.Name == key })
	if i < 0 {
		keys := make([]string, len(resources))
		for i, r := range resources {
			keys[i] = r.key
		}
		return 0, fmt.Errorf("unknown resource %q; those declared so far are: %s", key, strings.Join(keys, " "))
	}
	return i, nil
}

// occupy keeps one unit of a resource busy, which also takes that unit from every wider set.
func occupy(uses []Use, resources []Resource, resource int, busy float64) []Use {
	uses = addUse(uses, resource, busy/float64(resources[resource].Units))
	for _, wider := range resources[resource].within {
		uses = addUse(uses, wider, busy/float64(resources[wider].Units))
	}
	return uses
}

func parseNumber(what, text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 0 && n <= maxNumber) {
		return 0, fmt.Errorf("%s must be a number from 0 to %d, not %q", what, maxNumber, text)
	}
	return n, nil
}

func parseCount(what, text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > maxNumber {
		return 0, fmt.Errorf("%s must be a whole number from 0 to %d, not %q", what, maxNumber, text)
	}
	return n, nil
}
