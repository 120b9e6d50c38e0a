package statecodec

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// Node is a copy of one value of a state, for display.
type Node struct {
	// Selector leads to the value from its parent, as in ".health" or "[3]".
	Selector string
	// Kind is Struct, Slice or Map for a node that has Children, and otherwise that of Value.
	Kind reflect.Kind
	// Value is a number, a string, a bool or nil.
	Value    any
	Children []Node
}

// Describe returns the saved fields of what state points to. A pointer to a value
// that appears earlier in the tree becomes the text "same as" and that value's path.
func Describe(name string, state any) Node {
	rootLayout, address := getRoot(state)
	builder := treeBuilder{paths: map[pointerTarget]string{{address, rootLayout}: name}}
	return builder.buildNode(name, rootLayout, address)
}

// Describer is a value whose fields are an encoding, and which shows what they stand for.
type Describer interface{ DescribeState() Node }

type treeBuilder struct {
	selectors []string
	paths     map[pointerTarget]string
}

func (b *treeBuilder) buildNode(selector string, l *layout, address unsafe.Pointer) Node {
	b.selectors = append(b.selectors, selector)
	node := b.describeValue(l, address)
	b.selectors = b.selectors[:len(b.selectors)-1]
	node.Selector = selector
	return node
}

func (b *treeBuilder) describeValue(l *layout, address unsafe.Pointer) Node {
	node, value := Node{Kind: l.kind}, l.valueAt(address)
	if describer, ok := value.Addr().Interface().(Describer); ok {
		return describer.DescribeState()
	}
	switch l.kind {
	case reflect.Struct:
		for _, field := range l.fields {
			child := b.buildNode("."+field.name, field.layout, unsafe.Add(address, field.offset))
			node.Children = append(node.Children, child)
		}
	case reflect.Array, reflect.Slice:
		node.Kind = reflect.Slice
		for index := range value.Len() {
			child := b.buildNode("["+strconv.Itoa(index)+"]", l.element, value.Index(index).Addr().UnsafePointer())
			node.Children = append(node.Children, child)
		}
	case reflect.Map:
		for _, entry := range listMapEntries(l, value) {
			key := b.buildNode("[key]", l.key, entry.key)
			node.Children = append(node.Children, b.buildNode("["+key.String()+"]", l.element, entry.element))
		}
	case reflect.Pointer:
		return b.describePointer(pointerTarget{value.UnsafePointer(), l.element})
	case reflect.Interface:
		return b.describeInterface(value.Elem())
	default:
		node.Value = convertScalar(value)
	}
	return node
}

func (b *treeBuilder) describePointer(target pointerTarget) Node {
	if target.address == nil {
		return Node{}
	}
	if path, found := b.paths[target]; found {
		return Node{Kind: reflect.String, Value: "same as " + path}
	}
	const maxPathSelectors = 16 // keeps a long linked list linear
	b.paths[target] = strings.Join(b.selectors[:min(len(b.selectors), maxPathSelectors)], "")
	return b.describeValue(target.layout, target.address)
}

func (b *treeBuilder) describeInterface(dynamic reflect.Value) Node {
	if !dynamic.IsValid() {
		return Node{}
	}
	child := b.buildNode(fmt.Sprintf(".(%v)", dynamic.Type()), getLayout(dynamic.Type()), copyToHeap(dynamic))
	return Node{Kind: reflect.Struct, Children: []Node{child}}
}

func convertScalar(value reflect.Value) any {
	switch {
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return value.Uint()
	case value.Kind() == reflect.Float32:
		return float32(value.Float())
	case value.CanFloat():
		return value.Float()
	case value.Kind() == reflect.Bool:
		return value.Bool()
	}
	return value.String()
}

// String returns the node's value on one line.
func (n Node) String() string {
	if n.Kind != reflect.Struct && n.Kind != reflect.Slice && n.Kind != reflect.Map {
		return fmt.Sprint(n.Value)
	}
	parts := make([]string, len(n.Children))
	for index, child := range n.Children {
		parts[index] = child.String()
		if n.Kind != reflect.Slice {
			parts[index] = child.Name() + ": " + parts[index]
		}
	}
	if n.Kind == reflect.Slice {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Name returns the node's field name, index or key.
func (n Node) Name() string {
	if key, isKey := strings.CutPrefix(n.Selector, "["); isKey {
		return strings.TrimSuffix(key, "]")
	}
	return strings.TrimPrefix(n.Selector, ".")
}
