//go:build goexperiment.simd && amd64

package kernel

import "simd/archsimd"

// InstructionSet names the instructions that this build of the kernels uses.
const InstructionSet = "AVX2"

const laneCount = 8

type (
	floats = archsimd.Float32x8
	ints   = archsimd.Int32x8
	mask   = archsimd.Mask32x8
)

func splat(value float32) floats { return archsimd.BroadcastFloat32x8(value) }

func splatInt(value int32) ints { return archsimd.BroadcastInt32x8(value) }

func isAnySet(lanes mask) bool { return lanes.ToBits() != 0 }

func toBits(value floats) ints { return value.ToBits().BitsToInt32() }

func fromBits(bits ints) floats { return bits.ToBits().BitsToFloat32() }

// deinterleave returns the even and the odd lanes of two consecutive vectors.
func deinterleave(pair *[2]ints) (even, odd ints) {
	order := archsimd.LoadUint32x8Array(&evenLanesFirst)
	first, second := pair[0].Permute(order), pair[1].Permute(order)
	return first.ConcatPermute128Scalars(0, 2, second), first.ConcatPermute128Scalars(1, 3, second)
}

var evenLanesFirst = [laneCount]uint32{0, 2, 4, 6, 1, 3, 5, 7}

// endVectorCode must precede any scalar floating-point code, which is several times slower while the upper halves
// of the registers are in use.
func endVectorCode() { archsimd.ClearAVXUpperBits() }
