// Package gd binds Go to Godot through godot-go's pkg/ffi alone, whose generated
// classes take minutes and gigabytes to build. Methods are called by name with
// Variants, as GDScript calls them, so no method's hash or layout is bound.
package gd

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/godot-go/godot-go/pkg/ffi"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// Type is a Variant's type.
type Type = ffi.GDExtensionVariantType

// The types that cross between Go and Godot.
const (
	Nil         Type = ffi.GDEXTENSION_VARIANT_TYPE_NIL
	Bool        Type = ffi.GDEXTENSION_VARIANT_TYPE_BOOL
	Int         Type = ffi.GDEXTENSION_VARIANT_TYPE_INT
	Float       Type = ffi.GDEXTENSION_VARIANT_TYPE_FLOAT
	String      Type = ffi.GDEXTENSION_VARIANT_TYPE_STRING
	Object      Type = ffi.GDEXTENSION_VARIANT_TYPE_OBJECT
	Dictionary  Type = ffi.GDEXTENSION_VARIANT_TYPE_DICTIONARY
	Strings     Type = ffi.GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY
	Transform3D Type = ffi.GDEXTENSION_VARIANT_TYPE_TRANSFORM3D
	arrayType   Type = ffi.GDEXTENSION_VARIANT_TYPE_ARRAY
	typeCount   Type = ffi.GDEXTENSION_VARIANT_TYPE_VARIANT_MAX
)

// These have the layouts of Godot's own.
type (
	// RID identifies a resource of a server.
	RID uint64
	// Transform is a basis by rows, and an origin.
	Transform struct {
		Rows   [3]geom.Vec3
		Origin geom.Vec3
	}
	// AABB is a box along the axes.
	AABB struct{ Position, Size geom.Vec3 }
	// Vector2 is a point or a size.
	Vector2 struct{ X, Y float32 }
)

// Value is one of Godot's Variants. It lasts until its Scope ends, unless it is retained. The zero Value is nil.
type Value struct{ slot *variant }

var (
	variantConstructors [typeCount]ffi.GDExtensionVariantFromTypeConstructorFunc
	nativeConstructors  [typeCount]ffi.GDExtensionTypeFromVariantConstructorFunc
	destructors         [typeCount]ffi.GDExtensionPtrDestructor
	internedNames       sync.Map
)

func loadConverters() {
	for kind := Bool; kind < typeCount; kind++ {
		variantConstructors[kind] = ffi.CallFunc_GDExtensionInterfaceGetVariantFromTypeConstructor(kind)
		nativeConstructors[kind] = ffi.CallFunc_GDExtensionInterfaceGetVariantToTypeConstructor(kind)
		destructors[kind] = ffi.CallFunc_GDExtensionInterfaceVariantGetPtrDestructor(kind)
	}
}

// internName returns a cached StringName. The cache never shrinks, so text must be a constant of this program.
func internName(text string) ffi.GDExtensionConstStringNamePtr {
	cached, ok := internedNames.Load(text)
	if !ok {
		created := unsafe.Pointer(allocateCMemory(uint64(0)))
		ffi.CallFunc_GDExtensionInterfaceStringNameNewWithUtf8CharsAndLen(
			ffi.GDExtensionUninitializedStringNamePtr(created), text, ffi.GDExtensionInt(len(text)))
		cached, _ = internedNames.LoadOrStore(text, created)
	}
	return ffi.GDExtensionConstStringNamePtr(cached.(unsafe.Pointer))
}

func releaseNames() {
	for _, created := range internedNames.Range {
		destroyNative(ffi.GDEXTENSION_VARIANT_TYPE_STRING_NAME, created.(unsafe.Pointer))
	}
	internedNames.Clear()
}

func destroyNative(kind Type, native unsafe.Pointer) {
	if destructors[kind] != nil {
		ffi.CallFunc_GDExtensionPtrDestructor(destructors[kind], ffi.GDExtensionTypePtr(native))
	}
}

func wrapNative(kind Type, native unsafe.Pointer) Value {
	v := newTemporary()
	ffi.CallFunc_GDExtensionVariantFromTypeConstructorFunc(variantConstructors[kind],
		v.uninitializedPointer(), ffi.GDExtensionTypePtr(native))
	return v
}

func wrapValue[T any](kind Type, value T) Value { return wrapNative(kind, unsafe.Pointer(&value)) }

func (v Value) copyToNative(kind Type, native unsafe.Pointer) {
	ffi.CallFunc_GDExtensionTypeFromVariantConstructorFunc(nativeConstructors[kind],
		ffi.GDExtensionUninitializedTypePtr(native), v.pointer())
}

func newString(target *uint64, text string) unsafe.Pointer {
	ffi.CallFunc_GDExtensionInterfaceStringNewWithUtf8Chars(ffi.GDExtensionUninitializedStringPtr(target), text)
	return unsafe.Pointer(target)
}

// Of returns a Go value as Godot's.
func Of(value any) Value {
	switch value := value.(type) {
	case nil:
		return newTemporary()
	case Value:
		if value.slot == nil {
			return newTemporary()
		}
		return value
	case bool:
		return wrapValue(Bool, value)
	case int:
		return wrapValue(Int, int64(value))
	case uint64:
		return wrapValue(Int, value)
	case float32:
		return wrapValue(Float, float64(value))
	case float64:
		return wrapValue(Float, value)
	case RID:
		return wrapValue(ffi.GDEXTENSION_VARIANT_TYPE_RID, value)
	case Vector2:
		return wrapValue(ffi.GDEXTENSION_VARIANT_TYPE_VECTOR2, value)
	case geom.Vec3:
		return wrapValue(ffi.GDEXTENSION_VARIANT_TYPE_VECTOR3, value)
	case scene.Color:
		return wrapValue(ffi.GDEXTENSION_VARIANT_TYPE_COLOR, value)
	case Transform:
		return wrapValue(Transform3D, value)
	case AABB:
		return wrapValue(ffi.GDEXTENSION_VARIANT_TYPE_AABB, value)
	case string:
		native := newString(new(uint64), value)
		defer destroyNative(String, native)
		return wrapNative(String, native)
	}
	return convertCollection(value)
}

func convertCollection(value any) Value {
	switch value := value.(type) {
	case []byte:
		return newPackedArray(ffi.GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, value,
			ffi.CallFunc_GDExtensionInterfacePackedByteArrayOperatorIndexConst)
	case []int32:
		return newPackedArray(ffi.GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, value,
			ffi.CallFunc_GDExtensionInterfacePackedInt32ArrayOperatorIndexConst)
	case []float32:
		return newPackedArray(ffi.GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, value,
			ffi.CallFunc_GDExtensionInterfacePackedFloat32ArrayOperatorIndexConst)
	case []geom.Vec3:
		return newPackedArray(ffi.GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, value,
			func(list ffi.GDExtensionConstTypePtr, index ffi.GDExtensionInt) *geom.Vec3 {
				return (*geom.Vec3)(ffi.CallFunc_GDExtensionInterfacePackedVector3ArrayOperatorIndexConst(list, index))
			})
	case []Vector2:
		return newPackedArray(ffi.GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY, value,
			func(list ffi.GDExtensionConstTypePtr, index ffi.GDExtensionInt) *Vector2 {
				return (*Vector2)(ffi.CallFunc_GDExtensionInterfacePackedVector2ArrayOperatorIndexConst(list, index))
			})
	case []string:
		return newList(Strings, value)
	case []any:
		return newList(arrayType, value)
	case map[string]any:
		dictionary := constructVariant(Dictionary)
		for key, item := range value {
			dictionary.Do("set", key, item)
		}
		return dictionary
	}
	panic(fmt.Sprintf("Godot has no type for a %T", value))
}

func newList[T any](kind Type, items []T) Value {
	list := constructVariant(kind)
	for _, item := range items {
		list.Do("append", item)
	}
	return list
}

// newPackedArray fills the array through a second handle, by the accessor that does not copy shared memory.
func newPackedArray[T any](kind Type, items []T,
	element func(ffi.GDExtensionConstTypePtr, ffi.GDExtensionInt) *T) Value {
	list := constructVariant(kind)
	if len(items) > 0 {
		list.Do("resize", len(items))
		handle := unsafe.Pointer(new([2]uint64))
		list.copyToNative(kind, handle)
		copy(unsafe.Slice(element(ffi.GDExtensionConstTypePtr(handle), 0), len(items)), items)
		destroyNative(kind, handle)
	}
	return list
}

// Type returns the value's type.
func (v Value) Type() Type {
	if v.slot == nil {
		return Nil
	}
	return ffi.CallFunc_GDExtensionInterfaceVariantGetType(v.constPointer())
}

// IsNil reports whether the value is nil, or an object that is null or has been freed.
func (v Value) IsNil() bool {
	kind := v.Type()
	return kind == Nil ||
		kind == Object && ffi.CallFunc_GDExtensionInterfaceVariantBooleanize(v.constPointer()) == 0
}

func convertTo[T any](v Value, kind Type) (native T) {
	if v.Type() != kind {
		v = constructVariant(kind, v)
	}
	v.copyToNative(kind, unsafe.Pointer(&native))
	return native
}

// Bool returns the value as a bool.
func (v Value) Bool() bool { return convertTo[bool](v, Bool) }

// Int returns the value as an int.
func (v Value) Int() int { return int(convertTo[int64](v, Int)) }

// Float returns the value as a float.
func (v Value) Float() float32 { return float32(convertTo[float64](v, Float)) }

// RID returns the value as an RID; for a resource, its own.
func (v Value) RID() RID {
	if v.Type() == Object {
		v = v.Call("get_rid")
	}
	return convertTo[RID](v, ffi.GDEXTENSION_VARIANT_TYPE_RID)
}

// Vector2 returns the value as a Vector2.
func (v Value) Vector2() Vector2 { return convertTo[Vector2](v, ffi.GDEXTENSION_VARIANT_TYPE_VECTOR2) }

// Vec3 returns the value as a Vector3.
func (v Value) Vec3() geom.Vec3 { return convertTo[geom.Vec3](v, ffi.GDEXTENSION_VARIANT_TYPE_VECTOR3) }

// Transform returns the value as a Transform3D.
func (v Value) Transform() Transform { return convertTo[Transform](v, Transform3D) }

// AABB returns the value as an AABB.
func (v Value) AABB() AABB { return convertTo[AABB](v, ffi.GDEXTENSION_VARIANT_TYPE_AABB) }

func (v Value) String() string {
	native := newString(new(uint64), "")
	defer destroyNative(String, native)
	ffi.CallFunc_GDExtensionInterfaceVariantStringify(Of(v).constPointer(), ffi.GDExtensionStringPtr(native))
	length := ffi.CallFunc_GDExtensionInterfaceStringToUtf8Chars(ffi.GDExtensionConstStringPtr(native), nil, 0)
	text := make([]byte, length+1)
	ffi.CallFunc_GDExtensionInterfaceStringToUtf8Chars(ffi.GDExtensionConstStringPtr(native),
		(*ffi.Char)(unsafe.Pointer(&text[0])), length)
	return string(text[:length])
}

// Pixels returns an Image's own memory, which lasts as long as the Image.
func (v Value) Pixels() []byte {
	return unsafe.Slice(ffi.CallFunc_GDExtensionInterfaceImagePtr(v.object()), v.Call("get_data_size").Int())
}

func (v Value) object() ffi.GDExtensionObjectPtr {
	return convertTo[ffi.GDExtensionObjectPtr](v, Object)
}
