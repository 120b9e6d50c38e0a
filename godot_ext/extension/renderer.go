package extension

import (
	"cmp"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// The error of an outline, in pixels. The finer one also keeps accurate the lines where shapes intersect.
const (
	coarseLODTolerance = 0.45
	fineLODTolerance   = 0.08
)

const (
	// cellSize is the side in meters of the cells that divide a mesh's instances into batches.
	// Godot culls whole batches, for each camera and each shadow map.
	cellSize = 32
	// modelRadiusFactor allows for the corners of a coarse model, which are outside its shape.
	modelRadiusFactor = 1.3
	// batchEvictionAge is the number of updates after which an empty batch is freed.
	batchEvictionAge = 120
)

// batchKey is what objects must share to be drawn in one batch.
type batchKey struct {
	meshKey
	cell [3]int32
}

// renderParameters is all that an update depends on besides the scene.
type renderParameters struct {
	camera        scene.Camera
	width, height int
	instanceSettings
	isExclusive, isUnlit, showsHUD bool
	lodTolerance                   float32
}

// sceneRenderer turns the shared draw list into MultiMesh batches.
type sceneRenderer struct {
	server             gd.Value
	albedoEncoder      albedoEncoder
	assets             *assetCache
	materials          *materialCache
	meshes             meshCache
	surfaceParts       map[*drawlist.Surface][]surfacePart
	opaqueBatches      map[batchKey]*instanceBatch
	transparentBatches []*instanceBatch // in drawing order
	list               drawlist.List

	// The state of the current update.
	parameters     *renderParameters
	view           drawlist.View
	skins          *skinRegistry
	lodSelector    drawlist.LODSelector
	batchesByModel map[drawlist.Model]*instanceBatch // a subset of opaqueBatches, with a key that is faster to hash
}

func newSceneRenderer(assets *assetCache) *sceneRenderer {
	server := gd.Singleton("RenderingServer").Retain()
	return &sceneRenderer{
		server: server, albedoEncoder: newAlbedoEncoder(server.Call("get_current_rendering_method").String()),
		assets: assets, materials: newMaterialCache(assets), meshes: meshCache{},
		surfaceParts:  map[*drawlist.Surface][]surfacePart{},
		opaqueBatches: map[batchKey]*instanceBatch{}, batchesByModel: map[drawlist.Model]*instanceBatch{},
	}
}

func (r *sceneRenderer) updateScene(state *scene.State, skins *skinRegistry, parameters *renderParameters) {
	r.parameters, r.skins, r.lodSelector = parameters, skins, drawlist.NewLODSelector(parameters.lodTolerance)
	r.view = drawlist.NewView(parameters.camera, parameters.width, parameters.height)
	clear(r.batchesByModel)
	options := drawlist.Options{Blending: true, KeepOutOfView: !parameters.isExclusive || parameters.castsShadows}
	if len(skins.byClass) > 0 {
		options.Skip = func(object *scene.Object) bool { return r.addSkinnedObject(object, state) }
	}
	r.list.Build(state.Objects(), &r.assets.meshes, &r.view, options, r.addOpaquePrimitive)
	for _, group := range r.list.MeshGroups {
		r.addMeshGroup(group)
	}
	r.flushTransparentItems()
	r.flushOpaqueBatches()
	r.meshes.evictMeshes(meshEvictionAge)
}

// addSkinnedObject reports whether a skin replaces the object's geometry. A material alone keeps a mesh asset's.
func (r *sceneRenderer) addSkinnedObject(object *scene.Object, state *scene.State) (isReplaced bool) {
	switch s := r.skins.findSkin(object.SemanticClass); {
	case s == nil || !s.hasScene && !s.hasMesh && object.Primitive == scene.Mesh:
		return false
	case s.hasScene:
		r.skins.updateSkinInstance(object, s, state)
	case !drawlist.IsInvisible(object, drawlist.BoundingRadius(object.Shape())):
		var data instanceData
		data.setColor(r.albedoEncoder.encodeColor(object.Color))
		key, radius := s.fitMesh(object, &data)
		r.getBatch(batchKey{meshKey: key}).addInstance(&data, data.origin(), radius)
	}
	return true
}

func (r *sceneRenderer) getBatch(key batchKey) *instanceBatch {
	batch := r.opaqueBatches[key]
	if batch == nil {
		batch = &instanceBatch{}
		r.opaqueBatches[key] = batch
	}
	return batch
}

func (r *sceneRenderer) fillPrimitive(data *instanceData, item *drawlist.Item) drawlist.Model {
	model, scale := r.lodSelector.SelectForItem(item, &r.view)
	data.setTransform(&item.Object.Transform, scale, geom.Vec3{})
	if item.Object.Primitive == scene.Mesh { // its asset is absent
		data.setOrigin(item.WorldCenter())
	}
	data.setColor(r.albedoEncoder.encodeColor(item.Object.Color))
	return model
}

func (r *sceneRenderer) addOpaquePrimitive(item *drawlist.Item) {
	var data instanceData
	model := r.fillPrimitive(&data, item)
	batch := r.batchesByModel[model]
	if batch == nil {
		batch = r.getBatch(batchKey{model: model})
		r.batchesByModel[model] = batch
	}
	batch.addInstance(&data, data.origin(), modelRadiusFactor*item.Radius)
}

// fillMeshInstance returns the key of the instance's mesh, without a surface.
func (r *sceneRenderer) fillMeshInstance(data *instanceData, instance *drawlist.MeshInstance) meshKey {
	object := instance.Object
	// The draw list's matrix has no zero scale, which would leave normals undefined.
	matrix, scale := &instance.Matrix, object.Scale
	if scale.X == 0 || scale.Y == 0 || scale.Z == 0 {
		copySign := func(axis geom.Vec3, sign float32) float32 {
			return float32(math.Copysign(float64(axis.Len()), float64(sign)))
		}
		scale = geom.V(copySign(matrix.X, scale.X), copySign(matrix.Y, scale.Y), copySign(matrix.Z, scale.Z))
	}
	data.setTransform(&object.Transform, scale, geom.Vec3{})
	key := meshKey{isMirrored: instance.Mirrored, skin: r.skins.findSkin(object.SemanticClass)}
	encoder := albedoEncoder{} // the mesh shader multiplies linear colors
	if key.skin != nil {
		encoder = r.albedoEncoder
	}
	data.setColor(encoder.encodeColor(object.Color))
	return key
}

func (r *sceneRenderer) addMeshGroup(group *drawlist.MeshGroup) {
	// In this order a batch does not depend on the camera, so a static one is uploaded once.
	slices.SortFunc(group.Instances, func(a, b *drawlist.MeshInstance) int {
		return cmp.Compare(a.Object.ID, b.Object.ID)
	})
	for _, instance := range group.Instances {
		var data instanceData
		key, center := batchKey{meshKey: r.fillMeshInstance(&data, instance)}, instance.WorldCenter()
		for axis, coordinate := range center.Array() {
			key.cell[axis] = int32(math.Round(float64(coordinate) / cellSize))
		}
		for index := range group.Mesh.Surfaces {
			key.surface = &group.Mesh.Surfaces[index]
			switch {
			case key.surface.IsBlended():
			case shouldSplit(key.surface):
				r.addSurfaceParts(key, &data)
			default:
				r.getBatch(key).addInstance(&data, center, instance.Radius)
			}
		}
	}
}

func (r *sceneRenderer) addSurfaceParts(key batchKey, data *instanceData) {
	if r.surfaceParts[key.surface] == nil {
		r.surfaceParts[key.surface] = splitSurface(key.surface)
	}
	parts := r.surfaceParts[key.surface]
	for index := range parts {
		key.part = &parts[index]
		center, halfSize := data.transformBox(key.part.bounds)
		r.getBatch(key).addInstanceInBox(data, center, halfSize)
	}
}

func (r *sceneRenderer) flushBatch(batch *instanceBatch, key meshKey, isBlended bool) {
	var material gd.RID
	if key.skin != nil && (key.skin.materialRID != 0 || key.skin.usesMeshMaterials) {
		material = key.skin.materialRID
	} else {
		material = r.materials.getMaterial(materialKey{key.surface, key.isMirrored, r.parameters.isUnlit, isBlended})
	}
	settings := r.parameters.instanceSettings
	settings.castsShadows = settings.castsShadows && !isBlended
	gd.Scope(func() { batch.flush(r.server, r.meshes.getMesh(key), material, settings) })
}

func (r *sceneRenderer) flushOpaqueBatches() {
	for key, batch := range r.opaqueBatches {
		switch {
		case len(batch.buffer) > 0:
			r.flushBatch(batch, key.meshKey, false)
		case batch.idleUpdateCount < batchEvictionAge:
			batch.idleUpdateCount++
			batch.setVisibleCount(r.server, 0)
		default:
			batch.free(r.server)
			delete(r.opaqueBatches, key)
		}
	}
}

// flushTransparentItems puts each run of items with one mesh in a batch. Godot orders transparent instances by
// distance, so each batch gets a smaller one than the last: that of its first item where possible, for the sake
// of the project's own transparent nodes.
func (r *sceneRenderer) flushTransparentItems() {
	batchCount, distance := 0, float32(math.Inf(1))
	originDistance := r.measureDistance(r.view.ToViewSpace(geom.Vec3{}))
	var batch *instanceBatch
	var runKey meshKey
	flushRun := func() {
		if batch != nil {
			r.flushBatch(batch, runKey, true)
			r.server.Do("instance_set_pivot_data", batch.instance, originDistance-distance, false)
		}
	}
	for index := range r.list.Transparent {
		item := &r.list.Transparent[index]
		var data instanceData
		var key meshKey
		center, radius := item.WorldCenter(), modelRadiusFactor*item.Radius
		if item.Instance != nil {
			key, radius = r.fillMeshInstance(&data, item.Instance), item.Instance.Radius
			key.surface = item.Surface
		} else {
			key.model = r.fillPrimitive(&data, &item.Item)
		}
		if batch == nil || key != runKey {
			flushRun()
			if batchCount == len(r.transparentBatches) {
				r.transparentBatches = append(r.transparentBatches, &instanceBatch{})
			}
			batch, runKey = r.transparentBatches[batchCount], key
			batchCount++
			itemDistance := min(distance, r.measureDistance(item.Center))
			distance = itemDistance - 1e-5*(1+geom.Abs(itemDistance)+r.view.Eye.Len())
		}
		batch.addInstance(&data, center, radius)
	}
	flushRun()
	r.freeTransparentBatches(batchCount)
}

// measureDistance returns the distance by which Godot sorts a point in view space.
func (r *sceneRenderer) measureDistance(point geom.Vec3) float32 {
	if r.view.Orthographic {
		return -point.Z
	}
	return point.Len()
}

func (r *sceneRenderer) freeTransparentBatches(firstIndex int) {
	for _, batch := range r.transparentBatches[firstIndex:] {
		batch.free(r.server)
	}
	r.transparentBatches = slices.Delete(r.transparentBatches, firstIndex, len(r.transparentBatches))
}

// computeNearPlane returns a near plane that clips nothing of the last update and gives distant objects more depth
// precision. It moves rarely and stays well before the objects, since the shadow cascades start at it.
func (r *sceneRenderer) computeNearPlane() float32 {
	_, exponent := math.Frexp(float64(r.list.NearestDepth / 16))
	if r.view.Orthographic || r.list.NearestDepth <= 0 {
		return r.view.Near
	}
	return max(r.view.Near, float32(math.Ldexp(0.5, exponent)))
}

// clear frees the batches, meshes and materials, which refer to skins and assets.
func (r *sceneRenderer) clear() {
	r.freeTransparentBatches(0)
	for _, batch := range r.opaqueBatches {
		batch.free(r.server)
	}
	clear(r.opaqueBatches)
	clear(r.surfaceParts)
	r.meshes.evictMeshes(0)
	r.materials.clearMaterials()
	r.list = drawlist.List{}
}

func (r *sceneRenderer) free() {
	r.clear()
	r.materials.free()
	r.server.Release()
}
