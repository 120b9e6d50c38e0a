package software

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// surfaceDraw is the state of one job while its triangles are assembled.
type surfaceDraw struct {
	*job
	cluster       *cluster
	material      raster.Material
	materialIndex int32 // in the batch; raster.NoMaterial until a triangle needs it
	// isUniform means that a triangle whose vertices are equally bright has one value.
	isUniform bool
	// clockwiseFace is the side that a triangle shows if it looks clockwise.
	clockwiseFace faceSet
	style         triangleStyle
}

// setUpMaterial reports whether any of the surface can pass the alpha test.
func (d *surfaceDraw) setUpMaterial(isColor bool) bool {
	surface, material := d.surface, &d.material
	source := &surface.Material
	material.IsBlended, material.HasAlpha, material.Label = d.isBlended, surface.IsBlended(), d.label
	material.HasVertexColors = len(surface.Colors) > 0
	if !isColor || !surface.IsBlended() {
		material.AlphaThreshold = surface.AlphaThreshold()
	}
	if material.AlphaThreshold > 1 {
		return false
	}
	if surface.texture != nil {
		material.Sampler = raster.Sampler{
			Texture: surface.texture.decoded, WrapU: source.WrapU, WrapV: source.WrapV, IsNearest: source.Nearest,
		}
	}
	isTextured := material.Sampler.Texture != nil
	if !material.HasVertexColors && (!isTextured || material.Sampler.Texture.IsOpaque) {
		material.AlphaThreshold = 0
	}
	d.isUniform = material.AlphaThreshold == 0
	if isColor {
		material.Color = surface.MultiplyColor(d.instance.Object.Color)
		material.Levels = raster.EncodeColor(material.Color)
		d.isUniform = !isTextured && !material.HasVertexColors && !d.isBlended
	}
	return true
}

func (a *assembler) addSurface(job *job) {
	draw := surfaceDraw{job: job, materialIndex: raster.NoMaterial, clockwiseFace: backFaces}
	if !draw.setUpMaterial(a.frame.IsColor) {
		return
	}
	if job.instance.Mirrored {
		draw.clockwiseFace = frontFaces
	}
	matrix, transform := &job.instance.Matrix, &a.transform
	transform.Position, transform.HasNormals = *matrix, a.frame.IsColor && a.isLit && len(job.surface.Normals) > 0
	if transform.HasNormals {
		scale := matrix.NormalScale()
		transform.Normal.X, transform.Normal.Y = matrix.X.Scale(scale.X), matrix.Y.Scale(scale.Y)
		transform.Normal.Z = matrix.Z.Scale(scale.Z)
	}
	for index := job.start; index < job.end; index++ {
		draw.cluster = &job.surface.clusters[index]
		a.kernels.ProjectVertices(a.frame, transform, &draw.cluster.vertices, &a.vertices)
		a.addCluster(&draw)
	}
}

// addCluster culls the triangles that face away or contain no sample's center, which in a dense mesh is most of them.
func (a *assembler) addCluster(draw *surfaceDraw) {
	vertices := &a.vertices
	drawsClockwise, drawsCounterclockwise := draw.faces&draw.clockwiseFace != 0, draw.faces&^draw.clockwiseFace != 0
	var triangle raster.Triangle
	for index := range draw.cluster.triangles {
		corners := &draw.cluster.triangles[index]
		first, second, third := corners[0], corners[1], corners[2]
		triangle.X[0], triangle.X[1], triangle.X[2] = vertices.X[first], vertices.X[second], vertices.X[third]
		triangle.Y[0], triangle.Y[1], triangle.Y[2] = vertices.Y[first], vertices.Y[second], vertices.Y[third]
		if min(triangle.X[0], triangle.X[1], triangle.X[2]) == raster.NeedsClipping {
			a.addClippedTriangle(draw, corners)
			continue
		}
		bounds := triangle.ComputeBounds()
		if min(bounds.Right-bounds.Left, bounds.Bottom-bounds.Top) <= 0 {
			continue
		}
		area := triangle.ComputeArea()
		isDrawn := area > 0 && drawsClockwise || area < 0 && drawsCounterclockwise
		if !isDrawn {
			continue
		}
		bounds = a.clipToFrame(bounds)
		if bounds.IsEmpty() {
			continue
		}
		triangle.Nearness = [3]float32{vertices.Nearness[first], vertices.Nearness[second], vertices.Nearness[third]}
		a.setUpStyle(draw, corners, area > 0)
		a.addTriangle(&triangle, bounds, &draw.style)
	}
}

func (a *assembler) addClippedTriangle(draw *surfaceDraw, corners *[3]uint16) {
	first, second := a.vertices.GetPosition(corners[0]), a.vertices.GetPosition(corners[1])
	third, nearZ := a.vertices.GetPosition(corners[2]), -a.frame.View.Near
	if first.Z > nearZ && second.Z > nearZ && third.Z > nearZ {
		return
	}
	normal := second.Sub(first).Cross(third.Sub(first)).Unit()
	isClockwise := normal.Dot(first) > 0
	if a.frame.View.Orthographic {
		isClockwise = normal.Z < 0
	}
	if isClockwise && draw.faces&draw.clockwiseFace != 0 || !isClockwise && draw.faces&^draw.clockwiseFace != 0 {
		a.setUpStyle(draw, corners, isClockwise)
		a.addViewSpaceTriangle(first, second, third, &draw.style)
	}
}

// setUpStyle sets draw.style for a triangle of the current cluster.
func (a *assembler) setUpStyle(draw *surfaceDraw, corners *[3]uint16, isClockwise bool) {
	style, surface := &draw.style, draw.surface
	if draw.isUniform && !a.frame.IsColor {
		style.material, style.value = raster.NoMaterial, draw.label
		return
	}
	brightness := &style.attributes[0]
	a.computeBrightness(brightness, corners, isClockwise, isClockwise == (draw.clockwiseFace == frontFaces))
	if draw.isUniform && brightness[0] == brightness[1] && brightness[0] == brightness[2] {
		style.material, style.value = raster.NoMaterial, draw.material.Levels.ToPixel(brightness[0])
		style.attributeCount = 0
		return
	}
	if draw.materialIndex == raster.NoMaterial {
		draw.materialIndex = a.addMaterial(&draw.material)
	}
	style.material, style.attributeCount = draw.materialIndex, 1
	sources := draw.cluster.sourceIndices
	if draw.material.Sampler.Texture != nil {
		if len(surface.UVs) > 0 { // otherwise they stay 0
			for corner, index := range corners {
				uv := &surface.UVs[sources[index]]
				style.attributes[1][corner], style.attributes[2][corner] = uv[0], uv[1]
			}
		}
		style.attributeCount += 2
	}
	if draw.material.HasVertexColors {
		for corner, index := range corners {
			for channel, value := range &surface.Colors[sources[index]] {
				style.attributes[style.attributeCount+channel][corner] = geom.Clamp(value, 0, 1)
			}
		}
		style.attributeCount += 4
	}
}

// computeBrightness lights the visible side of a triangle. Without normals, the shading is flat.
func (a *assembler) computeBrightness(brightness *[3]float32, corners *[3]uint16, isClockwise, isFront bool) {
	if a.transform.HasNormals {
		side := &a.vertices.Brightness[1]
		if isFront {
			side = &a.vertices.Brightness[0]
		}
		brightness[0], brightness[1], brightness[2] = side[corners[0]], side[corners[1]], side[corners[2]]
		return
	}
	origin := a.vertices.GetPosition(corners[0])
	normal := a.vertices.GetPosition(corners[1]).Sub(origin).Cross(a.vertices.GetPosition(corners[2]).Sub(origin))
	length := normal.Len()
	if isClockwise {
		length = -length
	}
	flat := a.frame.Light.Ambient
	if scale := 1 / length; scale != 0 && geom.Abs(scale) < 1e30 { // false for a length that is 0, infinite or NaN
		flat = a.frame.Light.ComputeBrightness(normal.Scale(scale))
	}
	brightness[0], brightness[1], brightness[2] = flat, flat, flat
}
