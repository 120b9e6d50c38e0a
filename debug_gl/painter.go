package debuggl

import (
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/internal/srgb"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// viewUniforms is the block View of common.glsl.
type viewUniforms struct {
	halfWidth, halfHeight float32
	focal, inverseFocal   float32
	near, far             float32
	_                     [2]float32
	up                    geom.Vec3
	_                     float32
	sun                   geom.Vec3
	_                     float32
}

// painter draws a scene into the bound framebuffer.
type painter struct {
	programs     programCache
	maxPointSize float32
	background   [3]float32 // sRGB-encoded
	isLit        bool

	spriteArray, tileArray, faceArray, shadowArray streamArray

	list        drawlist.List
	opaque      opaqueQueue
	transparent transparentQueue
	meshes      meshPainter

	// The current frame.
	view   drawlist.View
	buffer adapter.Buffer
	// output and projection are macros of common.glsl.
	output, projection string
	// GL reads these two through pointers, so as local variables they would be allocated for each frame.
	uniforms   []viewUniforms
	clearValue []uint32
}

var faceIndices = []uint16{0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7, 8, 9, 10, 10, 9, 11}

func newPainter(background [3]float32, isLit bool) *painter {
	p := &painter{
		programs:    programCache{map[programVariant]uint32{}, hasExtension("GL_ARB_clip_control")},
		background:  [3]float32{srgb.Encode(background[0]), srgb.Encode(background[1]), srgb.Encode(background[2])},
		isLit:       isLit,
		spriteArray: newStreamArray(4, 3, 0),
		tileArray:   newStreamArray(5, 3, 0),
		shadowArray: newStreamArray(3, noPayload, 0),
		faceArray:   newStreamArray(4, 3, 1),
		uniforms:    make([]viewUniforms, 1),
		clearValue:  make([]uint32, 4),
	}
	p.meshes = newMeshPainter(p)
	gl.BindVertexArray(p.faceArray.array)
	createStaticBuffer(gl.ELEMENT_ARRAY_BUFFER, faceIndices)
	var uniformBuffer uint32
	gl.GenBuffers(1, &uniformBuffer)
	gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, uniformBuffer)

	var pointSizeRange [2]float32
	gl.GetFloatv(gl.POINT_SIZE_RANGE, &pointSizeRange[0])
	p.maxPointSize = pointSizeRange[1]
	if p.programs.hasClipControl { // mapping clip depths from -1 to 1 would lose the precision of reversed depth
		gl.ClipControl(gl.LOWER_LEFT, gl.ZERO_TO_ONE)
	}
	gl.Enable(gl.PROGRAM_POINT_SIZE)
	gl.Disable(gl.DITHER)
	gl.DepthFunc(gl.GEQUAL)
	gl.PolygonOffset(drawlist.ShadowDepthBias, 4)
	return p
}

func (p *painter) paintScene(request renderRequest) error {
	p.view, p.buffer = drawlist.NewView(request.state.Camera(), request.width, request.height), request.buffer
	isColor := request.buffer == adapter.Color
	options := drawlist.Options{Blending: isColor, Shadows: isColor && p.isLit}
	p.opaque.reset(&p.view, request.buffer, isColor && p.isLit, p.maxPointSize)
	p.list.Build(request.state.Objects(), request.assets, &p.view, options, p.opaque.add)
	p.opaque.cullLargeItems(&p.view)
	p.setProjection()
	p.clearFramebuffer()

	gl.Enable(gl.DEPTH_TEST)
	defer gl.Disable(gl.DEPTH_TEST)
	if err := p.drawOpaquePrimitives(); err != nil {
		return err
	}
	if err := p.meshes.drawGroups(p.list.MeshGroups, request.assets); err != nil || !isColor {
		return err
	}
	gl.DepthMask(false)
	defer gl.DepthMask(true)
	gl.Enable(gl.BLEND)
	defer gl.Disable(gl.BLEND)
	if err := p.drawShadows(); err != nil {
		return err
	}
	return p.drawTransparentItems(request.assets)
}

func (p *painter) setProjection() {
	view := &p.view
	far, clearDepth := view.Far, float64(view.Near)/float64(view.Far)
	p.projection = ""
	if view.Orthographic { // depth is linear, so its precision depends on the range
		p.projection, far, clearDepth = "ORTHOGRAPHIC", min(far, 1.01*p.list.FarthestDepth), 0
	}
	p.uniforms[0] = viewUniforms{
		halfWidth: view.HalfWidth, halfHeight: view.HalfHeight, focal: view.Focal, inverseFocal: 1 / view.Focal,
		near: view.Near, far: far,
		up: view.RotateToView(geom.V(0, 1, 0)), sun: view.RotateToView(drawlist.SunDirection()),
	}
	fillBuffer(gl.UNIFORM_BUFFER, p.uniforms, gl.STREAM_DRAW)
	gl.ClearDepth(clearDepth)
}

// clearFramebuffer fills the buffer with its value for no object, and selects the shader output for it.
func (p *painter) clearFramebuffer() {
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	switch p.buffer {
	case adapter.Color:
		gl.ClearColor(p.background[0], p.background[1], p.background[2], 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
		p.selectColorOutput("OPAQUE", "OPAQUE LIT")
		return
	case adapter.Depth:
		p.output, p.clearValue[0] = "DEPTH", math.Float32bits(float32(math.Inf(1)))
	default:
		p.output, p.clearValue[0] = "INTEGER", 0
	}
	gl.ClearBufferuiv(gl.COLOR, 0, &p.clearValue[0])
}

func (p *painter) selectColorOutput(unlit, lit string) {
	p.output = unlit
	if p.isLit {
		p.output = lit
	}
}

func (p *painter) useProgram(file, geometry, shape string) error {
	return p.programs.useProgram(programVariant{file, geometry, shape, p.output, p.projection})
}

// drawOpaquePrimitives draws triangles after points, since the early depth test rejects only triangle fragments.
func (p *painter) drawOpaquePrimitives() error {
	for kind, macro := range kindMacros {
		if err := drawPoints(p, p.spriteArray, p.opaque.sprites[kind], "SPRITE", macro); err != nil {
			return err
		}
		if err := drawPoints(p, p.tileArray, p.opaque.tileInstances[kind], "TILE", macro); err != nil {
			return err
		}
	}
	if err := p.drawBoxes(p.opaque.plainBoxes, ""); err != nil {
		return err
	}
	return p.drawBoxes(p.opaque.gridBoxes, "GRID")
}

func (p *painter) drawBoxes(boxes []shapeInstance, shape string) error {
	if len(boxes) == 0 {
		return nil
	}
	if err := p.useProgram("shape", "FACES", shape); err != nil {
		return err
	}
	uploadRows(p.faceArray, boxes)
	gl.DrawElementsInstanced(gl.TRIANGLES, int32(len(faceIndices)), gl.UNSIGNED_SHORT, nil, int32(len(boxes)))
	return nil
}

func drawPoints[Row any](p *painter, array streamArray, points []Row, geometry, shape string) error {
	if len(points) == 0 {
		return nil
	}
	if err := p.useProgram("shape", geometry, shape); err != nil {
		return err
	}
	uploadRows(array, points)
	gl.DrawArrays(gl.POINTS, 0, int32(len(points)))
	return nil
}

func (p *painter) drawShadows() error {
	vertices := p.list.ShadowVertices
	if len(vertices) == 0 {
		return nil
	}
	if err := p.useProgram("shadow", "", ""); err != nil {
		return err
	}
	uploadRows(p.shadowArray, vertices)
	gl.BlendFunc(gl.DST_COLOR, gl.ZERO)
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	gl.DrawArrays(gl.TRIANGLES, 0, int32(len(vertices)))
	gl.Disable(gl.POLYGON_OFFSET_FILL)
	return nil
}

// drawTransparentItems draws in runs: of consecutive primitives, or of consecutive instances of one surface.
func (p *painter) drawTransparentItems(assets *asset.Library) error {
	items := p.list.Transparent
	if len(items) == 0 {
		return nil
	}
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	defer gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	p.selectColorOutput("BLENDED", "BLENDED LIT")
	for len(items) > 0 {
		count := 1
		for count < len(items) && items[count].Surface == items[0].Surface {
			count++
		}
		var err error
		if items[0].Surface == nil {
			err = p.drawTransparentPrimitives(items[:count])
		} else {
			err = p.meshes.drawTransparentSurface(items[:count], assets)
		}
		if err != nil {
			return err
		}
		items = items[count:]
	}
	return nil
}

func (p *painter) drawTransparentPrimitives(items []drawlist.TransparentItem) error {
	p.transparent.build(items, &p.opaque.tiles, &p.view, p.opaque.roundSpriteLimit)
	for pass := range mixedPass + 1 {
		shape := "ANY"
		if pass < mixedPass {
			shape = kindMacros[pass%int32(kindCount)]
		}
		if err := drawPoints(p, p.tileArray, p.transparent.passes[pass], "TILE", shape); err != nil {
			return err
		}
	}
	return nil
}
