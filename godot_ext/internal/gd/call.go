package gd

import (
	"fmt"
	"runtime/debug"
	"unsafe"

	"github.com/godot-go/godot-go/pkg/ffi"
)

func collectPointers(arguments []any) *ffi.GDExtensionConstVariantPtr {
	pointers := make([]ffi.GDExtensionConstVariantPtr, len(arguments))
	for i, argument := range arguments {
		pointers[i] = Of(argument).constPointer()
	}
	return unsafe.SliceData(pointers)
}

func constructVariant(kind Type, arguments ...any) Value {
	created, callError := newTemporary(), ffi.GDExtensionCallError{}
	ffi.CallFunc_GDExtensionInterfaceVariantConstruct(kind, created.uninitializedPointer(), collectPointers(arguments),
		int32(len(arguments)), &callError)
	if !callError.Ok() {
		panic(fmt.Sprintf("Godot cannot construct a value of type %d from %v", kind, arguments))
	}
	return created
}

// Call calls a method. It panics if the method is unknown or the arguments do not match.
func (v Value) Call(method string, arguments ...any) Value {
	result, callError := newTemporary(), ffi.GDExtensionCallError{}
	Scope(func() {
		ffi.CallFunc_GDExtensionInterfaceVariantCall(Of(v).pointer(), internName(method), collectPointers(arguments),
			ffi.GDExtensionInt(len(arguments)), result.uninitializedPointer(), &callError)
	})
	if !callError.Ok() {
		panic(fmt.Sprintf("calling %s on %v: %v", method, v, callError))
	}
	return result
}

// Do calls a method and discards its result.
func (v Value) Do(method string, arguments ...any) { Scope(func() { v.Call(method, arguments...) }) }

// Get returns an object's property, a dictionary's entry or an array's element.
func (v Value) Get(key any) Value { return v.Call("get", key) }

// Set sets an object's property.
func (v Value) Set(property string, value any) { v.Do("set", property, value) }

// Is reports whether the value is an object of that class, or of one derived from it.
func (v Value) Is(class string) bool {
	return v.Type() == Object && !v.IsNil() && v.Call("is_class", class).Bool()
}

// Method returns a Callable for one of an object's methods.
func (v Value) Method(method string) Value {
	return constructVariant(ffi.GDEXTENSION_VARIANT_TYPE_CALLABLE, v, method)
}

// Singleton returns an engine singleton, such as RenderingServer.
func Singleton(class string) Value {
	return wrapValue(Object, ffi.CallFunc_GDExtensionInterfaceGlobalGetSingleton(internName(class)))
}

// New instantiates a class.
func New(class string) Value { return Singleton("ClassDB").Call("instantiate", class) }

// CallStatic calls a static method of a class.
func CallStatic(class, method string, arguments ...any) Value {
	return Singleton("ClassDB").Call("class_call_static", append([]any{class, method}, arguments...)...)
}

// PrintError shows a message in Godot's output.
func PrintError(message string) {
	ffi.CallFunc_GDExtensionInterfacePrintError(message, "SEQUA", "", 0, 1)
}

// runCallback runs a callback from Godot. It reports a panic, which would otherwise crash the editor.
func runCallback(callback func()) {
	defer func() {
		if value := recover(); value != nil {
			PrintError(fmt.Sprintf("%v\n%s", value, debug.Stack()))
		}
	}()
	Scope(callback)
}
