package level

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/jsonc"

	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

func TestSchemaDescribesExactlyTheDecodedKeys(t *testing.T) {
	var root testkit.JSON
	testkit.Check(json.Unmarshal(Schema, &root))
	compareWithSchema(t, root, reflect.TypeFor[levelJSON]())
}

func compareWithSchema(t *testing.T, node testkit.JSON, decodedType reflect.Type) {
	if items, isArray := node["items"].(testkit.JSON); isArray {
		node = items
	}
	for decodedType.Kind() == reflect.Pointer || decodedType.Kind() == reflect.Slice {
		decodedType = decodedType.Elem()
	}
	if decodedType == reflect.TypeFor[colliderChoiceJSON]() {
		decodedType = reflect.TypeFor[colliderJSON]()
	}
	if decodedType.Kind() != reflect.Struct || decodedType == reflect.TypeFor[colorJSON]() {
		return
	}
	remaining, acceptsComponents := maps.Clone(node["properties"].(testkit.JSON)), false
	for _, field := range reflect.VisibleFields(decodedType) {
		key := field.Tag.Get("json")
		acceptsComponents = acceptsComponents || key == ",embed"
		if field.Anonymous || key == ",embed" {
			continue
		}
		property, _ := remaining[key].(testkit.JSON)
		delete(remaining, key)
		if property["description"] == nil {
			t.Fatalf("%v.%s has no description in the schema, expected one", decodedType, field.Name)
		}
		compareWithSchema(t, property, field.Type)
	}
	for key, property := range remaining {
		if !acceptsComponents || property.(testkit.JSON)["description"] == nil {
			t.Errorf("schema key %q is not a field of %v, expected a field or a described component", key, decodedType)
		}
	}
}

func TestValidatorAndParserAgree(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	testkit.Check(compiler.AddResource("scene.json", testkit.Must(jsonschema.UnmarshalJSON(bytes.NewReader(Schema)))))
	schema := testkit.Must(compiler.Compile("scene.json"))
	releasedLevel := string(testkit.Must(os.ReadFile("../../tests/testdata/format1/level.json")))
	validityByText := map[string]bool{releasedLevel: true, `{"objects": []}`: false}
	addCases := func(prefix, suffix string, isValid bool, fragments ...string) {
		for _, fragment := range fragments {
			validityByText[`{"sequaScene": 1, `+prefix+fragment+suffix+"}"] = isValid
		}
	}
	addCases(`"objects": [{"primitive": "Box", `, "}]", true,
		`"color": "#f80"`, `"color": [1, 0, 0, 0.5]`, `"semanticClass": 1.0`, `"player": {"gravity": 9}`,
		`"props": [1]`, `"collider": "none"`, `"collider": [{"mesh": "a.glb", "convex": true, "scale": [1, 2, 3]}]`,
		`"visible": false, "trigger": true`)
	addCases(`"objects": [{"primitive": "Box", `, "}]", false,
		`"color": [255, 0, 0]`, `"color": "red"`, `"semanticClass": 1.5`, `"colour": "#f80"`, `"size": [1, 1]`,
		`"position": [0, 2e7, 0]`, `"tags": [""]`, `"mesh": "a.glb"`, `"collider": "hull"`, `"collider": [{}]`,
		`"collider": true`, `"spin": {"speed": 1}`)
	addCases(`"objects": [{`, "}]", true, `"mesh": "a.glb#Crate", "collider": "convex"`)
	addCases(`"objects": [{`, "}]", false, `"mesh": "a.obj"`, `"mesh": "a.glb#"`, `"mesh": "a.glb", "size": [1, 1, 1]`)
	addCases(`"objects": [], "hud": [{`, "}]", true,
		`"text": "{a}", "anchor": "top"`, `"bar": "a", "max": 5, "width": 9`)
	addCases(`"objects": [], "hud": [{`, "}]", false,
		``, `"text": "a", "bar": "a"`, `"text": "a", "max": 5`, `"bar": "a", "max": 0`, `"text": "a", "size": 3000`)
	model := glb.Encode(glb.NewBox("Crate", [3]float32{1, 1, 1}))
	files := project.EmbeddedFiles{FS: fstest.MapFS{"a.glb": {Data: model}}}
	for text, isValid := range validityByText {
		_, parseErr := Load("test", []byte(text), files)
		instance := testkit.Must(jsonschema.UnmarshalJSON(bytes.NewReader(jsonc.ToJSON([]byte(text)))))
		schemaErr := schema.Validate(instance)
		if (parseErr == nil) != isValid || (schemaErr == nil) != isValid {
			t.Errorf("%.120s: parser error = %v, schema error = %v, expected valid = %t",
				text, parseErr, schemaErr, isValid)
		}
	}
}
