package statecodec

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/sequa-engine/sequa/internal/varint"
)

// The tags that start a pointer. One to a value that is already encoded is its number plus firstSharedPointer.
const (
	nilPointer = iota
	newPointer
	firstSharedPointer
)

// The encodings of NaN, whose bits differ between CPUs.
const (
	canonicalNaN32 = 0x7fc00000
	canonicalNaN64 = 0x7ff8000000000000
)

type pointerTarget struct {
	address unsafe.Pointer
	*layout
}

// Encoder encodes states, and reuses its memory. The zero value is ready to use.
type Encoder struct {
	out            []byte
	root           pointerTarget // has the number 0
	pointerNumbers map[pointerTarget]uint64
}

// Append encodes what state points to, whose type must pass Check.
// It panics if an interface holds a type that is not registered.
func (e *Encoder) Append(out []byte, state any) []byte {
	rootLayout, address := getRoot(state)
	e.out, e.root = out, pointerTarget{address, rootLayout}
	clear(e.pointerNumbers)
	e.encodeValue(rootLayout, address)
	return e.out
}

func (e *Encoder) encodeUint(value uint64) { e.out = binary.AppendUvarint(e.out, value) }

func (e *Encoder) encodeBool(value bool) {
	if value {
		e.out = append(e.out, 1)
	} else {
		e.out = append(e.out, 0)
	}
}

func (e *Encoder) encodeValue(l *layout, address unsafe.Pointer) {
	switch l.kind {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		e.out = append(e.out, *(*byte)(address))
	case reflect.Int16, reflect.Uint16:
		e.out = binary.AppendVarint(e.out, int64(*(*int16)(address)))
	case reflect.Int32, reflect.Uint32:
		e.out = binary.AppendVarint(e.out, int64(*(*int32)(address)))
	case reflect.Int64, reflect.Uint64:
		e.out = binary.AppendVarint(e.out, *(*int64)(address))
	case reflect.Int, reflect.Uint:
		e.out = binary.AppendVarint(e.out, int64(*(*int)(address)))
	case reflect.Float32:
		bits := *(*uint32)(address)
		if math.IsNaN(float64(*(*float32)(address))) {
			bits = canonicalNaN32
		}
		e.out = binary.LittleEndian.AppendUint32(e.out, bits)
	case reflect.Float64:
		bits := *(*uint64)(address)
		if math.IsNaN(*(*float64)(address)) {
			bits = canonicalNaN64
		}
		e.out = binary.LittleEndian.AppendUint64(e.out, bits)
	case reflect.String:
		e.out = varint.AppendBytes(e.out, *(*string)(address))
	case reflect.Struct:
		for _, field := range l.fields {
			e.encodeValue(field.layout, unsafe.Add(address, field.offset))
		}
	case reflect.Array:
		e.encodeElements(l.element, address, l.length)
	case reflect.Slice:
		slice := (*sliceHeader)(address)
		e.encodeBool(slice.data != nil)
		e.encodeUint(uint64(slice.length))
		e.encodeElements(l.element, slice.data, slice.length)
	case reflect.Pointer:
		e.encodePointer(pointerTarget{*(*unsafe.Pointer)(address), l.element})
	case reflect.Map:
		e.encodeMap(l, l.valueAt(address))
	case reflect.Interface:
		e.encodeInterface(l.valueAt(address).Elem())
	}
}

func (e *Encoder) encodeElements(element *layout, first unsafe.Pointer, count int) {
	for index := range uintptr(count) {
		e.encodeValue(element, unsafe.Add(first, index*element.size))
	}
}

// encodePointer preserves sharing between pointers, which also terminates cycles.
func (e *Encoder) encodePointer(target pointerTarget) {
	number, isShared := e.pointerNumbers[target]
	switch {
	case target.address == nil:
		e.encodeUint(nilPointer)
	case isShared || target == e.root:
		e.encodeUint(firstSharedPointer + number)
	default:
		if e.pointerNumbers == nil {
			e.pointerNumbers = map[pointerTarget]uint64{}
		}
		e.pointerNumbers[target] = uint64(len(e.pointerNumbers) + 1)
		e.encodeUint(newPointer)
		e.encodeValue(target.layout, target.address)
	}
}

func (e *Encoder) encodeMap(l *layout, value reflect.Value) {
	e.encodeBool(!value.IsNil())
	e.encodeUint(uint64(value.Len()))
	for _, entry := range listMapEntries(l, value) {
		e.encodeValue(l.key, entry.key)
		e.encodeValue(l.element, entry.element)
	}
}

func (e *Encoder) encodeInterface(dynamic reflect.Value) {
	if !dynamic.IsValid() {
		e.out = varint.AppendBytes(e.out, "")
		return
	}
	e.out = varint.AppendBytes(e.out, getRegisteredName(dynamic.Type()))
	e.encodeValue(getLayout(dynamic.Type()), copyToHeap(dynamic))
}

type mapEntry struct {
	key, element unsafe.Pointer
	encodedKey   []byte
}

// listMapEntries returns copies of a map's entries, in the order of their keys' encodings.
func listMapEntries(l *layout, value reflect.Value) []mapEntry {
	count := value.Len()
	if count == 0 {
		return nil
	}
	keys := reflect.MakeSlice(reflect.SliceOf(l.key.reflectType), count, count)
	elements := reflect.MakeSlice(reflect.SliceOf(l.element.reflectType), count, count)
	entries := make([]mapEntry, 0, count)
	var keyEncoder Encoder
	for iterator := value.MapRange(); iterator.Next(); {
		key, element := keys.Index(len(entries)), elements.Index(len(entries))
		key.SetIterKey(iterator)
		element.SetIterValue(iterator)
		entry := mapEntry{key: key.Addr().UnsafePointer(), element: element.Addr().UnsafePointer()}
		start := len(keyEncoder.out)
		clear(keyEncoder.pointerNumbers)
		keyEncoder.encodeValue(l.key, entry.key)
		entry.encodedKey = keyEncoder.out[start:]
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b mapEntry) int { return bytes.Compare(a.encodedKey, b.encodedKey) })
	return entries
}
