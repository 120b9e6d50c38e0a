package debuggl

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// streamArray is a vertex array whose buffer is refilled for each draw. Each attribute has four 32-bit components.
type streamArray struct{ array, buffer uint32 }

// noPayload is the payloadLocation of an array whose attributes are all floats.
const noPayload = ^uint32(0)

// newStreamArray creates and binds an array. The attribute at payloadLocation is unsigned integers. With a
// divisor of 1, the rows are instances.
func newStreamArray(attributeCount, payloadLocation, divisor uint32) streamArray {
	var created streamArray
	gl.GenVertexArrays(1, &created.array)
	gl.GenBuffers(1, &created.buffer)
	gl.BindVertexArray(created.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, created.buffer)
	stride := int32(16 * attributeCount)
	for location := range attributeCount {
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribDivisor(location, divisor)
		if location == payloadLocation {
			gl.VertexAttribIPointerWithOffset(location, 4, gl.UNSIGNED_INT, stride, uintptr(16*location))
		} else {
			gl.VertexAttribPointerWithOffset(location, 4, gl.FLOAT, false, stride, uintptr(16*location))
		}
	}
	return created
}

// uploadRows binds the array and replaces its rows, of which there must be at least one.
func uploadRows[Row any](target streamArray, rows []Row) {
	gl.BindVertexArray(target.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, target.buffer)
	fillBuffer(gl.ARRAY_BUFFER, rows, gl.STREAM_DRAW)
}

func fillBuffer[Element any](target uint32, elements []Element, usage uint32) {
	gl.BufferData(target, len(elements)*int(unsafe.Sizeof(elements[0])), unsafe.Pointer(&elements[0]), usage)
}

// createStaticBuffer leaves the new buffer bound to target.
func createStaticBuffer[Element any](target uint32, elements []Element) {
	var buffer uint32
	gl.GenBuffers(1, &buffer)
	gl.BindBuffer(target, buffer)
	fillBuffer(target, elements, gl.STATIC_DRAW)
}
