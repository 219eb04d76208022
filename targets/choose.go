package targets

import (
	"fmt"
	"strings"
)

// defaultTarget is assumed for IR that names no architecture with a target.
const defaultTarget = "x86-64-v3"

// A rung is a level of an architecture's vector extensions.
type rung struct {
	feature string // the least feature that reaches it
	target  string // the generic target at this level
}

// ladder lists an architecture's levels, lowest first; each implies those below it.
func ladder(arch Arch) []rung {
	switch arch {
	case X86:
		return []rung{{"", "x86-64"}, {"sse4.1", "x86-64-v2"}, {"sse4.2", "x86-64-v2"}, {"avx", "x86-64-v3"}, {"avx2", "x86-64-v3"}, {"avx512f", "x86-64-v4"}}
	case AArch64:
		return []rung{{"", "aarch64-generic"}, {"sve", "neoverse-v1"}, {"sve2", "neoverse-v2"}}
	case RISCV:
		return []rung{{"", "spacemit-x60"}}
	case PowerPC:
		return []rung{{"", "pwr10"}}
	default:
		return []rung{{"", "z16"}}
	}
}

// withoutTopRung names the nearest relative of a CPU whose widest vectors are switched off.
func withoutTopRung(target, generic string) string {
	switch {
	case generic == "x86-64-v3" && strings.HasPrefix(target, "znver"):
		return "znver3"
	case generic == "x86-64-v3" && !strings.HasPrefix(target, "x86-64"):
		return "skylake"
	case generic == "aarch64-generic":
		return "neoverse-n1"
	}
	return generic
}

// ArchOf returns the architecture of a target triple, or "" if it has no targets.
func ArchOf(triple string) Arch {
	switch name, _, _ := strings.Cut(triple, "-"); name {
	case "x86_64", "x86_64h", "amd64":
		return X86
	case "aarch64", "aarch64_be", "arm64", "arm64e", "arm64ec":
		return AArch64
	case "riscv64":
		return RISCV
	case "powerpc64le", "powerpc64", "ppc64le", "ppc64":
		return PowerPC
	case "s390x", "systemz":
		return SystemZ
	}
	return ""
}

// Choose returns the shipped target for a module's triple and a function's "target-cpu" and
// "target-features". The note is empty when the target is that very CPU, and otherwise says what was assumed.
func Choose(triple, cpu, features string) (t *Target, note string) {
	name, note := chooseName(triple, cpu, features)
	return mustLoad(name), note
}

// mustLoad returns a shipped target. Only a damaged build can make it fail.
func mustLoad(name string) *Target {
	t, err := Load(name)
	if err != nil {
		panic(err)
	}
	return t
}

func chooseName(triple, cpu, features string) (name, note string) {
	arch := ArchOf(triple)
	if arch == "" && triple != "" {
		return defaultTarget, fmt.Sprintf("there is no target for %s; using the default, %s", triple, defaultTarget)
	}
	i, exact := findShipped(arch, cpu)
	if arch == "" {
		if i < 0 || cpu == "generic" {
			if strings.Contains(features, "+avx512f") {
				return "x86-64-v4", "the IR names no CPU; using x86-64-v4 for its features"
			}
			return defaultTarget, "the IR names no target; using the default, " + defaultTarget
		}
		arch = shipped[i].arch
	}
	rungs := ladder(arch)
	if i < 0 {
		name = rungs[climb(rungs, 0, features)].target
		if cpu == "" {
			return name, fmt.Sprintf("the IR names no CPU; using %s", name)
		}
		return name, nearestNote(cpu, name)
	}
	name = shipped[i].name
	own := climb(rungs, 0, mustLoad(name).Features)
	switch level := climb(rungs, own, features); {
	case rungs[level].target == rungs[own].target:
	case level > own:
		name = rungs[level].target
		return name, nearestNote(cpu+" with +"+rungs[level].feature, name)
	default:
		name = withoutTopRung(name, rungs[level].target)
		return name, nearestNote(cpu+" without "+rungs[level+1].feature, name)
	}
	if !exact {
		note = nearestNote(cpu, name)
	}
	return name, note
}

// climb returns the level that features leave a CPU at, which starts at the given one.
func climb(rungs []rung, level int, features string) int {
	if features == "" {
		return level
	}
	for i := level + 1; i < len(rungs); i++ {
		if hasFeature(features, "+"+rungs[i].feature) {
			level = i
		}
	}
	for i := 1; i <= level; i++ {
		if hasFeature(features, "-"+rungs[i].feature) {
			return i - 1
		}
	}
	return level
}

// hasFeature matches whole names: "+power8-altivec" does not hold "-altivec".
func hasFeature(features, signed string) bool {
	for feature := range strings.SplitSeq(features, ",") {
		if feature == signed {
			return true
		}
	}
	return false
}
