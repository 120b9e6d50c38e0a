package extension

import (
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
)

// instanceData is one instance in a MultiMesh's buffer: a 3×4 transform by rows, and a color.
type instanceData [16]float32

// setTransform scales a mesh about its point center, and takes the rotation and position from transform.
func (d *instanceData) setTransform(transform *scene.Transform, scale, center geom.Vec3) {
	x, y, z := geom.V(scale.X, 0, 0), geom.V(0, scale.Y, 0), geom.V(0, 0, scale.Z)
	if transform.Rotation != geom.NoRotation() {
		x, y, z = transform.Rotation.Unit().Axes()
		x, y, z = x.Scale(scale.X), y.Scale(scale.Y), z.Scale(scale.Z)
	}
	origin := transform.Position
	if center != (geom.Vec3{}) {
		origin = origin.Sub(x.Scale(center.X)).Sub(y.Scale(center.Y)).Sub(z.Scale(center.Z))
	}
	d[0], d[1], d[2] = x.X, y.X, z.X
	d[4], d[5], d[6] = x.Y, y.Y, z.Y
	d[8], d[9], d[10] = x.Z, y.Z, z.Z
	d.setOrigin(origin)
}

func (d *instanceData) setOrigin(origin geom.Vec3) { d[3], d[7], d[11] = origin.X, origin.Y, origin.Z }

func (d *instanceData) origin() geom.Vec3 { return geom.V(d[3], d[7], d[11]) }

// transformBox returns the center and half size of the axis-aligned box about the transformed bounds.
func (d *instanceData) transformBox(bounds geom.Bounds) (center, halfSize geom.Vec3) {
	transform := d.toTransform()
	rows, point, half := &transform.Rows, bounds.Center(), bounds.Size().Scale(0.5)
	return geom.V(rows[0].Dot(point), rows[1].Dot(point), rows[2].Dot(point)).Add(transform.Origin),
		geom.V(rows[0].Abs().Dot(half), rows[1].Abs().Dot(half), rows[2].Abs().Dot(half))
}

func (d *instanceData) setColor(color [4]float32) { *(*[4]float32)(d[12:]) = color }

func (d *instanceData) toTransform() gd.Transform {
	rows := [3]geom.Vec3{geom.V(d[0], d[1], d[2]), geom.V(d[4], d[5], d[6]), geom.V(d[8], d[9], d[10])}
	return gd.Transform{Rows: rows, Origin: d.origin()}
}

// instanceSettings are the properties that all of a view's instances in the rendering server share.
type instanceSettings struct {
	scenario                gd.RID
	transform               gd.Transform
	isVisible, castsShadows bool
}

// instanceBatch is a MultiMesh and its instance in the rendering server. It is not a node, so no scene can save it.
type instanceBatch struct {
	buffer, uploadedBuffer []float32
	bounds                 geom.Bounds

	multimesh, instance    gd.RID
	mesh, material         gd.RID
	settings               instanceSettings
	capacity, visibleCount int
	idleUpdateCount        int
}

// addInstance takes the instance's bounding sphere.
func (b *instanceBatch) addInstance(data *instanceData, center geom.Vec3, radius float32) {
	b.addInstanceInBox(data, center, geom.V(radius, radius, radius))
}

func (b *instanceBatch) addInstanceInBox(data *instanceData, center, halfSize geom.Vec3) {
	if len(b.buffer) == 0 {
		b.bounds = geom.Bounds{Min: center, Max: center}
	}
	extendRange(&b.bounds.Min.X, &b.bounds.Max.X, center.X, halfSize.X)
	extendRange(&b.bounds.Min.Y, &b.bounds.Max.Y, center.Y, halfSize.Y)
	extendRange(&b.bounds.Min.Z, &b.bounds.Max.Z, center.Z, halfSize.Z)
	b.buffer = append(b.buffer, data[:]...)
}

// extendRange compares directly, since min and max cost more for their handling of NaN.
func extendRange(low, high *float32, center, radius float32) {
	if center-radius < *low {
		*low = center - radius
	}
	if center+radius > *high {
		*high = center + radius
	}
}

// flush uploads the instances that were added since the last flush, unless Godot already has the same ones.
func (b *instanceBatch) flush(server gd.Value, mesh, material gd.RID, settings instanceSettings) {
	if b.multimesh == 0 {
		b.multimesh, b.instance = server.Call("multimesh_create").RID(), server.Call("instance_create").RID()
	}
	count := len(b.buffer) / len(instanceData{})
	if count > b.capacity || count < b.capacity/4 {
		const transformFormat3D = 1
		b.capacity, b.visibleCount = count+count/8, -1
		server.Do("multimesh_allocate_data", b.multimesh, b.capacity, transformFormat3D, true)
	}
	if mesh != b.mesh || material != b.material {
		b.mesh, b.material, b.settings, b.uploadedBuffer = mesh, material, instanceSettings{}, b.uploadedBuffer[:0]
		server.Do("multimesh_set_mesh", b.multimesh, mesh)
		server.Do("instance_set_base", b.instance, b.multimesh)
		server.Do("instance_geometry_set_material_override", b.instance, material)
	}
	b.applySettings(server, settings)
	if !slices.Equal(b.buffer, b.uploadedBuffer) {
		server.Do("multimesh_set_custom_aabb", b.multimesh, gd.AABB{Position: b.bounds.Min, Size: b.bounds.Size()})
		length := b.capacity * len(instanceData{})
		b.buffer = slices.Grow(b.buffer, length-len(b.buffer))
		server.Do("multimesh_set_buffer", b.multimesh, b.buffer[:length])
	}
	b.setVisibleCount(server, count)
	b.buffer, b.uploadedBuffer, b.idleUpdateCount = b.uploadedBuffer[:0], b.buffer, 0
}

func (b *instanceBatch) applySettings(server gd.Value, settings instanceSettings) {
	if settings == b.settings {
		return
	}
	b.settings = settings
	server.Do("instance_set_scenario", b.instance, settings.scenario)
	server.Do("instance_set_transform", b.instance, settings.transform)
	server.Do("instance_set_visible", b.instance, settings.isVisible)
	server.Do("instance_geometry_set_cast_shadows_setting", b.instance, settings.castsShadows)
}

func (b *instanceBatch) setVisibleCount(server gd.Value, count int) {
	if count != b.visibleCount {
		b.visibleCount = count
		server.Do("multimesh_set_visible_instances", b.multimesh, count)
	}
}

func (b *instanceBatch) free(server gd.Value) {
	if b.multimesh != 0 {
		server.Do("free_rid", b.instance)
		server.Do("free_rid", b.multimesh)
	}
}
