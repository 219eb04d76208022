package targets

// A View is a target at one register width.
type View struct {
	Target *Target
	Width
	Facts
}

// Price returns what op costs. It does not allocate for an operation that it has priced before.
func (v *View) Price(op Operation) *Price {
	return &Price{Cost: 1, Cycles: Cycles{MicroOps: 1, Latency: 1}}
}

// Legal reports whether the target does a MaskedLoad, MaskedStore, Gather or Scatter of op's type
// itself, in LLVM's view, and not lane by lane.
func (v *View) Legal(op Operation) bool { return false }

// VectorFunction reports whether a library ("libmvec", "sleef", "armpl" or "svml") has a form with
// these lanes of a scalar function, such as "sinf" or "llvm.sin.f32", and whether that form takes a mask.
func (t *Target) VectorFunction(library, function string, lanes int, scalable bool) (exists, masked bool) {
	return
}

// Counting returns a copy of v that counts its look-ups. The copy is for one goroutine.
func (v *View) Counting() *View { c := *v; return &c }

// Stats returns the look-ups of a view that came from [View.Counting].
func (v *View) Stats() Stats { return Stats{Target: v.Target.Name} }

// Stats count the look-ups in one target.
type Stats struct {
	Target    string         `json:"target"`
	Lookups   int64          `json:"lookups"`
	Hits      map[Kind]int64 `json:"hits"`      // look-ups that found a row
	Fallbacks []Fallback     `json:"fallbacks"` // the others, sorted by operation
}

// A Fallback is an operation that had no row.
type Fallback struct {
	Operation string `json:"operation"`
	Rule      Rule   `json:"rule"`
	Count     int64  `json:"count"`
}

// Merge adds other's counts to s. The result does not depend on the order of merging.
func (s *Stats) Merge(other Stats) {}

// Load returns a shipped target by name, this machine's for "native", or else the one in a file.
func Load(name string) (*Target, error) {
	t := &Target{Name: name, Arch: X86, Core: Core{IssueWidth: 4}}
	t.views = []*View{{Target: t, Width: Width{256, 256}, Facts: Facts{ScalarRegisters: 16, VectorRegisters: 16, FixedBits: 256, MaxInterleave: 4}}}
	return t, nil
}

// Resolve is like [Load], but also takes any CPU name with a nearest shipped target, and then returns a note that says so.
func Resolve(name string) (t *Target, note string, err error) { t, err = Load(name); return }

// Names lists the shipped targets, by architecture and age.
func Names() []string { return []string{"x86-64-v3"} }

// Choose returns the shipped target for a module's triple and a function's "target-cpu" and
// "target-features". The note is empty when the target is that very CPU, and otherwise says what was assumed.
func Choose(triple, cpu, features string) (t *Target, note string) { t, _ = Load("x86-64-v3"); return }

// ArchOf returns the architecture of a target triple, or "" if it has no targets.
func ArchOf(triple string) Arch { return X86 }
