package render

import (
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/vplan"
)

// fill gives every field that can be reached from value a random setting, or now and then none.
func fill(t *testing.T, random *rand.Rand, value reflect.Value) {
	if random.IntN(6) == 0 {
		return
	}
	fresh := func(typ reflect.Type) reflect.Value {
		item := reflect.New(typ).Elem()
		fill(t, random, item)
		return item
	}
	switch typ := value.Type(); typ.Kind() {
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int64:
		value.SetInt(random.Int64N(40) - 5)
	case reflect.Float64:
		numbers := []float64{
			float64(random.IntN(1e7)) / 1000, float64(random.IntN(200)) / 10000, float64(random.IntN(99)), random.Float64(),
			math.Copysign(0, -1), random.NormFloat64() * math.Pow10(random.IntN(60)-30),
		}
		value.SetFloat(numbers[random.IntN(len(numbers))])
	case reflect.String:
		texts := []string{"load <4 x i8>", "8 × 4", `"`, `\`, "×\n", "\x7f", "é\xff", "\u009b", "\u2028", "\u202e"}
		value.SetString(texts[random.IntN(len(texts))])
	case reflect.Pointer:
		value.Set(fresh(typ.Elem()).Addr())
	case reflect.Slice:
		value.Set(reflect.MakeSlice(typ, 0, 0))
		for range random.IntN(4) {
			value.Set(reflect.Append(value, fresh(typ.Elem())))
		}
	case reflect.Map:
		value.Set(reflect.MakeMap(typ))
		for range random.IntN(4) {
			value.SetMapIndex(fresh(typ.Key()), fresh(typ.Elem()))
		}
	case reflect.Struct:
		for i := range typ.NumField() {
			fill(t, random, value.Field(i))
		}
	default:
		t.Fatalf("no random %v", typ)
	}
}

// A field that is added to the report fails here until json_report.go writes it.
func TestReportJSONMatchesTheStandardEncoder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var report vplan.Report
		fill(t, random, reflect.ValueOf(&report).Elem())
		report.Loops = append([]vplan.Loop{}, report.Loops...)
		want, err := marshal(&report, "")
		require.NoError(t, err)
		got := written(t, func(w io.Writer) error { return ReportJSON(w, &report) })
		require.Equal(t, string(want), strings.ReplaceAll(got, "\n", ""))
		require.Equal(t, len(report.Loops)+2, strings.Count(got, "\n"))
	}
}

func TestJSONRefusesWhatIsNoNumber(t *testing.T) {
	for _, speedup := range []float64{math.NaN(), math.Inf(1)} {
		assert.ErrorContains(t, ReportJSON(io.Discard, &vplan.Report{Loops: []vplan.Loop{legalLoop("f", speedup)}}), "loop f#1")
	}
}

func BenchmarkReportJSON(b *testing.B) {
	file, err := os.Open("../../testdata/frontends/kernels-llvm14.ll")
	require.NoError(b, err)
	defer file.Close()
	report, err := vplan.PlanReader(b.Context(), file.Name(), file, vplan.Options{})
	require.NoError(b, err)
	for name, write := range map[string]func() error{
		"spelled out":   func() error { return ReportJSON(io.Discard, report) },
		"encoding/json": func() error { return json.NewEncoder(io.Discard).Encode(report) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, write())
			}
		})
	}
}
