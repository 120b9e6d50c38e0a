package gd

/*
#include <stdint.h>
void gdInitializeLevel(void *, int);
void gdDeinitializeLevel(void *, int);
void *gdCreate(void *, uint8_t);
void gdFree(void *, void *);
void gdNotify(void *, int32_t, uint8_t);
void gdCall(void *, void *, void *, int64_t, void *, void *);
void gdPointerCall(void *, void *, void *, void *);
*/
import "C"

import (
	"runtime/cgo"
	"slices"
	"sync"
	"unsafe"

	"github.com/godot-go/godot-go/pkg/ffi"
)

// Instance is the Go side of an object.
type Instance interface {
	Notify(notification int)
	Free()
}

// Field describes an argument, a result or a property's value.
type Field struct {
	Name  string
	Type  Type
	Class string // of an Object
	// IsVariant means a value of any type. Type is then Nil.
	IsVariant bool
}

// Method is a method of a Class. Those with no Doc are left out of the help.
type Method struct {
	Name, Doc string
	Arguments []Field
	Result    Field
	Call      func(self Instance, arguments []Value) any
}

// Property is shown in the inspector and saved with the scene.
type Property struct {
	Field
	Doc        string
	Hint       uint32
	HintString string
	Get        func(self Instance) any
	Set        func(self Instance, value Value)
}

// Signal is one that a Class emits.
type Signal struct {
	Name, Doc string
	Arguments []Field
}

// Constant is an integer of a Class. Its value is its index in Class.Constants.
type Constant struct{ Name, Doc string }

// Class is a class of nodes written in Go.
type Class struct {
	Name, Parent, Brief, Doc string
	New                      func(self Value) Instance
	Methods                  []Method
	Properties               []Property
	Signals                  []Signal
	Constants                []Constant
}

var (
	classes   []*Class
	instances sync.Map // by object
)

// Start implements an extension's entry point.
func Start(getProcAddress, library, initialization unsafe.Pointer, extensionClasses ...*Class) {
	loadInterface(getProcAddress, library)
	classes = extensionClasses
	setup := (*ffi.GDExtensionInitialization)(initialization)
	setup.SetCallbacks((*[0]byte)(C.gdInitializeLevel), (*[0]byte)(C.gdDeinitializeLevel))
	setup.SetInitializationLevel(ffi.GDEXTENSION_INITIALIZATION_SCENE)
}

//export gdInitializeLevel
func gdInitializeLevel(_ unsafe.Pointer, level C.int) {
	switch ffi.GDExtensionInitializationLevel(level) {
	case ffi.GDEXTENSION_INITIALIZATION_SCENE:
		loadConverters()
		for _, class := range classes {
			runCallback(class.register)
		}
	case ffi.GDEXTENSION_INITIALIZATION_EDITOR:
		address := ffi.LoadProcAddress("editor_help_load_xml_from_utf8_chars")
		load := ffi.GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars(address)
		for i := 0; i < len(classes) && load != nil; i++ {
			ffi.CallFunc_GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars(load, classes[i].buildHelpXML())
		}
	}
}

//export gdDeinitializeLevel
func gdDeinitializeLevel(_ unsafe.Pointer, level C.int) {
	if ffi.GDExtensionInitializationLevel(level) == ffi.GDEXTENSION_INITIALIZATION_SCENE {
		for _, class := range slices.Backward(classes) {
			ffi.CallFunc_GDExtensionInterfaceClassdbUnregisterExtensionClass(ffi.FFI.Library, internName(class.Name))
		}
		releaseNames()
	}
}

func newHandle(value any) unsafe.Pointer {
	return unsafe.Pointer(allocateCMemory(cgo.NewHandle(value)))
}

func resolveHandle[T any](pointer unsafe.Pointer) T { return (*(*cgo.Handle)(pointer)).Value().(T) }

func (f Field) buildPropertyInfo(hint uint32, hintString string) ffi.GDExtensionPropertyInfo {
	const usageStorageAndEditor, usageNilIsVariant = 2 | 4, 1 << 17
	usage := uint32(usageStorageAndEditor)
	if f.IsVariant {
		usage |= usageNilIsVariant
	}
	text := ffi.GDExtensionConstStringPtr(newString(allocateCMemory(uint64(0)), hintString))
	return ffi.NewGDExtensionPropertyInfo(internName(f.Class), f.Type, internName(f.Name),
		hint, text, usage)
}

func buildPropertyInfos(fields []Field) *ffi.GDExtensionPropertyInfo {
	var infos [4]ffi.GDExtensionPropertyInfo
	for i, field := range fields {
		infos[i] = field.buildPropertyInfo(0, "")
	}
	return &allocateCMemory(infos)[0]
}

func (c *Class) register() {
	library, class := ffi.FFI.Library, internName(c.Name)
	info := ffi.NewGDExtensionClassCreationInfo4(0, 0, 1, 0, nil, nil, nil, nil, nil, nil, nil, nil,
		ffi.GDExtensionClassNotification2(C.gdNotify), nil, nil, nil,
		ffi.GDExtensionClassCreateInstance2(C.gdCreate), ffi.GDExtensionClassFreeInstance(C.gdFree),
		nil, nil, nil, newHandle(c))
	ffi.CallFunc_GDExtensionInterfaceClassdbRegisterExtensionClass4(library, class, internName(c.Parent), &info)
	for _, method := range c.Methods {
		c.registerMethod(method)
	}
	for _, property := range c.Properties {
		c.registerMethod(Method{Name: "get_" + property.Name, Result: property.Field,
			Call: func(self Instance, _ []Value) any { return property.Get(self) }})
		c.registerMethod(Method{Name: "set_" + property.Name, Arguments: []Field{property.Field},
			Call: func(self Instance, arguments []Value) any {
				property.Set(self, arguments[0])
				return nil
			}})
		ffi.CallFunc_GDExtensionInterfaceClassdbRegisterExtensionClassProperty(library, class,
			new(property.buildPropertyInfo(property.Hint, property.HintString)),
			internName("set_"+property.Name), internName("get_"+property.Name))
	}
	for value, constant := range c.Constants {
		ffi.CallFunc_GDExtensionInterfaceClassdbRegisterExtensionClassIntegerConstant(library, class, internName(""),
			internName(constant.Name), ffi.GDExtensionInt(value), 0)
	}
	for _, signal := range c.Signals {
		ffi.CallFunc_GDExtensionInterfaceClassdbRegisterExtensionClassSignal(library, class, internName(signal.Name),
			buildPropertyInfos(signal.Arguments), ffi.GDExtensionInt(len(signal.Arguments)))
	}
}

func (c *Class) registerMethod(method Method) {
	const methodFlagNormal = 1
	metadata := allocateCMemory([4]ffi.GDExtensionClassMethodArgumentMetadata{})
	info := ffi.NewGDExtensionClassMethodInfo(internName(method.Name), newHandle(&method),
		ffi.GDExtensionClassMethodCall(C.gdCall), ffi.GDExtensionClassMethodPtrCall(C.gdPointerCall), methodFlagNormal,
		method.Result != Field{}, buildPropertyInfos([]Field{method.Result}), 0,
		uint32(len(method.Arguments)), buildPropertyInfos(method.Arguments), &metadata[0], 0, nil)
	ffi.CallFunc_GDExtensionInterfaceClassdbRegisterExtensionClassMethod(ffi.FFI.Library, internName(c.Name), info)
}

type binding struct {
	Instance
	self   Value
	object ffi.GDExtensionObjectPtr
}

// InstanceOf returns the Go side of an object of one of our classes.
func InstanceOf(object Value) Instance {
	found, _ := instances.Load(object.object())
	return found.(Instance)
}

//export gdCreate
func gdCreate(classHandle unsafe.Pointer, shouldPostinitialize C.uint8_t) unsafe.Pointer {
	class := resolveHandle[*Class](classHandle)
	object := ffi.CallFunc_GDExtensionInterfaceClassdbConstructObject2(internName(class.Parent))
	runCallback(func() {
		self := wrapValue(Object, object).Retain()
		bound := &binding{class.New(self), self, object}
		instances.Store(object, bound.Instance)
		ffi.CallFunc_GDExtensionInterfaceObjectSetInstance(object, internName(class.Name),
			ffi.GDExtensionClassInstancePtr(newHandle(bound)))
		if shouldPostinitialize != 0 {
			const postinitialize = 0
			self.Do("notification", postinitialize)
		}
	})
	return unsafe.Pointer(object)
}

//export gdFree
func gdFree(_, instance unsafe.Pointer) {
	bound := resolveHandle[*binding](instance)
	runCallback(bound.Free)
	instances.Delete(bound.object)
	bound.self.Release()
	(*(*cgo.Handle)(instance)).Delete()
	freeCMemory(instance)
}

//export gdNotify
func gdNotify(instance unsafe.Pointer, notification C.int32_t, _ C.uint8_t) {
	runCallback(func() { resolveHandle[*binding](instance).Notify(int(notification)) })
}

//export gdCall
func gdCall(methodHandle, instance, arguments unsafe.Pointer, count C.int64_t, result, callError unsafe.Pointer) {
	method, setError := resolveHandle[*Method](methodHandle), (*ffi.GDExtensionCallError)(callError).SetErrorFields
	expectedCount := int32(len(method.Arguments))
	if int32(count) < expectedCount {
		setError(ffi.GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, expectedCount)
		return
	}
	if int32(count) > expectedCount {
		setError(ffi.GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, expectedCount)
		return
	}
	values := unsafe.Slice((*Value)(arguments), count)
	for i, value := range values {
		if ffi.CallFunc_GDExtensionInterfaceVariantCanConvertStrict(value.Type(), method.Arguments[i].Type) == 0 {
			setError(ffi.GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, int32(i), int32(method.Arguments[i].Type))
			return
		}
	}
	runCallback(func() {
		returned := Of(method.Call(resolveHandle[*binding](instance).Instance, values))
		target := Value{(*variant)(result)}
		ffi.CallFunc_GDExtensionInterfaceVariantNewCopy(target.uninitializedPointer(), returned.constPointer())
	})
}

// gdPointerCall serves calls from typed GDScript, which pass native values, and a result that is already constructed.
//
//export gdPointerCall
func gdPointerCall(methodHandle, instance, arguments, result unsafe.Pointer) {
	method := resolveHandle[*Method](methodHandle)
	runCallback(func() {
		values := make([]Value, len(method.Arguments))
		for i, native := range unsafe.Slice((*unsafe.Pointer)(arguments), len(values)) {
			if native != nil { // a null object may have no pointer at all
				values[i] = wrapNative(method.Arguments[i].Type, native)
			}
		}
		returned, kind := Of(method.Call(resolveHandle[*binding](instance).Instance, values)), method.Result.Type
		switch {
		case method.Result.IsVariant:
			target := Value{(*variant)(result)}
			ffi.CallFunc_GDExtensionInterfaceVariantDestroy(target.pointer())
			ffi.CallFunc_GDExtensionInterfaceVariantNewCopy(target.uninitializedPointer(), returned.constPointer())
		case returned.IsNil():
		case returned.Is("RefCounted"):
			ffi.CallFunc_GDExtensionInterfaceRefSetObject(ffi.GDExtensionRefPtr(result), returned.object())
		default:
			destroyNative(kind, result)
			returned.copyToNative(kind, result)
		}
	})
}
