package debuggl

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/render/drawlist"
)

//go:embed shaders
var shaderFiles embed.FS

var shaderConstants = map[string]float64{
	"AMBIENT_LIGHT":          drawlist.AmbientLight,
	"SKY_LIGHT":              drawlist.SkyLight,
	"SUN_LIGHT":              drawlist.SunLight,
	"GRID_MIN_HALF_SIDE":     drawlist.GridMinHalfSide,
	"GRID_DARKNESS":          drawlist.GridDarkness,
	"GRID_FADE_START":        drawlist.GridFadeStart,
	"GRID_FADE_RATE":         drawlist.GridFadeRate,
	"MIN_RELATIVE_THICKNESS": drawlist.MinRelativeThickness,
}

// programVariant names a pair of shader files, and the macros that common.glsl lists, separated by spaces.
type programVariant struct{ file, geometry, shape, output, projection string }

// programCache compiles each variant on first use, so that startup pays only for what is drawn.
type programCache struct {
	programs       map[programVariant]uint32
	hasClipControl bool
}

func (c *programCache) useProgram(variant programVariant) error {
	program, found := c.programs[variant]
	if !found {
		var err error
		program, err = linkProgram(variant.file, c.buildPrelude(variant))
		if err != nil {
			return fmt.Errorf("the GL driver cannot compile the shader %+v: %w", variant, err)
		}
		c.programs[variant] = program
	}
	gl.UseProgram(program)
	return nil
}

func (c *programCache) buildPrelude(variant programVariant) string {
	var prelude strings.Builder
	prelude.WriteString("#version 330 core\n")
	macros := strings.Join([]string{variant.geometry, variant.shape, variant.output, variant.projection}, " ")
	if c.hasClipControl {
		macros += " CLIP_CONTROL"
	}
	for macro := range strings.FieldsSeq(macros) {
		fmt.Fprintf(&prelude, "#define %s\n", macro)
	}
	for _, name := range slices.Sorted(maps.Keys(shaderConstants)) { // a fixed order, for the driver's shader cache
		fmt.Fprintf(&prelude, "#define %s %e\n", name, shaderConstants[name])
	}
	return prelude.String() + readShaderFile("common.glsl")
}

func readShaderFile(name string) string {
	source, _ := shaderFiles.ReadFile("shaders/" + name) // a missing file fails to link
	return string(source)
}

// linkProgram leaves the block View at binding 0 and each sampler at unit 0, which are the defaults.
func linkProgram(file, prelude string) (uint32, error) {
	program, log, messages := gl.CreateProgram(), make([]byte, 4096), ""
	for extension, stage := range map[string]uint32{".vert": gl.VERTEX_SHADER, ".frag": gl.FRAGMENT_SHADER} {
		shader := gl.CreateShader(stage)
		source, free := gl.Strs(prelude + readShaderFile(file+extension) + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		gl.GetShaderInfoLog(shader, int32(len(log)), nil, &log[0])
		messages += gl.GoStr(&log[0])
		gl.AttachShader(program, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(program)
	var status int32
	gl.GetProgramiv(program, gl.LINK_STATUS, &status)
	if status == gl.FALSE {
		gl.GetProgramInfoLog(program, int32(len(log)), nil, &log[0])
		return 0, errors.New(messages + gl.GoStr(&log[0]))
	}
	return program, nil
}

func hasExtension(name string) bool {
	var count int32
	gl.GetIntegerv(gl.NUM_EXTENSIONS, &count)
	for index := range uint32(count) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, index)) == name {
			return true
		}
	}
	return false
}
