package statecodec

import (
	"fmt"
	"reflect"
)

type differ struct {
	lines    []string
	maxLines int
}

// Diff lists up to maxLines values that differ between two states of one type, each as "path: a, then b".
func Diff(name string, first, second any, maxLines int) []string {
	d := differ{maxLines: maxLines}
	d.compareNodes(name, Describe(name, first), Describe(name, second))
	return d.lines
}

func (d *differ) report(path string, first, second any) {
	if len(d.lines) < d.maxLines {
		d.lines = append(d.lines, fmt.Sprintf("%s: %.200s, then %.200s", path, fmt.Sprint(first), fmt.Sprint(second)))
	}
}

func (d *differ) compareNodes(path string, first, second Node) {
	switch {
	case len(d.lines) >= d.maxLines:
	case first.Kind != second.Kind:
		d.report(path, first, second)
	case first.Kind == reflect.Slice:
		if len(first.Children) != len(second.Children) {
			d.report("len("+path+")", len(first.Children), len(second.Children))
		}
		for index := range min(len(first.Children), len(second.Children)) {
			d.compareNodes(path+first.Children[index].Selector, first.Children[index], second.Children[index])
		}
	case first.Kind == reflect.Struct || first.Kind == reflect.Map:
		d.compareMembers(path, first.Children, second.Children)
	case first.String() != second.String(): // as text, NaN equals NaN and -0 differs from 0
		d.report(path, first, second)
	}
}

func (d *differ) compareMembers(path string, first, second []Node) {
	unmatched := make(map[string]Node, len(second))
	for _, member := range second {
		unmatched[member.Selector] = member
	}
	for _, member := range first {
		if other, found := unmatched[member.Selector]; found {
			d.compareNodes(path+member.Selector, member, other)
		} else {
			d.report(path+member.Selector, "present", "missing")
		}
		delete(unmatched, member.Selector)
	}
	for _, member := range second {
		if _, found := unmatched[member.Selector]; found {
			d.report(path+member.Selector, "missing", "present")
		}
	}
}
