package software

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// maxSmallRadius is the radius in samples up to which a box is ray-cast and has no grid, as in the debug adapter.
// Larger primitives are drawn first, from near to far, so that they occlude the rest.
const maxSmallRadius = 14

// The costs of assembling, in units of one triangle.
const (
	shapeCost    = 6
	boxFacesCost = 60
	instanceCost = 20
	shadowCost   = 20
)

// The most that one job has.
const (
	shapesPerJob   = 256
	clustersPerJob = 8
)

type jobKind uint8

const (
	shapesJob jobKind = iota
	largeShapesJob
	surfaceJob
	shadowsJob
)

// faceSet selects the sides of a surface's triangles that are drawn.
type faceSet uint8

const (
	frontFaces faceSet = 1 << iota
	backFaces
)

// job is geometry that one thread assembles.
type job struct {
	kind      jobKind
	faces     faceSet
	isBlended bool
	label     raster.Value
	// start and end are a range of the frame's shapes, or of the surface's clusters.
	start, end     int
	cost           int
	surface        *preparedSurface
	instance       *drawlist.MeshInstance
	shadowVertices []drawlist.ShadowVertex
}

// jobList is a pass's geometry in drawing order: opaque, then shadows, then transparent.
type jobList struct {
	frame     *raster.Frame
	meshes    *meshCache
	jobs      []job
	totalCost int

	list       drawlist.List
	largeItems []drawlist.Item
	largeOrder []largeItemKey
	ranges     []drawlist.IndexRange
}

type largeItemKey struct {
	depth float32
	index int32
}

func (l *jobList) build(objects []scene.Object, assets *asset.Library, isLit bool) error {
	frame := l.frame
	l.jobs, l.totalCost, l.largeItems = l.jobs[:0], 0, l.largeItems[:0]
	frame.Shapes, frame.Labels = frame.Shapes[:0], append(frame.Labels[:0], raster.Label{})
	options := drawlist.Options{Blending: frame.IsColor, Shadows: frame.IsColor && isLit}
	l.list.Build(objects, assets, &frame.View, options, l.addOpaqueItem)
	smallCount := len(frame.Shapes)
	l.addLargeItems()
	for _, group := range l.list.MeshGroups {
		l.addMeshGroup(group, assets)
	}
	l.addShapeJobs(shapesJob, 0, smallCount, shapeCost)
	for vertices := range slices.Chunk(l.list.ShadowVertices, 3*shapesPerJob) {
		l.addJob(job{kind: shadowsJob, shadowVertices: vertices, cost: len(vertices) / 3 * shadowCost})
	}
	l.addTransparentItems(assets)
	return l.meshes.decodeTextures()
}

func (l *jobList) addJob(added job) {
	l.jobs, l.totalCost = append(l.jobs, added), l.totalCost+added.cost
}

func (l *jobList) addOpaqueItem(item *drawlist.Item) {
	if item.PixelRadius > maxSmallRadius {
		l.largeItems = append(l.largeItems, *item)
	} else {
		l.appendShape(item)
	}
}

func (l *jobList) appendShape(item *drawlist.Item) {
	shapes := slices.Grow(l.frame.Shapes, 1)
	l.frame.Shapes = shapes[:len(shapes)+1]
	shape := &l.frame.Shapes[len(shapes)]
	shape.Shape, shape.Center, shape.Rotation = item.Shape, item.Center, item.Rotation
	shape.Color, shape.Label = item.Object.Color, l.addLabel(item.Object)
}

func (l *jobList) addLabel(object *scene.Object) raster.Value {
	if l.frame.IsColor {
		return 0
	}
	l.frame.Labels = append(l.frame.Labels, raster.Label{ID: object.ID, Class: object.SemanticClass})
	return raster.Value(len(l.frame.Labels) - 1)
}

func (l *jobList) addShapeJobs(kind jobKind, start, end, costPerShape int) {
	for ; start < end; start += shapesPerJob {
		count := min(end-start, shapesPerJob)
		l.addJob(job{kind: kind, start: start, end: start + count, cost: count * costPerShape})
	}
}

func (l *jobList) addLargeItems() {
	l.largeOrder = l.largeOrder[:0]
	for index := range l.largeItems {
		l.largeOrder = append(l.largeOrder, largeItemKey{-l.largeItems[index].Center.Z, int32(index)})
	}
	slices.SortFunc(l.largeOrder, func(a, b largeItemKey) int {
		if a.depth != b.depth {
			return cmp.Compare(a.depth, b.depth)
		}
		return cmp.Compare(a.index, b.index)
	})
	start := len(l.frame.Shapes)
	for _, key := range l.largeOrder {
		l.appendShape(&l.largeItems[key.index])
	}
	l.addShapeJobs(largeShapesJob, start, len(l.frame.Shapes), boxFacesCost)
}

func (l *jobList) addMeshGroup(group *drawlist.MeshGroup, assets *asset.Library) {
	for index := range group.Mesh.Surfaces {
		surface := &group.Mesh.Surfaces[index]
		if surface.IsBlended() && l.frame.IsColor {
			continue
		}
		template := job{surface: l.meshes.prepareSurface(surface, assets, l.frame.IsColor), faces: frontFaces}
		if surface.Material.DoubleSided {
			template.faces |= backFaces
		}
		for _, instance := range group.Instances {
			template.instance, template.label = instance, l.addLabel(instance.Object)
			l.addSurfaceJobs(template)
		}
	}
}

// addSurfaceJobs adds copies of template for the clusters of its surface that may be in view.
func (l *jobList) addSurfaceJobs(template job) {
	surface, indexCount := template.surface.Surface, len(template.surface.Indices)
	if surface.IsCulledInParts() {
		l.ranges = surface.AppendVisibleRanges(l.ranges[:0], template.instance, &l.frame.View)
	} else {
		l.ranges = append(l.ranges[:0], drawlist.IndexRange{End: indexCount})
	}
	template.kind = surfaceJob
	for _, part := range l.ranges {
		end := (part.End + indicesPerCluster - 1) / indicesPerCluster
		for start := max(part.Start/indicesPerCluster, template.end); start < end; start += clustersPerJob {
			template.start, template.end = start, min(start+clustersPerJob, end)
			template.cost = instanceCost + (min(template.end*indicesPerCluster, indexCount)-start*indicesPerCluster)/3
			l.addJob(template)
		}
	}
}

// addTransparentItems draws a double-sided surface's back faces first, which orders a convex mesh.
func (l *jobList) addTransparentItems(assets *asset.Library) {
	start := len(l.frame.Shapes)
	for index := range l.list.Transparent {
		item := &l.list.Transparent[index]
		if item.Surface == nil {
			l.appendShape(&item.Item)
			continue
		}
		l.addShapeJobs(shapesJob, start, len(l.frame.Shapes), shapeCost)
		start = len(l.frame.Shapes)
		surface := l.meshes.prepareSurface(item.Surface, assets, true)
		template := job{surface: surface, instance: item.Instance, isBlended: true}
		if item.Surface.Material.DoubleSided {
			template.faces = backFaces
			l.addSurfaceJobs(template)
		}
		template.faces = frontFaces
		l.addSurfaceJobs(template)
	}
	l.addShapeJobs(shapesJob, start, len(l.frame.Shapes), shapeCost)
}
