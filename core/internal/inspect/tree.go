// Package inspect shows the state of a run, and the differences between recordings.
package inspect

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/statecodec"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

type node = statecodec.Node

func newGroup(name string, children ...node) node {
	return node{Selector: "." + name, Kind: reflect.Struct, Children: children}
}

func newLeaf(name string, value any) node { return node{Selector: "." + name, Value: value} }

func newList[T any](name string, values []T) node {
	list := node{Selector: "." + name, Kind: reflect.Slice}
	for index, value := range values {
		list.Children = append(list.Children, node{Selector: formatIndex(index), Value: value})
	}
	return list
}

func describeGame(run *sim.Sim) node { return statecodec.Describe("game", run.Game()) }

func describeVariables(run *sim.Sim) node {
	group, values := newGroup("variables"), maps.Collect(run.Scene().Variables())
	for _, name := range slices.Sorted(maps.Keys(values)) {
		group.Children = append(group.Children, newLeaf(name, values[name].Any()))
	}
	return group
}

func describeObject(object *scene.Object, label scene.Label) node {
	position, rotation, scale := object.Position.Array(), object.Rotation.Array(), object.Scale.Array()
	return newGroup(label.Name,
		newList("position", position[:]), newList("rotation", rotation[:]), newList("scale", scale[:]),
		newLeaf("color", object.Color.String()), newLeaf("visible", !object.Hidden), newList("tags", label.Tags))
}

// describeObjects returns the named objects, or with a path only those that it could start with.
func describeObjects(run *sim.Sim, path string) node {
	var ids []scene.ID
	if path == "" {
		ids = run.World().ListObjects(nil)
	}
	path = strings.TrimLeft(path, ".[")
	for end := 1; end <= len(path); end++ {
		if id := run.World().Find(path[:end]); id != 0 {
			ids = append(ids, id)
		}
	}
	group := newGroup("objects")
	for _, id := range ids {
		if label := run.Scene().Label(id); label.Name != "" {
			group.Children = append(group.Children, describeObject(run.Scene().Object(id), label))
		}
	}
	return group
}

func describeRun(run *sim.Sim) node {
	return newGroup("", newLeaf("tick", run.Tick()),
		describeGame(run), describeVariables(run), describeObjects(run, ""))
}

// findValue returns the value at path. A path may leave out its first component.
func findValue(run *sim.Sim, path string) (node, bool) {
	if path == "" {
		return describeRun(run), true
	}
	sections := []struct {
		name     string
		describe func(rest string) node
	}{
		{"tick", func(string) node { return newLeaf("tick", run.Tick()) }},
		{"variables", func(string) node { return describeVariables(run) }},
		{"objects", func(rest string) node { return describeObjects(run, rest) }},
		{"game", func(string) node { return describeGame(run) }},
	}
	for _, section := range sections {
		if rest, isMatch := cutName(path, section.name); isMatch {
			return findDescendant(section.describe(rest), rest)
		}
	}
	for _, section := range sections {
		if value, found := findDescendant(section.describe(path), path); found {
			return value, true
		}
	}
	return node{}, false
}

// cutName removes name, .name or [name] from the start of path.
func cutName(path, name string) (rest string, found bool) {
	rest, found = strings.CutPrefix(path, "["+name+"]")
	if !found {
		rest, found = strings.CutPrefix(strings.TrimPrefix(path, "."), name)
	}
	return rest, found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func findDescendant(parent node, path string) (node, bool) {
	if path == "" {
		return parent, true
	}
	for _, child := range parent.Children {
		if rest, isMatch := cutName(path, child.Name()); isMatch {
			if value, found := findDescendant(child, rest); found {
				return value, true
			}
		}
	}
	if axis := strings.Index(".x.y.z.w", path); parent.Kind == reflect.Slice && len(path) == 2 && axis%2 == 0 {
		return findDescendant(parent, formatIndex(axis/2))
	}
	return node{}, false
}

// explainMissingPath returns the error for a path that leads to no value. It suggests a child of the longest prefix
// that exists or, if there is none, of any section.
func explainMissingPath(run *sim.Sim, path string) error {
	const maxCandidateCount = 5000
	var candidates []string
	for end := len(path) - 1; end > 0 && candidates == nil; end-- {
		if path[end] != '.' && path[end] != '[' {
			continue
		}
		parent, _ := findValue(run, path[:end]) // a missing value has no children
		for _, child := range parent.Children {
			candidates = append(candidates, path[:end]+child.Selector)
		}
	}
	if candidates == nil {
		candidates = []string{"variables", "objects", "game"}
		for _, section := range []node{describeVariables(run), describeObjects(run, ""), describeGame(run)} {
			for _, child := range section.Children {
				candidates = append(candidates, child.Name())
			}
		}
	}
	return exitcode.UsageErrorf("there is no value at the path %q at tick %d; %s", path, run.Tick(),
		jsonfile.Suggest(path, candidates[:min(len(candidates), maxCandidateCount)]))
}
