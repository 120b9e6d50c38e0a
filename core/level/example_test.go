package level_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/level"
)

func ExampleParse() {
	_, err := level.Parse("level.json", []byte(`{"sequaScene": 1, "objects": [{"primitive": "box", "postion": 0}]}`))
	fmt.Println(err)
	// Output: level.json:1:52: objects[0].postion: this key is unknown; did you mean "position"?
}

func ExampleObject_Props() {
	parsed, err := level.Parse("level.json", []byte(`{"sequaScene": 1, "objects": [
		{"name": "coin", "primitive": "sphere", "props": {"worth": 5}}]}`))
	if err != nil {
		panic(err)
	}
	var props struct {
		Worth int `json:"worth"`
	}
	coin := parsed.Object(1)
	err = coin.Props(&props)
	fmt.Println(coin.Name, props.Worth, err)
	// Output: coin 5 <nil>
}

func ExampleObject_DecodeComponent() {
	parsed, err := level.Parse("level.json", []byte(`{"sequaScene": 1, "objects": [
		{"primitive": "box", "spin": {"degPerSecond": 45}}]}`))
	if err != nil {
		panic(err)
	}
	var spin struct {
		DegPerSecond float32 `json:"degPerSecond"`
	}
	found, err := parsed.Object(1).DecodeComponent("spin", &spin)
	fmt.Println(found, spin.DegPerSecond, err)
	// Output: true 45 <nil>
}
