// Package level reads scene files: objects with their geometry, labels and raw components.
// It performs no I/O of its own, and reads the files that a scene file names through Files.
package level

import (
	"sync"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// Version is the value of "sequaScene" that this build reads.
const Version = 1

// MaxFileBytes is the limit on the size of a scene file.
const MaxFileBytes = 256 << 20

// Level is a scene file's contents. It is immutable, and safe for concurrent use.
type Level struct {
	// Text is the file as it was saved.
	Text          []byte
	Camera        scene.Camera
	CameraControl CameraControl
	Follow        scene.ID // the object that the camera moves with, or 0
	Player        scene.ID // the first object with a "player" component, or 0
	Objects       []Object // the object at index i has the ID i+1
	Gravity       geom.Vec3
	Joints        []Joint
	HUD           []scene.HUDElement
	Script        *Script // the level's own, or nil

	props   []byte
	path    string
	set     *levelSet     `sim:"-"`
	assets  asset.Library `sim:"-"`
	scripts []*Script     `sim:"-"`
	meshes  meshTable     `sim:"-"`

	encodeOnce   sync.Once `sim:"-"`
	dependencies []byte    `sim:"-"`
	derived      sync.Map  `sim:"-"`
}

// Object is one entry of a scene file's "objects".
type Object struct {
	scene.Object
	scene.Label
	// Colliders is the drawn shape by default, and is empty for "collider": "none".
	Colliders []Collider
	// Script is shared by the objects that name one file, or is nil.
	Script *Script
	// Body is nil unless the object is a rigid body.
	Body *physics.Settings
	// HasDefaultCollider means that Colliders is the drawn shape.
	HasDefaultCollider bool
	// Solid means that characters are blocked by the colliders.
	Solid bool
	// Trigger means that the object is not solid, and reports a player's entry and exit.
	Trigger bool

	props      []byte
	components []component
	sceneFile  *sceneFile `sim:"-"`
}

// Collider is one collision shape. Its transform is in the object's local space, before the object's scale.
type Collider struct {
	scene.Transform
	Primitive scene.Primitive // scene.Mesh if Geometry is set
	Size      geom.Vec3       // of a primitive, as in scene.Visual
	Geometry  *Geometry       // shared by all the colliders that name one mesh
	Convex    bool            // collide as the convex hull of Geometry
}

var defaultGravity = geom.V(0, -9.81, 0)

// Empty returns a level with no objects, for a game that builds its own scene.
func Empty() *Level { return &Level{Camera: scene.DefaultCamera(), Gravity: defaultGravity} }

// Object returns the object with that ID, or nil.
func (l *Level) Object(id scene.ID) *Object {
	if id == 0 || id > scene.ID(len(l.Objects)) {
		return nil
	}
	return &l.Objects[id-1]
}

// Props decodes the level's own "props", as Object.Props does.
func (l *Level) Props(target any) error {
	if l.props == nil {
		return nil
	}
	return jsonfile.Value("the level's props", l.props).Decode(target)
}

// Props decodes the object's "props" into target, a pointer to a map or to a struct with json tags.
// With no props it leaves target unchanged. A key that the struct lacks is an error, since it is probably a typo.
func (o *Object) Props(target any) error {
	if o.props == nil {
		return nil
	}
	return jsonfile.Value(scene.Describe(&o.Object, o.Label)+": props", o.props).Decode(target)
}

// Assets returns the meshes and textures that the level's objects show.
func (l *Level) Assets() *asset.Library { return &l.assets }

// MeshVisual returns the visual of a mesh that some object has as its "mesh", such as "models/kit.glb#Coin".
func (l *Level) MeshVisual(reference string) (scene.Visual, bool) {
	normalized, err := parseMeshReference(reference)
	entry := l.meshes.entriesByReference[normalized]
	if err != nil || entry == nil || !entry.isDrawn {
		return scene.Visual{}, false
	}
	return entry.visual, true
}

// MissingArt returns the meshes that Restore did not find with their recorded content.
// Objects that use them show their colliders.
func (l *Level) MissingArt() (references []string) {
	for _, entry := range l.meshes.entries {
		if entry.isArtMissing {
			references = append(references, entry.reference.String())
		}
	}
	return references
}
