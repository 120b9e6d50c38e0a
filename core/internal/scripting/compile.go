package scripting

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

type callbackKind int

const (
	callbackStart callbackKind = iota
	callbackStep
	callbackOnEnter
	callbackOnExit
	callbackOnEvent
	callbackCount
)

var callbackDefinitions = [callbackCount]definition{
	callbackStart: {name: "start", parameters: "self, world", description: "Once, when the level starts"},
	callbackStep:  {name: "step", parameters: "self, world", description: "Every tick, before the players move"},
	callbackOnEnter: {name: "on_enter", parameters: "self, world, other",
		description: "On a trigger, when the player or body `other` touches it; " +
			"on a player or body, when it touches the trigger `other`"},
	callbackOnExit: {name: "on_exit", parameters: "self, world, other", description: "Likewise, when the touch ends"},
	callbackOnEvent: {name: "on_event", parameters: "self, world, name, subject",
		description: "For every event, in the tick that emits it. `subject` is an object's name, or `\"\"`"},
}

// callbackSet holds a script's frozen functions. One that the script does not define is nil.
type callbackSet [callbackCount]*starlark.Function

// levelProgram is the compiled scripts of a level. It is immutable, so all runs of the level share it.
type levelProgram struct {
	instances         []scriptInstance
	indicesByID       map[scene.ID]int
	indicesByCallback [callbackCount][]int
	idsByName         map[string]scene.ID
	playerIDs         []scene.ID
	usesLook          bool
	meter             memoryMeter // of the scripts' top levels
	err               error
}

// scriptInstance binds a script to an object, or with ID 0 to the level.
type scriptInstance struct {
	id        scene.ID
	callbacks *callbackSet
}

func compileLevel(played *level.Level) *levelProgram {
	program := &levelProgram{indicesByID: map[scene.ID]int{}}
	callbacksByScript := map[*level.Script]*callbackSet{}
	addInstance := func(id scene.ID, script *level.Script) {
		if script == nil || program.err != nil {
			return
		}
		if callbacksByScript[script] == nil {
			callbacksByScript[script], program.err = program.compileScript(script)
		}
		if program.err != nil {
			return
		}
		index, callbacks := len(program.instances), callbacksByScript[script]
		program.instances = append(program.instances, scriptInstance{id, callbacks})
		program.indicesByID[id] = index
		for kind, function := range callbacks {
			if function != nil {
				program.indicesByCallback[kind] = append(program.indicesByCallback[kind], index)
			}
		}
	}
	addInstance(0, played.Script)
	for index := range played.Objects {
		entry := &played.Objects[index]
		addInstance(entry.ID, entry.Script)
	}
	if len(program.instances) > 0 {
		program.indexObjects(played)
	}
	return program
}

func (p *levelProgram) indexObjects(played *level.Level) {
	p.idsByName = map[string]scene.ID{}
	for index := range played.Objects {
		entry := &played.Objects[index]
		if entry.Name != "" {
			p.idsByName[entry.Name] = entry.ID
		}
		if entry.IsPlayer() {
			p.playerIDs = append(p.playerIDs, entry.ID)
		}
	}
}

// runTopLevel returns a script's globals, with every value that they reach frozen.
func (p *levelProgram) runTopLevel(script *level.Script) (starlark.StringDict, error) {
	compiled, attributeNames, err := compileGuarded(script.Path, bytes.TrimPrefix(script.Source, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	for _, name := range lookFunctionNames {
		p.usesLook = p.usesLook || attributeNames[name]
	}
	thread := newThread(&p.meter)
	thread.Load = func(*starlark.Thread, string) (starlark.StringDict, error) {
		return nil, errors.New("a script cannot load other files")
	}
	globals, err := compiled.Init(thread, predeclared)
	globals.Freeze()
	return globals, err
}

func (p *levelProgram) compileScript(script *level.Script) (*callbackSet, error) {
	globals, err := p.runTopLevel(script)
	if err != nil {
		return nil, formatScriptError(err, "at the top level")
	}
	var names []string
	for _, callback := range callbackDefinitions {
		names = append(names, callback.name)
	}
	callbacks := new(callbackSet)
	for _, name := range globals.Keys() {
		function, isFunction := globals[name].(*starlark.Function)
		kind := slices.Index(names, name)
		if !isFunction || kind < 0 && !strings.HasPrefix(name, "on_") {
			continue
		}
		if kind < 0 {
			return nil, fmt.Errorf("%v: %s is not a callback; %s",
				function.Position(), name, jsonfile.Suggest(name, names))
		}
		expected := &callbackDefinitions[kind]
		if function.NumParams() < len(expected.listParameters()) && !function.HasVarargs() {
			return nil, fmt.Errorf("%v: %s has %d parameters, expected %s",
				function.Position(), name, function.NumParams(), expected.formatSignature())
		}
		callbacks[kind] = function
	}
	if *callbacks == (callbackSet{}) {
		return nil, fmt.Errorf("%s:1:1: the script defines none of the callbacks %s",
			script.Path, strings.Join(names, ", "))
	}
	return callbacks, nil
}
