package ir

// A slab hands out zeroed elements from chunks, so that a file takes few allocations.
type slab[T any] struct {
	chunk      []T
	used, kept int
}

// Chunks double between these lengths: small files stay small, and large ones waste little.
const minChunk, maxChunk = 32, 1024

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.chunk) {
		s.chunk = make([]T, max(n, minChunk, min(2*len(s.chunk), maxChunk)))
		s.used, s.kept = 0, 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

func (s *slab[T]) copyOf(items ...T) []T {
	out := s.take(len(items))
	copy(out, items)
	return out
}

// settle keeps what was taken since the last call, or takes it back for reuse.
func (s *slab[T]) settle(keep bool) {
	if !keep {
		clear(s.chunk[s.kept:s.used])
		s.used = s.kept
	}
	s.kept = s.used
}

// resized returns a zeroed slice of length n, in the old one's memory if it fits.
func resized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n, n+n/2)
	}
	clear(old[:n])
	return old[:n]
}
