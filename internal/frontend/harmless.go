package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vplan/vplan/internal/frontend/argv"
)

var (
	// namesPath are the harmless options whose value is a file or a folder.
	namesPath = flagSet{
		"-I", "-F", "-i*", "-cxx-isystem", "-stdlib++-isystem", "--sysroot=", "--embed-dir=", "-fintrinsic-modules-path",
		"-fprofile-*", "-fmemory-profile-use=", "-fmacro-prefix-map=",
		"-fsanitize-ignorelist=", "-fsanitize-system-ignorelist=",
	}
	// cpuArchitectures start the triples for which clang runs no other program. For a GPU it may
	// look for one in the sysroot.
	cpuArchitectures = flagSet{
		"x86_64*", "amd64*", "i386*", "i486*", "i586*", "i686*", "aarch64*", "arm*", "thumb*", "riscv*", "powerpc*", "ppc*", "s390x*",
		"systemz*", "loongarch*", "mips*", "sparc*", "wasm*", "hexagon*", "ve-*", "avr*", "msp430*", "m68k*", "xtensa*", "csky*", "bpf*",
	}
)

// isCPUTriple also refuses a path, from which clang would read TRIPLE.cfg as further options.
func isCPUTriple(triple string) bool {
	return cpuArchitectures.has(triple) && !strings.ContainsAny(triple, `/\:@`)
}

// harmless collects the options that are passed on from a database. One may come from anyone, so
// these are only the ones known to start no program and write no file.
type harmless struct {
	windows bool
	options []argv.Option
	leftOut []string // those that may change the code
}

func (h *harmless) take(options []argv.Option) error {
	for i := 0; i < len(options); i++ {
		option := options[i]
		// CMake passes a precompiled header as -Xclang -include-pch -Xclang FILE, and likewise its source.
		if option.Name == "-Xclang" && (flagSet{"-include", "-include-pch"}).has(option.Value()) &&
			i+1 < len(options) && options[i+1].Name == "-Xclang" {
			i++
			option = argv.Parse(argv.GNU, []string{option.Value(), options[i].Value()})[0]
		}
		switch {
		case option.Incomplete, option.Name == "-include-pch":
		case option.Name == "--target=" && !isCPUTriple(option.Value()):
			return fmt.Errorf("its target %q is not a CPU's", option.Value())
		case option.Name == "-Wp,":
			for _, inner := range argv.Parse(argv.GNU, option.Values) {
				if !inner.Incomplete && (inner.Name == "-D" || inner.Name == "-U") {
					h.keep(inner)
				}
			}
		case option.Name == "-module-dir":
			// Fortran modules are also read from the folder that they are written to.
			h.keep(argv.Parse(argv.GNU, []string{"-I", option.Value()})[0])
		case option.Class == argv.Diagnostics && strings.HasPrefix(option.String(), "-Wno-"):
			// Some warnings are errors unless a build says otherwise, and -w does not silence those.
			h.keep(option)
		case option.Class == argv.Shape, option.Class == argv.Sanitizer:
			h.keep(option)
		case slices.Contains([]argv.Class{argv.Unknown, argv.Instrumentation, argv.Forwarded, argv.RunsCode}, option.Class):
			h.leftOut = append(h.leftOut, option.String())
		}
	}
	return nil
}

// keep sees to it that no value can be read as anything else. The driver hands many on as words of
// their own, and its inner stage expands any word that starts with @.
func (h *harmless) keep(option argv.Option) {
	value := option.Value()
	misread := strings.HasPrefix(value, "@") || strings.HasPrefix(value, "-")
	switch {
	case namesPath.has(option.Name) && len(option.Values) == 1:
		path := value
		if h.windows {
			path = withSlashes(path)
		}
		if misread {
			path = "./" + path
		}
		words := slices.Clone(option.Words)
		words[len(words)-1] = strings.TrimSuffix(words[len(words)-1], value) + path
		if option.Name == "-include" {
			// Past the driver, since it would load a precompiled header made with other flags.
			words = []string{"-Xclang", "-include", "-Xclang", path}
		}
		h.options = append(h.options, argv.Parse(argv.GNU, words)...)
	case misread, option.Name != "-D" && strings.Contains(option.String(), "@"):
		h.leftOut = append(h.leftOut, option.String())
	default:
		h.options = append(h.options, option)
	}
}
