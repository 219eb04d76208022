package targets

import (
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"
)

// A row has a cell for each of 1, 2, 4 … 64 lanes, then for the same counts times vscale.
const (
	laneSteps = 7
	rowCells  = 2 * laneSteps
	rowLanes  = 1 << (laneSteps - 1)
)

// A table holds the prices at one legal vector width. A shipped table is indexed at its first use, and
// a row is parsed at its own, so that a run pays only for what it asks.
type table struct {
	bits        int
	text        string // shipped rows, one a line
	edits       []edit // a user's rows, in file order
	adjustments []adjustment
	resources   []Resource

	indexOnce sync.Once
	rows      map[uint64]*row

	mu        sync.RWMutex
	estimates map[Operation]*Price
}

type row struct {
	op    Operation // whose row it is; more special ones may share it
	text  string
	edits []edit
	cells atomic.Pointer[[rowCells]Price]
}

// An edit is one line of a user's file, already checked.
type edit struct {
	op    Operation
	cells *[rowCells]Price
}

func (o Operation) rowKey() uint64 {
	return uint64(o.Opcode) | uint64(o.Elem)<<8 | uint64(o.From)<<16 | uint64(o.Form)<<24 |
		uint64(o.Predicate)<<32 | uint64(o.Factor)<<40 | uint64(o.Members)<<48
}

// cellIndex is the place of o's lanes in a row; a count between two cells is widened, as LLVM does.
func (o Operation) cellIndex() int {
	i := bits.Len16(o.Lanes - 1)
	if o.Scalable {
		i += laneSteps
	}
	return i
}

func (t *table) index() {
	stored := make([]row, strings.Count(t.text, "\n")+1)
	t.rows = make(map[uint64]*row, len(stored))
	n := 0
	for line := range strings.Lines(t.text) {
		head, cells, isRow := strings.Cut(line, ":")
		if !isRow {
			continue
		}
		// Every shipped file is read strictly by a test.
		if op, err := ParseOperation(head); err == nil {
			stored[n].op, stored[n].text = op, strings.TrimSuffix(cells, "\n")
			t.rows[op.rowKey()] = &stored[n]
			n++
		}
	}
	for _, e := range t.edits {
		r := t.rows[e.op.rowKey()]
		if r == nil {
			r = &row{op: e.op}
			if general := t.find(e.op); general != nil && t.text != "" {
				r.text = general.text
				r.edits = append(r.edits, general.edits...)
			}
			t.rows[e.op.rowKey()] = r
		}
		r.edits = append(r.edits, e)
	}
}

// find returns op's row, or that of the nearest more general operation.
func (t *table) find(op Operation) *row {
	for more := true; more; op, more = op.General() {
		if r := t.rows[op.rowKey()]; r != nil {
			return r
		}
	}
	return nil
}

// stored returns the price that the data gives for op, or nil.
func (t *table) stored(op Operation) *Price {
	t.indexOnce.Do(t.index)
	r := t.find(op)
	if r == nil || op.Lanes > rowLanes {
		return nil
	}
	cells := r.cells.Load()
	if cells == nil {
		// Two goroutines may both get here; they build the same cells.
		cells = t.build(r)
		r.cells.Store(cells)
	}
	if price := &cells[op.cellIndex()]; price.state&hasCost != 0 {
		return price
	}
	return nil
}

// build parses a row, lays the user's edits over it, and fills in what it leaves to the rule that
// twice the lanes are two halves.
func (t *table) build(r *row) *[rowCells]Price {
	op := r.op
	cells := new([rowCells]Price)
	_ = parseCells(cells, 0, r.text, t.resources) // a bad cell is left out, and so counted as a fallback
	for _, e := range r.edits {
		for i := range cells {
			cells[i].overlay(&e.cells[i])
		}
	}
	for i := range cells {
		if cell := &cells[i]; cell.state == hasCost && cell.Cost != Impossible && i%laneSteps > 0 {
			cell.Cycles = cells[i-1].times(2)
		}
	}
	for k := range t.adjustments {
		a := &t.adjustments[k]
		if !a.opcodes[op.Opcode] {
			continue
		}
		for i := range cells {
			op.Lanes, op.Scalable = 1<<(i%laneSteps), i >= laneSteps
			if cells[i].Cost != Impossible && a.selects(op, t.bits) {
				a.apply(&cells[i], op, t.resources)
			}
		}
	}
	return cells
}

func (p *Price) overlay(edit *Price) {
	if edit.state&hasCost != 0 {
		p.Cost, p.emulated = edit.Cost, edit.emulated
	}
	if edit.state&hasCycles != 0 {
		p.Cycles = edit.Cycles
	}
	p.state |= edit.state
}

// price returns the stored price of a canonical operation, or else a remembered estimate.
func (t *table) price(op Operation) *Price {
	if price := t.stored(op); price != nil {
		return price
	}
	if op.Scalable && !t.hasScalable() {
		return &impossible
	}
	t.mu.RLock()
	price := t.estimates[op]
	t.mu.RUnlock()
	if price != nil {
		return price
	}
	price = t.estimate(op)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.estimates == nil {
		t.estimates = map[Operation]*Price{}
	}
	t.estimates[op] = price
	return price
}

var impossible = Price{Cost: Impossible}

func (t *table) hasScalable() bool {
	return t.stored(Operation{Opcode: Add, Elem: I32, Lanes: 4, Scalable: true}) != nil
}
