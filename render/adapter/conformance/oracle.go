package conformance

import (
	"math"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
)

type vector [3]float64

func toVector(v [3]float32) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func toRGB(color [4]float32) vector { return toVector([3]float32(color[:3])) }

func (v vector) dot(w vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

func (v vector) cross(w vector) vector {
	return vector{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

func (v vector) multiply(w vector) vector { return vector{v[0] * w[0], v[1] * w[1], v[2] * w[2]} }

func (v vector) addScaled(w vector, factor float64) vector {
	return vector{v[0] + factor*w[0], v[1] + factor*w[1], v[2] + factor*w[2]}
}

// rotateVector rotates v by quaternion, or with a sign of -1 by its inverse, using Rodrigues' formula.
func rotateVector(v vector, quaternion [4]float32, sign float64) vector {
	axis := toVector([3]float32(quaternion[:3]))
	length := math.Sqrt(axis.dot(axis))
	if length == 0 {
		return v
	}
	axis = vector{}.addScaled(axis, 1/length)
	sin, cos := math.Sincos(sign * 2 * math.Atan2(length, float64(quaternion[3])))
	return vector{}.addScaled(v, cos).addScaled(axis.cross(v), sin).addScaled(axis, axis.dot(v)*(1-cos))
}

// localView is the camera in the unscaled space of one object, with the center of its bounds as the origin.
type localView struct {
	object        *scene.Object
	mesh          *asset.Mesh // nil for a primitive, and for a mesh that is drawn as its bounding box
	eye           vector
	axes          [3]vector
	radiusSquared float64 // of a sphere that contains the object
}

// oracle computes what a pixel should show from the text of the contract, in float64, with none of the product's
// geometry code.
type oracle struct {
	camera   scene.Camera
	views    []localView
	textures textureSampler
}

func newOracle(camera scene.Camera, objects []scene.Object, assets *asset.Library) *oracle {
	o := &oracle{camera: camera, textures: textureSampler{assets: assets}}
	for index := range objects {
		object := &objects[index]
		if object.Color.A <= 0 || object.Hidden {
			continue
		}
		toLocal := func(world vector) vector {
			local := rotateVector(world, object.Rotation.Array(), -1)
			for axis, factor := range toVector(object.Scale.Array()) {
				local[axis] /= math.Copysign(math.Max(math.Abs(factor), 1e-4), factor)
			}
			return local
		}
		size := toVector(object.Size.Array())
		view := localView{object: object, mesh: assets.Mesh(object.Mesh)}
		view.radiusSquared = (size.dot(size) + size[0]*size[0]) / 4
		view.eye = toLocal(toVector(camera.Position.Array()).addScaled(toVector(object.Position.Array()), -1))
		view.eye = view.eye.addScaled(toVector(object.MeshCenter.Array()), -1)
		for axis, direction := range []vector{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
			view.axes[axis] = toLocal(rotateVector(direction, camera.Rotation.Array(), 1))
		}
		o.views = append(o.views, view)
	}
	return o
}

// rayHit is the nearest surface along a ray. If there is none, object is nil and depth is +Inf.
type rayHit struct {
	object  *scene.Object
	surface *asset.Surface // nil for a primitive
	depth   float64
	color   vector
	// isAmbiguous means that a depth buffer's precision or a texture filter could give another result.
	isAmbiguous bool
}

// hitCollector keeps the nearest of the hits within the camera's depth range.
type hitCollector struct {
	near, far   float64
	nearest     rayHit
	secondDepth float64
}

func (c *hitCollector) add(hit rayHit) {
	if hit.depth < c.near || hit.depth > c.far {
		return
	}
	c.secondDepth = math.Min(c.secondDepth, math.Max(hit.depth, c.nearest.depth))
	if hit.depth < c.nearest.depth {
		c.nearest = hit
	}
}

// castRay takes a point of the image, in pixels from its top left corner.
func (o *oracle) castRay(x, y float64) rayHit {
	halfHeight, isOrthographic := float64(o.camera.OrthographicHeight)/2, o.camera.OrthographicHeight > 0
	if !isOrthographic {
		halfHeight = math.Tan(float64(o.camera.VerticalFovDeg) * math.Pi / 360)
	}
	right, up := (x-width/2.0)*halfHeight/(height/2.0), (height/2.0-y)*halfHeight/(height/2.0)
	hits := hitCollector{float64(o.camera.Near), float64(o.camera.Far), rayHit{depth: math.Inf(1)}, math.Inf(1)}
	for index := range o.views {
		// This is scalar code because most rays end here, at the bounding sphere.
		view := &o.views[index]
		a, b, back := &view.axes[0], &view.axes[1], &view.axes[2]
		offsetX, offsetY, offsetZ := a[0]*right+b[0]*up, a[1]*right+b[1]*up, a[2]*right+b[2]*up
		ox, oy, oz, dx, dy, dz := view.eye[0], view.eye[1], view.eye[2], -back[0], -back[1], -back[2]
		if isOrthographic {
			ox, oy, oz = ox+offsetX, oy+offsetY, oz+offsetZ
		} else {
			dx, dy, dz = dx+offsetX, dy+offsetY, dz+offsetZ
		}
		projection, tangentSquared := dx*ox+dy*oy+dz*oz, ox*ox+oy*oy+oz*oz-view.radiusSquared
		if projection*projection < tangentSquared*(dx*dx+dy*dy+dz*dz) {
			continue
		}
		origin, direction := vector{ox, oy, oz}, vector{dx, dy, dz}
		if view.mesh != nil {
			o.intersectMesh(&hits, view, origin, direction)
			continue
		}
		depth := intersectPrimitive(view.object, origin, direction)
		hits.add(rayHit{object: view.object, depth: depth, color: toRGB(view.object.Color.Array())})
	}
	hits.nearest.isAmbiguous = hits.nearest.isAmbiguous || hits.secondDepth < hits.nearest.depth*1.001
	return hits.nearest
}

// intersectPrimitive returns the t at which origin + t*direction enters the object, or +Inf. A mesh counts as a box.
func intersectPrimitive(object *scene.Object, origin, direction vector) float64 {
	half := vector{}.addScaled(toVector(object.Size.Abs().Array()), 0.5)
	switch object.Primitive {
	case scene.Sphere:
		return intersectEllipsoid(half, origin, direction)
	case scene.Capsule:
		radius, stem := half[0], half[1]-half[0]
		if stem <= 0 {
			return intersectEllipsoid(vector{radius, half[1], radius}, origin, direction)
		}
		t := intersectEllipsoid(vector{radius, math.Inf(1), radius}, origin, direction)
		if !(math.Abs(origin[1]+t*direction[1]) <= stem) {
			t = math.Inf(1)
		}
		for _, end := range []float64{-stem, stem} {
			endOrigin := origin.addScaled(vector{0, 1, 0}, -end)
			t = math.Min(t, intersectEllipsoid(vector{radius, radius, radius}, endOrigin, direction))
		}
		return t
	case scene.Plane:
		half[1] = 0
	}
	t := math.Inf(1)
	for axis := range half {
		crossing := (-math.Copysign(half[axis], direction[axis]) - origin[axis]) / direction[axis]
		point, a, b := origin.addScaled(direction, crossing), (axis+1)%3, (axis+2)%3
		if math.Abs(point[a]) <= half[a] && math.Abs(point[b]) <= half[b] {
			t = math.Min(t, crossing)
		}
	}
	return t
}

func intersectEllipsoid(radii, origin, direction vector) float64 {
	for axis, radius := range radii {
		origin[axis] /= radius
		direction[axis] /= radius
	}
	a, b, c := direction.dot(direction), origin.dot(direction), origin.dot(origin)-1
	if t := (-b - math.Sqrt(b*b-a*c)) / a; !math.IsNaN(t) {
		return t
	}
	return math.Inf(1)
}

// pixelSample is the hit at a pixel's center, and the range of depths within half a pixel of it.
type pixelSample struct {
	rayHit
	minDepth, maxDepth float64
}

// samplePixel also reports whether the whole area within half a pixel shows one surface of one object.
func (o *oracle) samplePixel(x, y int) (sample pixelSample, isCertain bool) {
	centerX, centerY := float64(x)+0.5, float64(y)+0.5
	center := o.castRay(centerX, centerY)
	sample, isCertain = pixelSample{center, center.depth, center.depth}, !center.isAmbiguous
	for step := 0; step < 8 && isCertain; step++ {
		sin, cos := math.Sincos(float64(step) * math.Pi / 4)
		edge := o.castRay(centerX+cos/2, centerY+sin/2)
		sample.minDepth, sample.maxDepth = math.Min(sample.minDepth, edge.depth), math.Max(sample.maxDepth, edge.depth)
		isCertain = edge.object == center.object && edge.surface == center.surface
	}
	return sample, isCertain
}

// encodeSRGB returns the 8-bit sRGB value of a linear one, before rounding.
func encodeSRGB(linear float64) float64 {
	if linear <= 0.0031308 {
		return 255 * 12.92 * linear
	}
	return 255 * (1.055*math.Pow(linear, 1/2.4) - 0.055)
}

func decodeSRGB(code uint8) float64 {
	value := float64(code) / 255
	if value <= 0.04045 {
		return value / 12.92
	}
	return math.Pow((value+0.055)/1.055, 2.4)
}
