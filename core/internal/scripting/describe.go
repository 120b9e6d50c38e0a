package scripting

import (
	"fmt"
	"reflect"

	"github.com/sequa-engine/sequa/core/internal/statecodec"
)

// DescribeState implements statecodec.Describer, so that inspect shows a state as its script sees it.
func (v *savedValue) DescribeState() (node statecodec.Node) {
	addChild := func(key any, child statecodec.Node) {
		child.Selector = fmt.Sprint("[", key, "]")
		node.Children = append(node.Children, child)
	}
	switch v.kind {
	case kindDict:
		node.Kind = reflect.Map
		for index := 0; index+1 < len(v.elements); index += 2 {
			addChild(v.elements[index].DescribeState(), v.elements[index+1].DescribeState())
		}
	case kindList, kindTuple:
		node.Kind = reflect.Slice
		for index := range v.elements {
			addChild(index, v.elements[index].DescribeState())
		}
	case kindVector, kindRotation:
		node.Kind = reflect.Slice
		for index, component := range v.components {
			if index < 3 || v.kind == kindRotation {
				addChild(index, statecodec.Node{Kind: reflect.Float32, Value: component})
			}
		}
	case kindBool:
		node.Kind, node.Value = reflect.Bool, v.integer != 0
	case kindInt, kindObject:
		node.Kind, node.Value = reflect.Int64, v.integer
	case kindFloat:
		node.Kind, node.Value = reflect.Float64, v.number
	case kindString:
		node.Kind, node.Value = reflect.String, v.text
	}
	return node
}
