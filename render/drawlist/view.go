package drawlist

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// View is a camera and an image size. View space has the camera at the origin, looking along -Z. Objects are
// converted to it on the CPU, where the subtraction is exact, so distance from the origin costs no precision.
type View struct {
	Eye          geom.Vec3
	Near, Far    float32
	Orthographic bool
	// HalfWidth and HalfHeight are in pixels.
	HalfWidth, HalfHeight float32
	// Focal is the pixels that one meter spans at a depth of one meter, or at any depth in an orthographic view.
	Focal float32
	// MarginX and MarginY are the secants of half the field of view.
	MarginX, MarginY float32

	inverseRotation geom.Quat
	right, up, back geom.Vec3
	// At a given depth, the frustum's half width is depth*slopeX + extentX. One of the two terms is zero.
	slopeX, slopeY, extentX, extentY float32
}

// NewView returns the view of camera for an image of width by height pixels.
func NewView(camera scene.Camera, width, height int) View {
	rotation, aspect := camera.Rotation.Unit(), float32(width)/float32(height)
	v := View{
		Eye: camera.Position, Near: camera.Near, Far: camera.Far, Orthographic: camera.OrthographicHeight > 0,
		HalfWidth: float32(width) / 2, HalfHeight: float32(height) / 2, inverseRotation: rotation.Inverse(),
	}
	v.right, v.up, v.back = rotation.Axes()
	if v.Orthographic {
		v.extentY = camera.OrthographicHeight / 2
		v.extentX, v.Focal = v.extentY*aspect, v.HalfHeight/v.extentY
	} else {
		sin, cos := geom.SinCos(geom.Radians(float64(camera.VerticalFovDeg) / 2))
		v.slopeY = sin / cos
		v.slopeX, v.Focal = v.slopeY*aspect, v.HalfHeight/v.slopeY
	}
	v.MarginX, v.MarginY = geom.V(1, v.slopeX, 0).Len(), geom.V(1, v.slopeY, 0).Len()
	return v
}

// RotateToView converts a direction from world space to view space.
func (v *View) RotateToView(direction geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: direction.Dot(v.right), Y: direction.Dot(v.up), Z: direction.Dot(v.back)}
}

// ToViewSpace converts a point from world space to view space.
func (v *View) ToViewSpace(point geom.Vec3) geom.Vec3 { return v.RotateToView(point.Sub(v.Eye)) }

// IsSphereVisible reports whether a sphere in view space may intersect the frustum.
func (v *View) IsSphereVisible(center geom.Vec3, radius float32) bool {
	depth := -center.Z
	return depth+radius >= v.Near && depth-radius <= v.Far &&
		geom.Abs(center.X) <= geom.Mul(depth, v.slopeX)+v.extentX+geom.Mul(radius, v.MarginX) &&
		geom.Abs(center.Y) <= geom.Mul(depth, v.slopeY)+v.extentY+geom.Mul(radius, v.MarginY)
}

// computeFrustum returns the visible volume in view space.
func (v *View) computeFrustum() convexVolume {
	return convexVolume{
		{geom.V(0, 0, -1), -v.Near}, {geom.V(0, 0, 1), v.Far},
		{geom.V(1, 0, -v.slopeX), v.extentX}, {geom.V(-1, 0, -v.slopeX), v.extentX},
		{geom.V(0, 1, -v.slopeY), v.extentY}, {geom.V(0, -1, -v.slopeY), v.extentY},
	}
}

// pixelRadius returns the approximate radius on screen of a sphere in view space: +Inf if it reaches the camera.
func (v *View) pixelRadius(center geom.Vec3, radius float32) float32 {
	if v.Orthographic {
		return radius * v.Focal
	}
	if nearest := -center.Z - radius; nearest > v.Near {
		return radius * v.Focal / nearest
	}
	return float32(math.Inf(1))
}

// scaleAt returns the pixels that one meter spans at a depth.
func (v *View) scaleAt(depth float32) float32 {
	if v.Orthographic {
		return v.Focal
	}
	return v.Focal / depth
}

// maxScaleIn returns the most pixels that a meter spans within a sphere in view space, including perspective stretch.
func (v *View) maxScaleIn(center geom.Vec3, radius float32) float32 {
	nearest := max(-center.Z-radius, v.Near)
	x := min((geom.Abs(center.X)+radius)/nearest, v.slopeX)
	y := min((geom.Abs(center.Y)+radius)/nearest, v.slopeY)
	return v.scaleAt(nearest) * geom.V(x, y, 1).Len()
}

// Project returns the pixel coordinates, from the top left, of a point in world space, and whether it is in view.
func (v *View) Project(point geom.Vec3) (x, y float32, visible bool) {
	position := v.ToViewSpace(point)
	scale := v.scaleAt(-position.Z)
	x, y = v.HalfWidth+geom.Mul(position.X, scale), v.HalfHeight-geom.Mul(position.Y, scale)
	return x, y, v.IsSphereVisible(position, 0)
}

// Unproject returns the ray in world space through pixel coordinates. At a given depth it is at
// origin + depth*direction.
func (v *View) Unproject(x, y float32) (origin, direction geom.Vec3) {
	offset := v.right.Scale((x - v.HalfWidth) / v.Focal).Add(v.up.Scale((v.HalfHeight - y) / v.Focal))
	if v.Orthographic {
		return v.Eye.Add(offset), v.back.Scale(-1)
	}
	return v.Eye, offset.Sub(v.back)
}

// screenBounds is a rectangle in pixels, from the top left of the image.
type screenBounds struct{ left, top, right, bottom float32 }

func (a *screenBounds) overlaps(b *screenBounds) bool {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

// computeScreenBounds returns a rectangle that contains the item, and half the item's extent in depth.
func (v *View) computeScreenBounds(item *Item) (bounds screenBounds, halfDepth float32) {
	inverse := item.Rotation.Inverse()
	getSupport := func(x, y, z float32) float32 { return item.Shape.Reach(inverse.Rotate(geom.V(x, y, z))) }
	depth, halfDepth := -item.Center.Z, getSupport(0, 0, 1)
	var slopeX, slopeY float32
	if !v.Orthographic {
		if depth-halfDepth <= v.Near {
			return screenBounds{0, 0, 2 * v.HalfWidth, 2 * v.HalfHeight}, halfDepth
		}
		slopeX, slopeY = item.Center.X/depth, item.Center.Y/depth
	}
	scale, maxScale := v.scaleAt(depth), v.scaleAt(depth-halfDepth)
	x, y := v.HalfWidth+geom.Mul(item.Center.X, scale), v.HalfHeight-geom.Mul(item.Center.Y, scale)
	spreadX := geom.Mul(getSupport(1, 0, slopeX), maxScale) + 1
	spreadY := geom.Mul(getSupport(0, 1, slopeY), maxScale) + 1
	return screenBounds{x - spreadX, y - spreadY, x + spreadX, y + spreadY}, halfDepth
}

// estimateScreenBounds is a cheaper and looser computeScreenBounds, from the bounding sphere.
func (v *View) estimateScreenBounds(item *Item) screenBounds {
	if item.PixelRadius > v.HalfHeight {
		bounds, _ := v.computeScreenBounds(item)
		return bounds
	}
	scale := v.scaleAt(-item.Center.Z)
	x, y := v.HalfWidth+geom.Mul(item.Center.X, scale), v.HalfHeight-geom.Mul(item.Center.Y, scale)
	spreadX, spreadY := geom.Mul(item.PixelRadius, v.MarginX)+1, geom.Mul(item.PixelRadius, v.MarginY)+1
	return screenBounds{x - spreadX, y - spreadY, x + spreadX, y + spreadY}
}
