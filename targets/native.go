package targets

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/cpu"
)

// A host is what the running machine says of itself.
type host struct {
	goos, goarch string
	info         map[string]string // the first processor of /proc/cpuinfo, where there is one
	features     []string          // in LLVM's spelling
}

func native() (*Target, string, error) {
	h := host{goos: runtime.GOOS, goarch: runtime.GOARCH, features: hostFeatures()}
	if file, err := os.Open("/proc/cpuinfo"); err == nil {
		h.info = readCPUInfo(file)
		file.Close()
	} else {
		h.info = readWindowsIdentifier(os.Getenv("PROCESSOR_IDENTIFIER"))
	}
	name, note, err := h.target()
	if err != nil {
		return nil, "", err
	}
	return mustLoad(name), note, nil
}

// hostFeatures lists the extensions that the system lets programs use, which a virtual machine may limit.
func hostFeatures() []string {
	var features []string
	for _, f := range []struct {
		name string
		has  bool
	}{
		{"sse4.2", cpu.X86.HasSSE42}, {"avx", cpu.X86.HasAVX2}, {"avx2", cpu.X86.HasAVX2},
		{"avx512f", cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW},
		{"sve", cpu.ARM64.HasSVE}, {"sve2", cpu.ARM64.HasSVE2},
	} {
		if f.has {
			features = append(features, "+"+f.name)
		} else {
			features = append(features, "-"+f.name)
		}
	}
	return features
}

func readCPUInfo(r io.Reader) map[string]string {
	info := map[string]string{}
	for lines := bufio.NewScanner(r); lines.Scan() && lines.Text() != ""; {
		key, value, _ := strings.Cut(lines.Text(), ":")
		info[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return info
}

// readWindowsIdentifier reads text like "AMD64 Family 25 Model 33 Stepping 0, AuthenticAMD".
func readWindowsIdentifier(text string) map[string]string {
	words := strings.Fields(text)
	if len(words) < 6 {
		return nil
	}
	return map[string]string{"cpu family": words[2], "model": words[4], "vendor_id": words[len(words)-1]}
}

func (h host) target() (name, note string, err error) {
	var triple, model string
	switch h.goarch {
	case "amd64":
		triple, model = string(X86), h.x86Model()
	case "arm64":
		triple, model = string(AArch64), h.armModel()
	case "riscv64", "ppc64le", "ppc64", "s390x":
		triple = h.goarch
	default:
		return "", "", fmt.Errorf("there is no target for this machine's architecture, %s", h.goarch)
	}
	name, note = chooseName(triple, model, strings.Join(h.features, ","))
	if model == "" {
		note = "this machine's CPU is not one that vplan knows; using " + name + " for its features"
	}
	return name, note, nil
}

// x86Model names a CPU by the family and model numbers that its maker documents.
func (h host) x86Model() string {
	family, _ := strconv.Atoi(h.info["cpu family"])
	model, _ := strconv.Atoi(h.info["model"])
	among := func(models ...int) bool { return slices.Contains(models, model) }
	switch vendor := h.info["vendor_id"]; {
	case vendor == "AuthenticAMD" && family >= 0x1a:
		return "znver5"
	case vendor == "AuthenticAMD" && family == 0x19 && among16(model, 0x10, 0x60, 0x70, 0xa0):
		return "znver4"
	case vendor == "AuthenticAMD" && family == 0x19:
		return "znver3"
	case vendor == "AuthenticAMD" && family == 0x17 && model >= 0x30:
		return "znver2"
	case vendor == "AuthenticAMD" && family == 0x17:
		return "znver1"
	case vendor != "GenuineIntel" || family != 6:
		return ""
	case among(0x3c, 0x3f, 0x45, 0x46):
		return "haswell"
	case among(0x3d, 0x47, 0x4f, 0x56):
		return "broadwell"
	case among(0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6):
		return "skylake"
	case among(0x55):
		return "skylake-avx512"
	case among(0x6a, 0x6c):
		return "icelake-server"
	case among(0x7d, 0x7e, 0x8c, 0x8d, 0xa7):
		return "icelake-client"
	case among(0x8f):
		return "sapphirerapids"
	case among(0xcf):
		return "emeraldrapids"
	case among(0xad, 0xae):
		return "graniterapids"
	case among(0x97, 0x9a, 0xb7, 0xba, 0xbf, 0xaa, 0xac, 0xb5, 0xbd, 0xc5, 0xc6):
		return "alderlake"
	}
	return ""
}

// among16 reports whether model lies in a block of sixteen that starts at one of the given numbers.
func among16(model int, starts ...int) bool { return slices.Contains(starts, model&^0xf) }

func (h host) armModel() string {
	const arm, apple = "0x41", "0x61"
	switch implementer := h.info["CPU implementer"]; {
	case h.goos == "darwin" || implementer == apple:
		return "apple-m1"
	case implementer != arm:
		return ""
	}
	return map[string]string{
		"0xd03": "cortex-a53", "0xd05": "cortex-a55", "0xd08": "cortex-a72", "0xd0b": "cortex-a76",
		"0xd41": "cortex-a78", "0xd0c": "neoverse-n1", "0xd49": "neoverse-n2", "0xd8e": "neoverse-n3",
		"0xd40": "neoverse-v1", "0xd4f": "neoverse-v2", "0xd84": "neoverse-v3",
	}[h.info["CPU part"]]
}
