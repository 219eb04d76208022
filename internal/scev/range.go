package scev

// Bounds holds the least and greatest value of an expression, read as signed and as unsigned.
type Bounds struct {
	SMin, SMax int64
	UMin, UMax uint64
}
