package software

import (
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// assembler is one thread's geometry stage: it projects, clips and culls the geometry of jobs, and sorts it into tiles.
type assembler struct {
	vertices raster.ProjectedVertices
	frame    *raster.Frame
	kernels  raster.Kernels
	isLit    bool
	batch    *raster.Batch
	// transform is a field since the kernels' interface would make a local variable escape.
	transform raster.Transform
	clipper   clipper
}

// triangleStyle is how a triangle is shaded: with one value, or with a material and attributes.
type triangleStyle struct {
	material       int32
	value          raster.Value
	attributeCount int
	attributes     [raster.MaxAttributeCount][3]float32
}

func (a *assembler) fillBatch(batch *raster.Batch, jobs []job) {
	a.batch = batch
	batch.Reset()
	for index := range jobs {
		switch job := &jobs[index]; job.kind {
		case shapesJob, largeShapesJob:
			for shapeIndex := job.start; shapeIndex < job.end; shapeIndex++ {
				if shape := &a.frame.Shapes[shapeIndex]; job.kind == largeShapesJob && !shape.Round {
					a.addBoxFaces(shape)
				} else {
					a.addShape(shapeIndex)
				}
			}
		case surfaceJob:
			a.addSurface(job)
		case shadowsJob:
			a.addShadows(job.shadowVertices)
		}
	}
	batch.SortByTile(a.frame.ColumnCount * a.frame.RowCount)
}

func (a *assembler) addMaterial(material *raster.Material) (index int32) {
	a.batch.Materials = append(a.batch.Materials, *material)
	return int32(len(a.batch.Materials) - 1)
}

// clipToFrame returns the part of bounds that is in the frame, which may be empty.
func (a *assembler) clipToFrame(bounds raster.Rectangle) raster.Rectangle {
	return raster.Rectangle{
		Left: max(bounds.Left, 0), Top: max(bounds.Top, 0),
		Right: min(bounds.Right, a.frame.Width), Bottom: min(bounds.Bottom, a.frame.Height),
	}
}

// addTriangle takes a projected triangle with a nonzero area, and its bounds within the frame.
func (a *assembler) addTriangle(triangle *raster.Triangle, bounds raster.Rectangle, style *triangleStyle) {
	batch := a.batch
	triangle.Material, triangle.Value = style.material, style.value
	if style.material != raster.NoMaterial {
		triangle.Value = int32(len(batch.Attributes))
		batch.Attributes = append(batch.Attributes, style.attributes[:style.attributeCount]...)
	}
	batch.AddToTiles(a.frame, bounds, int32(len(batch.Triangles)))
	batch.Triangles = append(batch.Triangles, *triangle)
}

func (a *assembler) addShadows(vertices []drawlist.ShadowVertex) {
	style := triangleStyle{material: raster.NoMaterial, attributeCount: 4}
	for ; len(vertices) >= 3; vertices = vertices[3:] {
		radius, half := vertices[0].CornerRadius, vertices[0].HalfFootprint
		material := raster.Material{
			Kind:           raster.ShadowMaterial,
			ShadowHalfSize: [2]float32{half[0] - radius, half[1] - radius}, ShadowCornerRadius: radius,
		}
		if style.material == raster.NoMaterial || a.batch.Materials[style.material] != material {
			style.material = a.addMaterial(&material)
		}
		for corner := range 3 {
			vertex := &vertices[corner]
			style.attributes[0][corner], style.attributes[1][corner] = vertex.Offset[0], vertex.Offset[1]
			style.attributes[2][corner], style.attributes[3][corner] = vertex.Sharpness, vertex.Darkness
		}
		a.addViewSpaceTriangle(vertices[0].Position, vertices[1].Position, vertices[2].Position, &style)
	}
}
