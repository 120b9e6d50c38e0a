package scripting

import (
	"fmt"
	"math"

	"go.starlark.net/starlark"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

type valueKind uint8

const (
	kindDict valueKind = iota // the zero savedValue is an empty dict
	kindList
	kindTuple
	kindNone
	kindBool
	kindInt
	kindFloat
	kindString
	kindVector
	kindRotation
	kindObject
)

// savedValue is a Starlark value as plain data. A dict's elements alternate between keys and values.
type savedValue struct {
	kind       valueKind
	components [4]float32
	integer    int64
	number     float64
	text       string
	elements   []savedValue
}

func (o *object) getState() (starlark.Value, error) {
	if o.instanceIndex == noInstance {
		return nil, fmt.Errorf("%s has no state, since it has no script", o)
	}
	if o.stateDict == nil {
		restored, err := o.runner.restoreValue(&o.runner.host.states[o.instanceIndex].state)
		if err != nil {
			return nil, err
		}
		o.stateDict = restored.(*starlark.Dict)
	}
	if !o.isAccessed {
		o.isAccessed = true
		o.runner.accessed = append(o.runner.accessed, o)
	}
	return o.stateDict, nil
}

// saveState copies the dict into the host. A dict that holds containers is then discarded: its saved form has no
// aliasing and nothing frozen, and a run must behave the same whether or not it was restored from that form.
func (o *object) saveState() error {
	var saver stateSaver
	err := saver.saveValue(o.stateDict, &o.runner.host.states[o.instanceIndex].state, 0)
	o.runner.thread.Steps += uint64(saver.valueCount)
	o.isAccessed = false
	if saver.containerCount > 1 {
		o.stateDict = nil
	}
	return err
}

type stateSaver struct{ valueCount, containerCount, textBytes int }

// saveValue overwrites target, and reuses its memory.
func (s *stateSaver) saveValue(value starlark.Value, target *savedValue, depth int) error {
	reusable := target.elements[:0]
	*target = savedValue{}
	s.valueCount++
	switch value := value.(type) {
	case starlark.NoneType:
		target.kind = kindNone
	case starlark.Bool:
		target.kind = kindBool
		if value {
			target.integer = 1
		}
	case starlark.Int:
		integer, isInRange := value.Int64()
		if !isInRange {
			return fmt.Errorf("holds the integer %.40s, which exceeds 64 bits", value.String())
		}
		target.kind, target.integer = kindInt, integer
	case starlark.Float:
		target.kind, target.number = kindFloat, float64(value)
	case starlark.String:
		target.kind, target.text = kindString, string(value)
		s.textBytes += len(value)
	case vector:
		target.kind, target.components = kindVector, [4]float32{value.X, value.Y, value.Z}
	case rotation:
		target.kind, target.components = kindRotation, geom.Quat(value).Array()
	case *object:
		target.kind, target.integer = kindObject, int64(value.id)
	case *starlark.List:
		target.kind = kindList
		return s.saveSequence(value, target, reusable, depth+1)
	case starlark.Tuple:
		target.kind = kindTuple
		return s.saveSequence(value, target, reusable, depth+1)
	case *starlark.Dict:
		return s.saveDict(value, target, reusable, depth+1)
	default:
		return fmt.Errorf("holds a %s, which a snapshot cannot store: %.60s", value.Type(), value.String())
	}
	if math.IsNaN(target.number) || target.components != target.components { // the bits of NaN differ between CPUs
		return fmt.Errorf("holds %v, which is not a number", value)
	}
	return s.checkLimits(depth)
}

func (s *stateSaver) checkLimits(depth int) error {
	switch {
	case s.valueCount > MaxStateValues:
		return fmt.Errorf("exceeds the limit of %d values", MaxStateValues)
	case s.textBytes > MaxStateTextBytes:
		return fmt.Errorf("has %d bytes of strings; the limit is %d", s.textBytes, MaxStateTextBytes)
	case depth > MaxStateDepth:
		return fmt.Errorf("contains itself, or exceeds the limit of %d nested containers", MaxStateDepth)
	}
	return nil
}

func (s *stateSaver) appendElement(value starlark.Value, container *savedValue, depth int) error {
	if err := s.checkLimits(depth); err != nil {
		return err
	}
	index := len(container.elements)
	if index < cap(container.elements) {
		container.elements = container.elements[:index+1]
	} else {
		container.elements = append(container.elements, savedValue{})
	}
	return s.saveValue(value, &container.elements[index], depth)
}

// beginContainer leaves an empty container's elements nil, since a snapshot distinguishes nil from empty.
func (s *stateSaver) beginContainer(target *savedValue, reusable []savedValue, length int) {
	s.containerCount++
	if length > 0 {
		target.elements = reusable
	}
}

func (s *stateSaver) saveSequence(list starlark.Indexable, target *savedValue, reusable []savedValue, depth int) error {
	s.beginContainer(target, reusable, list.Len())
	for index := range list.Len() {
		if err := s.appendElement(list.Index(index), target, depth); err != nil {
			return err
		}
	}
	return nil
}

func (s *stateSaver) saveDict(dict *starlark.Dict, target *savedValue, reusable []savedValue, depth int) error {
	s.beginContainer(target, reusable, dict.Len())
	for key, value := range dict.Entries() {
		if err := s.appendElement(key, target, depth); err != nil {
			return err
		}
		if err := s.appendElement(value, target, depth); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) restoreValue(saved *savedValue) (starlark.Value, error) {
	switch saved.kind {
	case kindNone:
		return starlark.None, nil
	case kindBool:
		return starlark.Bool(saved.integer != 0), nil
	case kindInt:
		return starlark.MakeInt64(saved.integer), nil
	case kindFloat:
		return starlark.Float(saved.number), nil
	case kindString:
		return starlark.String(saved.text), nil
	case kindVector:
		return vector(geom.VecOf([3]float32(saved.components[:]))), nil
	case kindRotation:
		return rotation(geom.QuatOf(saved.components)), nil
	case kindObject:
		return r.getObject(scene.ID(saved.integer)), nil
	}
	elements := make([]starlark.Value, len(saved.elements))
	for index := range elements {
		element, err := r.restoreValue(&saved.elements[index])
		if err != nil {
			return nil, err
		}
		elements[index] = element
	}
	switch saved.kind {
	case kindList:
		return starlark.NewList(elements), nil
	case kindTuple:
		return starlark.Tuple(elements), nil
	}
	return createDict(elements)
}
