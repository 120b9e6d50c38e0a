package scene

import (
	"iter"
	"slices"
	"strings"
)

// table maps names to values in name order. The zero value of T stands for an absent entry.
type table[T comparable] []tableEntry[T]

type tableEntry[T comparable] struct {
	name  string
	value T
}

func (t table[T]) findIndex(name string) (index int, found bool) {
	return slices.BinarySearchFunc(t, name, func(entry tableEntry[T], name string) int {
		return strings.Compare(entry.name, name)
	})
}

func (t table[T]) get(name string) (value T) {
	if index, found := t.findIndex(name); found {
		return t[index].value
	}
	return value
}

// set returns false, and changes nothing, if a new entry would exceed maxEntries.
func (t *table[T]) set(name string, value T, maxEntries int) bool {
	var absent T
	index, found := t.findIndex(name)
	switch {
	case found && value == absent:
		*t = slices.Delete(*t, index, index+1)
	case found:
		(*t)[index].value = value
	case value == absent:
	case len(*t) >= maxEntries:
		return false
	default:
		*t = slices.Insert(*t, index, tableEntry[T]{name, value})
	}
	return true
}

func (t table[T]) all() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, entry := range t {
			if !yield(entry.name, entry.value) {
				return
			}
		}
	}
}

// visitChanges calls set for each entry that differs in target. Removals come first, so no limit is exceeded.
func (t table[T]) visitChanges(target table[T], set func(name string, value T)) {
	var absent T
	for index, entry := range t {
		if target.getNear(index, entry.name) == absent {
			set(entry.name, absent)
		}
	}
	for index, entry := range target {
		if t.getNear(index, entry.name) != entry.value {
			set(entry.name, entry.value)
		}
	}
}

// getNear is get with a guess of the index, which is right when two tables have the same names.
func (t table[T]) getNear(index int, name string) T {
	if index < len(t) && t[index].name == name {
		return t[index].value
	}
	return t.get(name)
}
