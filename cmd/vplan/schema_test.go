package main

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/vplan"
)

const schemaPath = "../../docs/report.schema.json"

type schemaNode struct {
	Ref        string                 `json:"$ref"`
	Defs       map[string]*schemaNode `json:"$defs"`
	Items      *schemaNode            `json:"items"`
	Properties map[string]*schemaNode `json:"properties"`
	Required   []string               `json:"required"`
}

func TestSchemaHasEveryFieldOfTheReport(t *testing.T) {
	text, err := os.ReadFile(schemaPath)
	require.NoError(t, err)
	var root schemaNode
	require.NoError(t, json.Unmarshal(text, &root))

	var compare func(reflect.Type, *schemaNode)
	compare = func(typ reflect.Type, node *schemaNode) {
		if node.Ref != "" {
			node = root.Defs[path.Base(node.Ref)]
		}
		switch typ.Kind() {
		case reflect.Pointer:
			compare(typ.Elem(), node)
		case reflect.Slice:
			require.NotNil(t, node.Items, "%v is no array in the schema", typ)
			compare(typ.Elem(), node.Items)
		case reflect.Struct:
			var all, always []string
			for _, field := range reflect.VisibleFields(typ) {
				name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
				if field.Anonymous && name == "" || !field.IsExported() || name == "-" {
					continue
				}
				if all = append(all, name); options == "" {
					always = append(always, name)
				}
				if property := node.Properties[name]; property != nil {
					compare(field.Type, property)
				}
			}
			assert.ElementsMatch(t, all, slices.Collect(maps.Keys(node.Properties)), "the fields of %v", typ)
			assert.ElementsMatch(t, always, node.Required, "the required fields of %v", typ)
		}
	}
	compare(reflect.TypeFor[vplan.Report](), &root)
}

func TestReportsFollowTheSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	require.NoError(t, err)
	validate := func(text string) error {
		report, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		return schema.Validate(report)
	}
	known, err := filepath.Glob("../../testdata/*/*.ll")
	require.NoError(t, err)
	for _, args := range [][]string{
		{"plan", sampleIR, "--stats", "--target", "all"},
		{"plan", sampleIR, "missing.ll"},
		append([]string{"plan", sampleIR}, known...),
		{"plan", "-"},
		{"explain", sampleIR, "--loop", "clip"},
		{"compare", sampleIR, "--loop", "sum", "--target", "neoverse-v2,haswell"},
	} {
		got := invoke(t, "define void @empty() {\n  ret void\n}\n", append(args, "--format", "json")...)
		require.NotEmpty(t, got.stdout, got.stderr)
		assert.NoError(t, validate(got.stdout), args)
	}
	assert.Error(t, validate(`{"schema": 1, "loops": [{"id": "f#1"}]}`))
}
