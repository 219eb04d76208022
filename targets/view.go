package targets

// A View is a target at one register width.
type View struct {
	Target *Target
	Width
	Facts

	prices *table
	counts *counter // nil unless the view came from Counting
}

// Price returns what op costs. It does not allocate for an operation that it has priced before.
func (v *View) Price(op Operation) *Price {
	op = op.canonical()
	price := v.prices.price(op)
	if v.counts != nil {
		v.counts.record(op, price.Fallback)
	}
	return price
}

// Legal reports whether the target does a MaskedLoad, MaskedStore, Gather or Scatter of op's type
// itself, in LLVM's view, and not lane by lane.
func (v *View) Legal(op Operation) bool {
	price := v.prices.price(op.canonical())
	return price.Cost != Impossible && !price.emulated
}

// canonical removes the differences between operations that no target tells apart.
func (o Operation) canonical() Operation {
	if o.Elem == Ptr {
		o.Elem = I64
	}
	if o.From == Ptr {
		o.From = I64
	}
	if o.Members >= o.Factor {
		o.Members = 0
	}
	o.Lanes = max(o.Lanes, 1)
	return o
}
