// Package testlevel generates levels of the built-in game, for the tests and benchmarks of the search.
package testlevel

import (
	"encoding/json/v2"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// Object is an element of a scene file's objects.
type Object = map[string]any

// Level is a scene file under construction. Its first object is the player.
type Level struct {
	Objects []Object
	// BugPosition is where a planted hole or trap is.
	BugPosition geom.Vec3
}

func newLevel() *Level {
	return &Level{Objects: []Object{
		{"name": "player", "primitive": "capsule", "position": [3]float32{0, 1, 0}, "color": "#ff7a45", "player": true},
	}}
}

// AddBox adds a box with more fields, which may be nil.
func (l *Level) AddBox(name string, position, size geom.Vec3, fields Object) {
	object := Object{"primitive": "box", "position": position.Array(), "size": size.Array(), "color": "#8d99ae"}
	if name != "" {
		object["name"] = name
	}
	maps.Copy(object, fields)
	l.Objects = append(l.Objects, object)
}

func (l *Level) addPickup(name string, position geom.Vec3) {
	l.AddBox(name, position, geom.V(0.6, 0.6, 0.6), Object{"pickup": true, "color": "#ffd23f"})
}

func (l *Level) addGoal(position geom.Vec3) {
	l.AddBox("flag", position, geom.V(1, 2, 1), Object{"goal": true, "color": "#80ffdb"})
}

// Find returns the object of that name, for editing.
func (l *Level) Find(name string) Object {
	return l.Objects[slices.IndexFunc(l.Objects, func(object Object) bool { return object["name"] == name })]
}

// MoveObject adds offset to an object's position.
func (l *Level) MoveObject(name string, offset geom.Vec3) {
	position := l.Find(name)["position"].([3]float32)
	l.Find(name)["position"] = geom.V(position[0], position[1], position[2]).Add(offset).Array()
}

// Encode returns the scene file. Its scripts are in Scripts.
func (l *Level) Encode() []byte {
	camera := Object{"position": []int{0, 9, 11}, "lookAt": []int{0, 1, 0}, "follow": "player"}
	text, err := json.Marshal(Object{"sequaScene": 1, "camera": camera, "objects": l.Objects}, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return text
}

// LoadSetup returns the level with the built-in game. It panics if the level is invalid.
func (l *Level) LoadSetup() sim.Setup {
	loaded, err := level.Load("generated.json", l.Encode(), Scripts)
	if err != nil {
		panic(err)
	}
	return sim.Setup{Game: &stage.Game{}, Level: loaded}
}

type scriptFiles map[string]string

func (f scriptFiles) ReadFile(path string, _ int64) ([]byte, error) { return []byte(f[path]), nil }

// Scripts maps the file name of each script that a level may name to its source.
var Scripts = scriptFiles{
	"door.star": `
def on_event(self, world, name, subject):
    if name == "pickup" and subject == self.props["key"]:
        world.emit("opened", self)
        world.destroy(self)
`,
	"lock.star": `
def start(self, world):
    self.state["history"] = []

def on_event(self, world, name, subject):
    if name == "enter":
        self.state["history"] = (self.state["history"] + [subject])[-4:]
        if self.state["history"] == list(self.props["sequence"]):
            fail("the lock has jammed")
`,
}
