package statecodec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// registry holds the types that interface fields may contain.
var registry = struct {
	sync.RWMutex
	typesByName map[string]reflect.Type
	namesByType map[reflect.Type]string
}{typesByName: map[string]reflect.Type{}, namesByType: map[reflect.Type]string{}}

// Register allows values of type t in interface fields. It panics if another registered type has the same name.
func Register(t reflect.Type) {
	registry.Lock()
	defer registry.Unlock()
	named := t
	for named.Kind() == reflect.Pointer {
		named = named.Elem()
	}
	name := named.PkgPath() + " " + t.String()
	if other := registry.typesByName[name]; other != nil && other != t {
		panic(fmt.Sprintf("two registered types are named %v", t))
	}
	registry.typesByName[name], registry.namesByType[t] = t, name
}

func getRegisteredName(t reflect.Type) string {
	registry.RLock()
	defer registry.RUnlock()
	name, found := registry.namesByType[t]
	if !found {
		panic(fmt.Errorf("an interface in the game's state holds a %v, which is not registered; "+
			"call sim.RegisterType[%v]() in an init function", t, t))
	}
	return name
}

func findRegisteredType(name []byte) reflect.Type {
	registry.RLock()
	defer registry.RUnlock()
	return registry.typesByName[string(name)]
}

func checkImplementations(interfaceType reflect.Type, path string, visited map[*layout]bool) error {
	registry.RLock()
	types := maps.Clone(registry.typesByName)
	registry.RUnlock()
	maps.DeleteFunc(types, func(_ string, t reflect.Type) bool { return !t.Implements(interfaceType) })
	if len(types) == 0 {
		return fmt.Errorf("%s holds the interface %v, and no registered type implements it; call sim.RegisterType "+
			"for each such type, or tag the field `sim:\"-\"` if the game can rebuild it", path, interfaceType)
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if err := getLayout(types[name]).check(fmt.Sprintf("%s.(%v)", path, types[name]), visited); err != nil {
			return err
		}
	}
	return nil
}
