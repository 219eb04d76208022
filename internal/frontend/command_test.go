package frontend

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/internal/dev/testtools"
	"github.com/vplan/vplan/internal/frontend/argv"
	"github.com/vplan/vplan/internal/toolchain"
)

// fromCommand resolves a database with one entry, for k.c.
func fromCommand(t *testing.T, command string, flags ...string) *Input {
	t.Helper()
	dir := t.TempDir()
	testtools.WriteFile(t, dir, "k.c", scaleC)
	testtools.WriteFile(t, dir, databaseName, database(t, Command{Directory: ".", File: "k.c", Line: command}))
	return resolve(t, Request{Database: dir, Flags: flags})[0]
}

func TestOnlyHarmlessFlagsComeFromADatabase(t *testing.T) {
	for command, want := range map[string][2]string{ // passed on, and named as left out
		"cd /x && CCACHE_DIR=y sccache cc -I inc -DA=(1<<2); -g -Wall -c k.c -o k.o": {"-I inc -DA=(1<<2);"},
		"aarch64-linux-gnu-gcc-12 -mcpu=neoverse-n1 k.c":                             {"--target=aarch64-linux-gnu -mcpu=neoverse-n1"},
		"my-own-gcc -mthread-model posix -fno-ident -Qn -ftime-trace -Jm k.c -I":     {"-mthread-model posix -I m"},
		"cc -std=c++20 -fmodules -fimplicit-modules -fmodule-map-file=m k.c":         {"-std=c++20"},
		"cc -Werror -Wno-error=int-conversion -Wno-narrowing k.c":                    {"-Wno-error=int-conversion -Wno-narrowing"},
		"cc -xc++ k.c -x none": {"-x c++"},
		"cc k.c -x c++":        {},
		"clang -fplugin=p -Xclang -load -B bin --config c --gcc-toolchain=g -mllvm -Oops k.c": {
			"", "-fplugin=p -Xclang -load -B bin --config c --gcc-toolchain=g -mllvm -Oops",
		},
		"clang -ftrapv-handler -I -fplugin=p -fnovel -mnovel -fmemory-profile k.c": {
			"", "-ftrapv-handler -I -fplugin=p -fnovel -mnovel -fmemory-profile",
		},
		"clang -I@a -isystem -b --sysroot=@c -I/llvm@15 -DA=@ -D@d -march=@e -Wp,-U@f -include@g k.c": {
			"-I./@a -isystem ./-b --sysroot=./@c -I/llvm@15 -DA=@ -Xclang -include -Xclang ./@g", "-D@d -march=@e -U@f",
		},
		"clang -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h k.c": {"-Xclang -include -Xclang p.h"},
		"gcc -Wp,-D_FORTIFY_SOURCE=2,-MD,k.d -ffile-prefix-map=a=b @k.modmap k.c":   {"-D_FORTIFY_SOURCE=2"},
		`"C:\Program Files\cl.exe" /nologo /I..\inc /DA#1 /DS=\"a\b\" /arch:AVX2 /std:c17 /O2b1 /EHsc -MD /Qpar /Fok.obj /c k.c`: {
			`-fms-extensions -I ../inc -D A=1 -D S="a\b" -march=x86-64-v3 -std=c17 -O3`, "/Qpar",
		},
		"clang-cl /clang:-march=znver4 /clang:-fplugin=p -mtune=znver3 /TP k.c /link /DLL": {
			"-x c++ -fms-extensions -mtune=znver3 -march=znver4", "-fplugin=p",
		},
	} {
		in := fromCommand(t, command)
		require.NoError(t, in.err)
		assert.Equal(t, want, [2]string{strings.Join(argv.Words(in.inherited), " "), strings.Join(in.leftOut, " ")}, command)
	}
}

func TestEntriesThatCannotBeReadNameTheCause(t *testing.T) {
	for command, want := range map[string]string{
		"cc --target=x86_64/../x k.c":               "is not a CPU's",
		"cc -target nvptx64 --sysroot=. k.c":        "is not a CPU's",
		"cc @gone.rsp k.c":                          "gone.rsp is missing",
		"clang-cl /clang:--target=./x86_64 /c k.c ": "is not a CPU's",
		" && ": "neither",
	} {
		assert.ErrorContains(t, fromCommand(t, command).err, want)
	}
	assert.ErrorContains(t, fromCommand(t, "cc k.c", "-I").err, "-I lacks a value")

	testtools.Require(t, toolchain.Clang)
	project(t, map[string]string{"@a.c": "", "a.c": "", "@b.c": ""})
	inputs := resolve(t, Request{Paths: []string{"@a.c", "@b.c"}})
	_, _, err := inputs[0].Open(t.Context())
	assert.ErrorContains(t, err, "would read a.c as flags")
	read(t, inputs[1])
}

func TestTheVectorizerIsOffWhereClangsIs(t *testing.T) {
	for command, want := range map[string]string{
		"clang": "no -O flag", "clang -fvectorize": "no -O flag", "clang -O2": "", "clang -O3 -O0": "-O0", "clang -O0 -Os": "",
		"clang -O": "-O", "clang -O1": "-O1", "clang -Og": "-Og", "clang -Oz": "-Oz", "clang -Ofast": "", "clang --optimize=2": "",
		"clang -fvectorize -O1": "", "clang -fno-tree-vectorize -O2": "-fno-tree-vectorize", "clang -O2 -fno-vectorize -ftree-vectorize": "",
		"clang --driver-mode=cl /O1": "", "clang --driver-mode=cl /Qvec- /O2": "/Qvec-", "clang --driver-mode=cl /O2 /Od": "/Od",
		"clang --driver-mode=cl /Ob2": "no -O flag",
	} {
		assert.Equal(t, want, fromCommand(t, command+" k.c").Build().VectorizerOff, command)

		file := testtools.WriteFile(t, t.TempDir(), "k.c", "")
		job := string(testtools.Run(t, toolchain.Clang, "", append(strings.Fields(command)[1:], "-###", "-c", "--", file)...).Stderr)
		optimises := strings.Contains(job, `"-O`) && !strings.Contains(job, `"-O0"`)
		assert.Equal(t, want == "", optimises && strings.Contains(job, "-vectorize-loops"), command)
	}
	assert.Equal(t, Build{VectorLibrary: costs.SLEEF}, fromCommand(t, "clang -fveclib=SVML k.c", "-O2", "-fveclib=SLEEF").Build())
	assert.Equal(t, Build{}, fromCommand(t, "icx -fveclib=SVML -fveclib=none k.c").Build())
}

func TestRustVectorizesAtLevelsTwoAndThree(t *testing.T) {
	project(t, map[string]string{"k.rs": ""})
	for flags, want := range map[string]string{
		"": "", "-C opt-level=1": "-Copt-level=1", "-Os": "-Copt-level=s", "--codegen=opt-level=0": "-Copt-level=0",
		"-Copt-level=z -O": "", "-C no-vectorize-loops -Copt-level=2": "-Cno-vectorize-loops",
	} {
		assert.Equal(t, want, resolve(t, Request{Paths: []string{"k.rs"}, Flags: strings.Fields(flags)})[0].Build().VectorizerOff)
	}
}

func TestACompilerIsKnownBehindItsLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links")
	}
	cache, bin := t.TempDir(), t.TempDir()
	for link, target := range map[string]string{cache + "/cc": "ccache", bin + "/cc": "gcc-12", bin + "/c++": "clang-22", bin + "/g++": "clang-22"} {
		file := testtools.WriteFile(t, bin, target, "")
		require.NoError(t, os.Chmod(file, 0o755))
		require.NoError(t, os.Symlink(file, link))
	}
	t.Setenv("PATH", cache+":"+bin)
	for program, want := range map[string]string{
		"cc": "gcc-12", cache + "/cc": "gcc-12", "c++": "", "g++": "", "ccache gfortran": "gfortran", `C:\VC\cl.exe`: "cl", "clang-cl": "", "mpicc": "",
	} {
		assert.Equal(t, want, fromCommand(t, program+" k.c").Build().Compiler, program)
	}
}

func TestEveryFileThatIsReadIsListed(t *testing.T) {
	testtools.Require(t, toolchain.Clang)
	testtools.Require(t, toolchain.Rustc)
	project(t, map[string]string{
		"k.c": "#include \"my $#1.h\"\n", "my $#1.h": "", "a.rsp": "@b.rsp", "b.rsp": "-O2", "own.rsp": "-DA",
		databaseName: database(t, Command{Directory: ".", File: "k.c", Line: "cc @a.rsp k.c"}),
		"lib.rs":     "mod part;\n", "part.rs": "", "Cargo.toml": "",
		"user.f90": "use a\nend\n", "a.f90": "module a\nuse b\nend\n", "b.f90": "module b\nINCLUDE 'c.inc'\nend\n", "c.inc": "include 'c.inc'\n",
		"other.f90": "module c\nend\n",
	})
	reads := func(in *Input) (files []string) {
		for _, file := range in.Reads() {
			if name, err := filepath.Rel(resolved(absolute("", ".")), resolved(file)); err == nil && filepath.IsLocal(name) {
				files = append(files, name)
			}
		}
		return files
	}
	in := resolve(t, Request{Database: ".", Flags: []string{"@own.rsp"}})[0]
	assert.Equal(t, []string{"a.rsp", "b.rsp", databaseName, "k.c", "own.rsp"}, reads(in))
	read(t, in)
	assert.Contains(t, reads(in), "my $#1.h")

	inputs := resolve(t, Request{Paths: []string{"lib.rs", "user.f90"}})
	read(t, inputs[0])
	assert.Equal(t, []string{"Cargo.toml", "lib.rs", "part.rs"}, reads(inputs[0]))
	assert.Equal(t, []string{"a.f90", "b.f90", "c.inc", "user.f90"}, reads(inputs[1]))
}
