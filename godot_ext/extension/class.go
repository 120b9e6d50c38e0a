// Package extension is the GDExtension: SequaView, which shows a Core's scene;
// SequaStudio, which controls a Core; and SequaHost, which serves the godot adapter.
package extension

import "github.com/sequa-engine/sequa/godot_ext/internal/gd"

// Classes returns the classes that the extension registers.
func Classes() []*gd.Class { return []*gd.Class{newViewClass(), newStudioClass(), newHostClass()} }

func newField(name string, kind gd.Type) gd.Field { return gd.Field{Name: name, Type: kind} }

func newMethod[T gd.Instance](
	name, doc string, result gd.Field, call func(T, []gd.Value) any, arguments ...gd.Field,
) gd.Method {
	return gd.Method{
		Name: name, Doc: doc, Arguments: arguments, Result: result,
		Call: func(self gd.Instance, values []gd.Value) any { return call(self.(T), values) },
	}
}

func newGetter[T gd.Instance, R any](name, doc string, result gd.Type, get func(T) R) gd.Method {
	return newMethod(name, doc, gd.Field{Type: result}, func(self T, _ []gd.Value) any { return get(self) })
}

// newAction returns a method without a result.
func newAction[T gd.Instance](name, doc string, call func(T, []gd.Value), arguments ...gd.Field) gd.Method {
	return newMethod(name, doc, gd.Field{}, func(self T, values []gd.Value) any {
		call(self, values)
		return nil
	}, arguments...)
}
