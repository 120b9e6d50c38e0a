package glb

// NewBox returns a box centered on the origin, with normals, and the whole texture on each face.
func NewBox(name string, size [3]float32) Mesh {
	mesh := Mesh{Name: name}
	for axis := range 3 {
		for _, sign := range []float32{1, -1} {
			first := uint32(len(mesh.Positions))
			uAxis, vAxis := (axis+1)%3, (axis+2)%3
			for _, uv := range [][2]float32{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
				var position, normal [3]float32
				position[axis], normal[axis] = sign*size[axis]/2, sign
				position[uAxis], position[vAxis] = sign*(uv[0]-0.5)*size[uAxis], (uv[1]-0.5)*size[vAxis]
				mesh.Positions = append(mesh.Positions, position)
				mesh.Normals = append(mesh.Normals, normal)
				mesh.UVs = append(mesh.UVs, uv)
			}
			mesh.Indices = append(mesh.Indices, first, first+1, first+2, first, first+2, first+3)
		}
	}
	return mesh
}

// NewTerrain returns a height field of 2*cellsPerSide² upward triangles, centered on the origin.
// Its smooth hills are between 0 and amplitude high, and have the same bits on every CPU.
func NewTerrain(name string, cellsPerSide int, cellSize, amplitude float32) Mesh {
	const wavelengthX, wavelengthZ = 13, 17
	mesh := Mesh{Name: name}
	rowLength := uint32(cellsPerSide + 1)
	for row := range cellsPerSide + 1 {
		for column := range cellsPerSide + 1 {
			x := float32(float32(2*column-cellsPerSide)*cellSize) / 2
			z := float32(float32(2*row-cellsPerSide)*cellSize) / 2
			height := amplitude * computeWave(x/wavelengthX) * computeWave(z/wavelengthZ)
			corner := uint32(len(mesh.Positions))
			mesh.Positions = append(mesh.Positions, [3]float32{x, height, z})
			if row < cellsPerSide && column < cellsPerSide {
				nextRow := corner + rowLength
				mesh.Indices = append(mesh.Indices, corner, nextRow, corner+1, corner+1, nextRow, nextRow+1)
			}
		}
	}
	return mesh
}

// computeWave is a smooth function with period 1, from 0 at integers to 1 between them.
func computeWave(phase float32) float32 {
	phase = max(phase, -phase)
	fraction := phase - float32(int(phase))
	parabola := 4 * fraction * (1 - fraction)
	return parabola * parabola
}
