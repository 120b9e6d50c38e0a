package level

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// maxLabelBytes is below the scene's limit, so that a game can add tags.
const maxLabelBytes = scene.MaxLabelBytes - 24

// maxCoordinate is below scene.MaxMagnitude, so that a game can move objects.
const maxCoordinate = 1e7

// maxExtent is the limit on size times scale that collision detection supports.
const maxExtent = 1e8

// This compiles only if the longest list of objects fits a scene.
const _ = uint(scene.MaxObjects - jsonfile.MaxListItems)

// fieldError is an invalid field. Its JSON pointer is relative to the value being validated.
type fieldError struct {
	pointer string
	cause   error
}

func newFieldError(pointer, format string, args ...any) *fieldError {
	return &fieldError{pointer, fmt.Errorf(format, args...)}
}

// addPrefix makes the pointer relative to an enclosing value.
func (e *fieldError) addPrefix(format string, args ...any) *fieldError {
	return &fieldError{fmt.Sprintf(format, args...) + e.pointer, e.cause}
}

func findFirstError(candidates ...*fieldError) *fieldError {
	for _, candidate := range candidates {
		if candidate != nil {
			return candidate
		}
	}
	return nil
}

func computeMaxMagnitude(v geom.Vec3) float32 {
	v = v.Abs()
	return max(v.X, v.Y, v.Z)
}

func checkCoordinates(pointer string, v geom.Vec3) *fieldError {
	if computeMaxMagnitude(v) > maxCoordinate {
		return newFieldError(pointer, "each number must be within ±%g, not %v", maxCoordinate, v.Array())
	}
	return nil
}

func checkRange(pointer string, value, low, high float32) *fieldError {
	if value < low || value > high {
		return newFieldError(pointer, "%v is not between %v and %v", value, low, high)
	}
	return nil
}

// checkScaledExtent bounds the product of size and scale, since each factor can be in range when it is not.
func (o *Object) checkScaledExtent() *fieldError {
	extent := computeMaxMagnitude(o.Size.Abs().Add(o.MeshCenter.Abs()).Mul(o.Scale))
	for index := range o.Colliders {
		collider := &o.Colliders[index]
		size := collider.Size
		if geometry := collider.Geometry; geometry != nil {
			size = geometry.Bounds.Size().Add(geometry.Bounds.Center().Abs())
		}
		if collider.Transform == identityTransform {
			extent = max(extent, computeMaxMagnitude(size.Mul(o.Scale)))
			continue
		}
		reach := computeMaxMagnitude(size.Mul(collider.Scale)) + computeMaxMagnitude(collider.Position)
		extent = max(extent, geom.Mul(reach, computeMaxMagnitude(o.Scale)))
	}
	if extent > maxExtent {
		return newFieldError("/scale", "size times scale is %g m; the limit is %g", extent, maxExtent)
	}
	return nil
}
