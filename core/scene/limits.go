package scene

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sequa-engine/sequa/core/geom"
)

// Limits of a scene.
const (
	MaxObjects     = 1_000_000
	MaxMagnitude   = 1e9  // of any number: products of two stay far from overflow
	MaxLabelBytes  = 1024 // an object's name and tags together
	MaxVariables   = 4096
	MaxHUDElements = 1024
	MaxNameBytes   = 128  // of a variable or a HUD element
	MaxTextBytes   = 1024 // of a string variable or a HUD template
	MaxHUDSize     = 4 * HUDUnitsPerHeight
)

// isInRange is false for NaN too.
func isInRange(value float32) bool { return geom.Abs(value) <= MaxMagnitude }

func isVecInRange(v geom.Vec3) bool { return isInRange(v.X) && isInRange(v.Y) && isInRange(v.Z) }

func newRangeError(field string, value any) error {
	return fmt.Errorf("%s %v is not finite or is beyond ±%g", field, value, MaxMagnitude)
}

func checkVec(field string, v geom.Vec3) error {
	if !isVecInRange(v) {
		return newRangeError(field, v.Array())
	}
	return nil
}

// Check returns an error if t holds a number that no adapter could draw.
func (t *Transform) Check() error {
	q := t.Rotation
	switch {
	case !isVecInRange(t.Position):
		return newRangeError("position", t.Position.Array())
	case !isVecInRange(geom.V(q.X, q.Y, q.Z)) || !isInRange(q.W):
		return newRangeError("rotation", q.Array())
	case !isVecInRange(t.Scale):
		return newRangeError("scale", t.Scale.Array())
	}
	return nil
}

// Check returns an error if v holds a value that no adapter could draw.
func (v *Visual) Check() error {
	switch {
	case v.Primitive > Mesh:
		return fmt.Errorf("%v is unknown", v.Primitive)
	case !isVecInRange(v.Size):
		return newRangeError("size", v.Size.Array())
	case !isVecInRange(v.MeshCenter):
		return newRangeError("mesh center", v.MeshCenter.Array())
	case v.Primitive != Mesh && (!v.Mesh.IsZero() || v.MeshCenter != geom.Vec3{}):
		return fmt.Errorf("a %v cannot have mesh %v; clear Mesh and MeshCenter", v.Primitive, v.Mesh)
	}
	return v.Color.check()
}

func (c Color) check() error {
	if !isVecInRange(geom.V(c.R, c.G, c.B)) || !isInRange(c.A) {
		return newRangeError("color", c.Array())
	}
	return nil
}

// Check returns an error if c has no valid projection.
func (c *Camera) Check() error {
	switch {
	case !(c.VerticalFovDeg > 0 && c.VerticalFovDeg < 180):
		return fmt.Errorf("verticalFovDeg %v is not between 0 and 180", c.VerticalFovDeg)
	case !(c.Near > 0 && c.Near < c.Far && isInRange(c.Far)):
		return fmt.Errorf("near %v and far %v do not satisfy 0 < near < far <= %g", c.Near, c.Far, MaxMagnitude)
	case !(c.OrthographicHeight >= 0 && isInRange(c.OrthographicHeight)):
		return fmt.Errorf("orthographicHeight %v is not between 0 and %g", c.OrthographicHeight, MaxMagnitude)
	}
	return c.Transform.Check()
}

// Check returns an error if l cannot be sent.
func (l Label) Check() error { return l.CheckWithin(MaxLabelBytes) }

// CheckWithin is Check with a lower limit on the size.
func (l Label) CheckWithin(maxBytes int) error {
	size := len(l.Name)
	for _, tag := range l.Tags {
		size += 1 + len(tag)
	}
	invalidIndex := slices.IndexFunc(l.Tags, func(tag string) bool { return tag == "" || !isPlainText(tag) })
	switch {
	case size > maxBytes:
		return fmt.Errorf("a name and its tags take %d bytes; the limit is %d", size, maxBytes)
	case !isPlainText(l.Name):
		return fmt.Errorf("name %.40q must be UTF-8 with no NUL", l.Name)
	case invalidIndex >= 0:
		return fmt.Errorf("tag %.40q must be UTF-8 with no NUL, and cannot be empty", l.Tags[invalidIndex])
	}
	return nil
}

func isPlainText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }
