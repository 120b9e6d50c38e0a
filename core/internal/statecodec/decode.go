package statecodec

import (
	"reflect"
	"unsafe"

	"github.com/sequa-engine/sequa/internal/varint"
)

// maxDepth keeps a crafted chain of pointers from exhausting the stack.
const maxDepth = 200_000

// Decoder reads what an Encoder wrote. The zero value is ready to use.
type Decoder struct {
	reader   varint.Reader
	pointers []pointerTarget
	depth    int
	memory   memoryPool
}

// Decode overwrites the saved fields of each state, a pointer, with the encodings that data holds in that order.
// It reuses the slices, maps and pointer targets of the previous call, so nothing may refer to those any more.
func (d *Decoder) Decode(data []byte, states ...any) error {
	d.reader = varint.Reader{Rest: data}
	d.memory.releaseAll()
	for _, state := range states {
		rootLayout, address := getRoot(state)
		d.pointers = append(d.pointers[:0], pointerTarget{address, rootLayout})
		d.decodeValue(rootLayout, address)
	}
	if len(d.reader.Rest) > 0 {
		d.reader.Fail()
	}
	return d.reader.Err
}

func (d *Decoder) decodeValue(l *layout, address unsafe.Pointer) {
	switch l.kind {
	case reflect.Bool:
		*(*bool)(address) = d.readByte() != 0
	case reflect.Int8, reflect.Uint8:
		*(*byte)(address) = d.readByte()
	case reflect.Int16, reflect.Uint16:
		*(*int16)(address) = int16(d.readInt())
	case reflect.Int32, reflect.Uint32:
		*(*int32)(address) = int32(d.readInt())
	case reflect.Int64, reflect.Uint64:
		*(*int64)(address) = d.readInt()
	case reflect.Int, reflect.Uint:
		*(*int)(address) = int(d.readInt())
	case reflect.Float32:
		*(*uint32)(address) = uint32(d.reader.Fixed(4))
	case reflect.Float64:
		*(*uint64)(address) = d.reader.Fixed(8)
	case reflect.String:
		*(*string)(address) = d.memory.internString(d.reader.Bytes())
	case reflect.Struct:
		for _, field := range l.fields {
			d.decodeValue(field.layout, unsafe.Add(address, field.offset))
		}
	case reflect.Array:
		d.decodeElements(l.element, address, l.length)
	default:
		d.decodeReference(l, address)
	}
}

func (d *Decoder) readByte() byte {
	if len(d.reader.Rest) == 0 {
		d.reader.Fail()
		return 0
	}
	value := d.reader.Rest[0]
	d.reader.Rest = d.reader.Rest[1:]
	return value
}

func (d *Decoder) readInt() int64 {
	if remaining := d.reader.Rest; len(remaining) > 0 && remaining[0] < 0x80 { // most integers take one byte
		d.reader.Rest = remaining[1:]
		return int64(remaining[0]>>1) ^ -int64(remaining[0]&1)
	}
	return d.reader.Int()
}

func (d *Decoder) decodeElements(element *layout, first unsafe.Pointer, count int) {
	for index := range uintptr(count) {
		d.decodeValue(element, unsafe.Add(first, index*element.size))
	}
}

func (d *Decoder) decodeReference(l *layout, address unsafe.Pointer) {
	d.depth++
	if d.depth > maxDepth {
		d.reader.Fail()
	}
	switch l.kind {
	case reflect.Slice:
		*(*sliceHeader)(address) = d.decodeSlice(l.element)
	case reflect.Pointer:
		*(*unsafe.Pointer)(address) = d.decodePointer(l.element)
	case reflect.Map:
		d.decodeMap(l, l.valueAt(address))
	case reflect.Interface:
		d.decodeInterface(l.valueAt(address))
	}
	d.depth--
}

func (d *Decoder) decodeSlice(element *layout) sliceHeader {
	isPresent, count := d.readByte() != 0, d.reader.Count()
	if !isPresent {
		return sliceHeader{}
	}
	slice := sliceHeader{d.memory.allocateArray(element, count), count, count}
	d.decodeElements(element, slice.data, count)
	return slice
}

func (d *Decoder) decodePointer(target *layout) unsafe.Pointer {
	switch tag := d.reader.Uint(); {
	case tag == nilPointer:
	case tag == newPointer:
		address := d.memory.allocateArray(target, 1)
		d.pointers = append(d.pointers, pointerTarget{address, target})
		d.decodeValue(target, address)
		return address
	case tag-firstSharedPointer < uint64(len(d.pointers)) && d.pointers[tag-firstSharedPointer].layout == target:
		return d.pointers[tag-firstSharedPointer].address
	default:
		d.reader.Fail()
	}
	return nil
}

func (d *Decoder) decodeMap(l *layout, destination reflect.Value) {
	isPresent, count := d.readByte() != 0, d.reader.Count()
	if !isPresent {
		destination.SetZero()
		return
	}
	destination.Set(d.memory.allocateMap(l))
	key, element := d.memory.allocateArray(l.key, 1), d.memory.allocateArray(l.element, 1)
	for range count {
		d.decodeValue(l.key, key)
		d.decodeValue(l.element, element)
		if l.key.kind == reflect.Interface && !l.key.valueAt(key).Comparable() {
			d.reader.Fail()
			return
		}
		destination.SetMapIndex(l.key.valueAt(key), l.element.valueAt(element))
	}
}

func (d *Decoder) decodeInterface(destination reflect.Value) {
	destination.SetZero()
	name := d.reader.Bytes()
	if len(name) == 0 {
		return
	}
	dynamicType := findRegisteredType(name)
	if dynamicType == nil || !dynamicType.Implements(destination.Type()) {
		d.reader.Fail()
		return
	}
	dynamic := getLayout(dynamicType)
	address := d.memory.allocateArray(dynamic, 1)
	d.decodeValue(dynamic, address)
	destination.Set(dynamic.valueAt(address))
}
