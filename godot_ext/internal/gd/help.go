package gd

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

var typeNames = map[Type]string{
	Nil: "void", Bool: "bool", Int: "int", Float: "float", String: "String",
	Dictionary: "Dictionary", Strings: "PackedStringArray", Transform3D: "Transform3D",
}

func (f Field) typeName() string {
	if f.IsVariant {
		return "Variant"
	}
	return cmp.Or(f.Class, typeNames[f.Type])
}

// buildHelpXML returns the class's page for the editor, in the XML of Godot's class reference.
func (c *Class) buildHelpXML() string {
	var page strings.Builder
	appendXML := func(format string, texts ...string) {
		escaped := make([]any, len(texts))
		for i, text := range texts {
			escaped[i] = html.EscapeString(text)
		}
		fmt.Fprintf(&page, format, escaped...)
	}
	appendDescription := func(arguments []Field, doc string) {
		for i, argument := range arguments {
			appendXML(`<param index="%s" name="%s" type="%s"/>`, fmt.Sprint(i), argument.Name, argument.typeName())
		}
		appendXML(`<description>%s</description>`, doc)
	}
	appendXML(`<?xml version="1.0" encoding="UTF-8"?><class name="%s" inherits="%s">`, c.Name, c.Parent)
	appendXML(`<brief_description>%s</brief_description>`, c.Brief)
	appendDescription(nil, c.Doc)
	appendXML(`<methods>`)
	for _, method := range c.Methods {
		if method.Doc != "" {
			appendXML(`<method name="%s"><return type="%s"/>`, method.Name, method.Result.typeName())
			appendDescription(method.Arguments, method.Doc)
			appendXML(`</method>`)
		}
	}
	appendXML(`</methods><members>`)
	for _, property := range c.Properties {
		appendXML(`<member name="%s" type="%s" setter="set_%[1]s" getter="get_%[1]s">%[3]s</member>`,
			property.Name, property.typeName(), property.Doc)
	}
	appendXML(`</members><signals>`)
	for _, signal := range c.Signals {
		appendXML(`<signal name="%s">`, signal.Name)
		appendDescription(signal.Arguments, signal.Doc)
		appendXML(`</signal>`)
	}
	appendXML(`</signals><constants>`)
	for value, constant := range c.Constants {
		appendXML(`<constant name="%s" value="%s">%s</constant>`, constant.Name, fmt.Sprint(value), constant.Doc)
	}
	appendXML(`</constants></class>`)
	return page.String()
}
