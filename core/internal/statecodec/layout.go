// Package statecodec converts a game's struct to bytes and back, and compares two of them. It covers every
// field, exported or not, except those tagged `sim:"-"`. Equal states give equal bytes on every CPU.
package statecodec

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// layout is what the codec needs to know about a type, computed once so that encoding needs no reflection.
type layout struct {
	reflectType  reflect.Type
	kind         reflect.Kind
	size         uintptr
	fields       []fieldLayout // the saved fields of a struct
	key, element *layout
	length       int // of an array
	index        int // unique among layouts
}

type fieldLayout struct {
	name   string
	offset uintptr
	*layout
}

var (
	layoutMutex     sync.Mutex
	allLayouts      = map[reflect.Type]*layout{} // guarded by layoutMutex; holds incomplete ones during a build
	completeLayouts sync.Map
)

func getLayout(t reflect.Type) *layout {
	if known, found := completeLayouts.Load(t); found {
		return known.(*layout)
	}
	layoutMutex.Lock()
	defer layoutMutex.Unlock()
	built := buildLayout(t)
	completeLayouts.Store(t, built)
	return built
}

func buildLayout(t reflect.Type) *layout {
	if known := allLayouts[t]; known != nil {
		return known
	}
	l := &layout{reflectType: t, kind: t.Kind(), size: t.Size(), index: len(allLayouts)}
	allLayouts[t] = l
	switch l.kind {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("sim") != "-" {
				l.fields = append(l.fields, fieldLayout{field.Name, field.Offset, buildLayout(field.Type)})
			}
		}
	case reflect.Array:
		l.element, l.length = buildLayout(t.Elem()), t.Len()
	case reflect.Map:
		l.key, l.element = buildLayout(t.Key()), buildLayout(t.Elem())
	case reflect.Pointer, reflect.Slice:
		l.element = buildLayout(t.Elem())
	}
	return l
}

// valueAt returns the value at address, which is writable even if it is an unexported field.
func (l *layout) valueAt(address unsafe.Pointer) reflect.Value {
	return reflect.NewAt(l.reflectType, address).Elem()
}

// sliceHeader is the memory layout of a slice.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

// copyToHeap returns the address of a copy of value.
func copyToHeap(value reflect.Value) unsafe.Pointer {
	copied := reflect.New(value.Type())
	copied.Elem().Set(value)
	return copied.UnsafePointer()
}

// getRoot returns the layout and address of what state, a pointer, points to.
func getRoot(state any) (*layout, unsafe.Pointer) {
	pointer := reflect.ValueOf(state)
	return getLayout(pointer.Type()).element, pointer.UnsafePointer()
}

// Check returns an error if values of type t can hold something that cannot be saved.
func Check(t reflect.Type) error { return getLayout(t).check(t.String(), map[*layout]bool{}) }

func (l *layout) check(path string, visited map[*layout]bool) error {
	if l == nil || visited[l] {
		return nil
	}
	visited[l] = true
	switch l.kind {
	case reflect.Interface:
		return checkImplementations(l.reflectType, path, visited)
	case reflect.Chan, reflect.Func, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("%s holds a %v, which a snapshot cannot keep; store plain data, "+
			"or tag the field `sim:\"-\"` if the game can rebuild it", path, l.kind)
	}
	for _, field := range l.fields {
		if err := field.check(path+"."+field.name, visited); err != nil {
			return err
		}
	}
	if err := l.key.check(path, visited); err != nil {
		return err
	}
	return l.element.check(path, visited)
}
