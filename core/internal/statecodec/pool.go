package statecodec

import (
	"reflect"
	"unsafe"
)

// maxInternedStrings bounds the memory that a game with ever-changing strings retains.
const maxInternedStrings = 1 << 14

// memoryPool hands out the same memory again after releaseAll, so that decoding similar states allocates nothing.
// Decoding never writes into a game's own slices, which may alias the level or a package-level table.
type memoryPool struct {
	arrays, maps []valueList // by layout index
	strings      map[string]string
}

type valueList struct {
	values    []reflect.Value
	usedCount int
}

func (p *memoryPool) releaseAll() {
	for index := range p.arrays {
		p.arrays[index].usedCount = 0
	}
	for index := range p.maps {
		p.maps[index].usedCount = 0
	}
}

// takeValue returns the next unused entry for a layout, which is invalid if it is new.
func takeValue(lists *[]valueList, l *layout) *reflect.Value {
	for len(*lists) <= l.index {
		*lists = append(*lists, valueList{})
	}
	list := &(*lists)[l.index]
	if list.usedCount == len(list.values) {
		list.values = append(list.values, reflect.Value{})
	}
	list.usedCount++
	return &list.values[list.usedCount-1]
}

// allocateArray returns the address of count zeroed elements.
func (p *memoryPool) allocateArray(element *layout, count int) unsafe.Pointer {
	array := takeValue(&p.arrays, element)
	if array.IsValid() && array.Len() >= count {
		array.Clear()
	} else {
		capacity := count + count/4
		*array = reflect.MakeSlice(reflect.SliceOf(element.reflectType), capacity, capacity)
	}
	return array.UnsafePointer()
}

// allocateMap returns an empty map.
func (p *memoryPool) allocateMap(l *layout) reflect.Value {
	value := takeValue(&p.maps, l)
	if value.IsValid() {
		value.Clear()
	} else {
		*value = reflect.MakeMap(l.reflectType)
	}
	return *value
}

func (p *memoryPool) internString(encoded []byte) string {
	if text, found := p.strings[string(encoded)]; found || len(encoded) == 0 {
		return text
	}
	if p.strings == nil || len(p.strings) >= maxInternedStrings {
		p.strings = map[string]string{}
	}
	text := string(encoded)
	p.strings[text] = text
	return text
}
