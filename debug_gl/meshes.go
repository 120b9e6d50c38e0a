package debuggl

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/srgb"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// meshInstance is the per-instance attributes of mesh.vert.
type meshInstance struct {
	axes [3]struct {
		direction   geom.Vec3
		normalScale float32
	}
	origin      geom.Vec3
	alphaCutoff float32
	payload     [4]uint32
}

// The locations of mesh.vert's attributes, from the last per-instance one.
const (
	meshPayloadLocation = 4 + iota
	positionLocation
	normalLocation
	uvLocation
	colorLocation
)

// surfaceBuffers is a surface in GL's memory, with the macros of mesh.vert that it needs.
type surfaceBuffers struct {
	streamArray
	// coverageMacros are for the buffers other than color.
	colorMacros, coverageMacros string
}

// meshPainter draws meshes with the current view and output of a painter.
type meshPainter struct {
	painter  *painter
	surfaces map[*drawlist.Surface]*surfaceBuffers
	textures textureCache
	pending  []meshInstance // of the bound surface, for one instanced draw
	ranges   []drawlist.IndexRange
	// Encoding is slow and consecutive instances mostly have one color, so the last result is kept.
	linearColor, encodedColor scene.Color
}

func newMeshPainter(owner *painter) meshPainter {
	return meshPainter{painter: owner, surfaces: map[*drawlist.Surface]*surfaceBuffers{}, textures: newTextureCache()}
}

func uploadSurface(surface *drawlist.Surface, hasTexture bool) *surfaceBuffers {
	buffers := &surfaceBuffers{streamArray: newStreamArray(meshPayloadLocation+1, meshPayloadLocation, 1)}
	createStaticBuffer(gl.ELEMENT_ARRAY_BUFFER, surface.SortedIndices())
	uploadAttribute(positionLocation, 3, surface.Positions)
	uploadAttribute(normalLocation, 3, surface.Normals)
	uploadAttribute(uvLocation, 2, surface.UVs)
	uploadAttribute(colorLocation, 4, surface.Colors)

	selectMacro := func(macro string, isDefined bool) string {
		if isDefined {
			return " " + macro
		}
		return ""
	}
	material := &surface.Material
	alphaSources := selectMacro("TEXTURE", hasTexture) + selectMacro("VERTEX_COLORS", len(surface.Colors) > 0)
	buffers.colorMacros = alphaSources + selectMacro("NORMALS", len(surface.Normals) > 0) +
		selectMacro("DOUBLE_SIDED", material.DoubleSided && len(surface.Normals) > 0) +
		selectMacro("ALPHA_TEST", material.AlphaMode == asset.Mask) + selectMacro("ALPHA_BLEND", surface.IsBlended())
	buffers.coverageMacros = selectMacro("ALPHA_TEST"+alphaSources, material.AlphaMode != asset.Opaque)
	return buffers
}

func uploadAttribute[Value any](location uint32, componentCount int32, values []Value) {
	if len(values) > 0 {
		createStaticBuffer(gl.ARRAY_BUFFER, values)
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribPointerWithOffset(location, componentCount, gl.FLOAT, false, 0, 0)
	}
}

// bindSurface selects the program and the texture of a surface, which is uploaded on first use.
func (m *meshPainter) bindSurface(surface *drawlist.Surface, assets *asset.Library) (*surfaceBuffers, error) {
	hasTexture := assets.Texture(surface.Material.Texture) != nil
	buffers := m.surfaces[surface]
	if buffers == nil {
		buffers = uploadSurface(surface, hasTexture)
		m.surfaces[surface] = buffers
	}
	macros := buffers.coverageMacros
	if m.painter.buffer == adapter.Color {
		macros = buffers.colorMacros
	}
	if hasTexture && macros != "" {
		if err := m.textures.bindTexture(&surface.Material, assets); err != nil {
			return nil, err
		}
	}
	return buffers, m.painter.useProgram("mesh", "", macros)
}

// setCulling culls face, which is gl.FRONT or gl.BACK, or nothing for gl.NONE.
func setCulling(face uint32, isMirrored bool) {
	if isMirrored { // the image is upside down, which reverses the winding once
		gl.FrontFace(gl.CCW)
	} else {
		gl.FrontFace(gl.CW)
	}
	if face == gl.NONE {
		gl.Disable(gl.CULL_FACE)
	} else {
		gl.Enable(gl.CULL_FACE)
		gl.CullFace(face)
	}
}

func (m *meshPainter) drawGroups(groups []*drawlist.MeshGroup, assets *asset.Library) error {
	defer gl.Disable(gl.CULL_FACE)
	for _, group := range groups {
		for index := range group.Mesh.Surfaces {
			surface := &group.Mesh.Surfaces[index]
			if surface.IsBlended() && m.painter.buffer == adapter.Color {
				continue
			}
			buffers, err := m.bindSurface(surface, assets)
			if err != nil {
				return err
			}
			if surface.Material.DoubleSided {
				setCulling(gl.NONE, group.Mirrored)
			} else {
				setCulling(gl.BACK, group.Mirrored)
			}
			for _, instance := range group.Instances {
				m.addInstance(buffers, surface, instance, false)
			}
			m.flushInstances(buffers, surface)
		}
	}
	return nil
}

// drawTransparentSurface draws items that share one surface. Back faces go first, which orders a convex mesh.
func (m *meshPainter) drawTransparentSurface(items []drawlist.TransparentItem, assets *asset.Library) error {
	defer gl.Disable(gl.CULL_FACE)
	surface := items[0].Surface
	buffers, err := m.bindSurface(surface, assets)
	if err != nil {
		return err
	}
	for index := range items {
		instance := items[index].Instance
		if surface.Material.DoubleSided {
			m.flushInstances(buffers, surface)
			setCulling(gl.FRONT, instance.Mirrored)
			m.addInstance(buffers, surface, instance, true)
		}
		if surface.Material.DoubleSided || index == 0 || instance.Mirrored != items[index-1].Instance.Mirrored {
			m.flushInstances(buffers, surface)
			setCulling(gl.BACK, instance.Mirrored)
		}
		m.addInstance(buffers, surface, instance, true)
	}
	m.flushInstances(buffers, surface)
	return nil
}

// addInstance queues an instance. One that is partly out of view is drawn at once, without the culled parts.
func (m *meshPainter) addInstance(
	buffers *surfaceBuffers, surface *drawlist.Surface, instance *drawlist.MeshInstance, isBlending bool,
) {
	row := m.buildInstanceRow(surface, instance, isBlending)
	if surface.IsCulledInParts() {
		m.ranges = surface.AppendVisibleRanges(m.ranges[:0], instance, &m.painter.view)
		if len(m.ranges) == 0 {
			return
		}
		if m.ranges[0] != (drawlist.IndexRange{End: len(surface.Indices)}) {
			m.flushInstances(buffers, surface)
			m.pending = append(m.pending, row)
			uploadRows(buffers.streamArray, m.pending)
			m.pending = m.pending[:0]
			for _, part := range m.ranges {
				indexCount, byteOffset := int32(part.End-part.Start), uintptr(4*part.Start)
				gl.DrawElementsWithOffset(gl.TRIANGLES, indexCount, gl.UNSIGNED_INT, byteOffset)
			}
			return
		}
	}
	m.pending = append(m.pending, row)
}

func (m *meshPainter) flushInstances(buffers *surfaceBuffers, surface *drawlist.Surface) {
	if len(m.pending) > 0 {
		uploadRows(buffers.streamArray, m.pending)
		gl.DrawElementsInstanced(gl.TRIANGLES, int32(len(surface.Indices)), gl.UNSIGNED_INT, nil, int32(len(m.pending)))
		m.pending = m.pending[:0]
	}
}

func (m *meshPainter) buildInstanceRow(
	surface *drawlist.Surface, instance *drawlist.MeshInstance, isBlending bool,
) meshInstance {
	matrix := &instance.Matrix
	row := meshInstance{origin: matrix.Origin, alphaCutoff: surface.AlphaThreshold()}
	row.axes[0].direction, row.axes[1].direction, row.axes[2].direction = matrix.X, matrix.Y, matrix.Z
	if m.painter.buffer != adapter.Color {
		setPayload(&row.payload, instance.Object, m.painter.buffer)
		return row
	}
	for axis, factor := range matrix.NormalScale().Array() {
		row.axes[axis].normalScale = factor
	}
	color := surface.MultiplyColor(instance.Object.Color)
	if !isBlending && len(surface.Colors) == 0 {
		if color != m.linearColor {
			m.linearColor = color
			m.encodedColor = scene.RGB(srgb.Encode(color.R), srgb.Encode(color.G), srgb.Encode(color.B))
		}
		color = m.encodedColor
	}
	setColorPayload(&row.payload, &color)
	return row
}
