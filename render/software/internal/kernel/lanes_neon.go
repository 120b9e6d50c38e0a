//go:build goexperiment.simd && arm64

package kernel

import "simd/archsimd"

// InstructionSet names the instructions that this build of the kernels uses.
const InstructionSet = "NEON"

const laneCount = 4

type (
	floats = archsimd.Float32x4
	ints   = archsimd.Int32x4
	mask   = archsimd.Mask32x4
)

func splat(value float32) floats { return archsimd.BroadcastFloat32x4(value) }

func splatInt(value int32) ints { return archsimd.BroadcastInt32x4(value) }

func isAnySet(lanes mask) bool { return lanes.ToInt32x4().ReduceMin() != 0 }

func toBits(value floats) ints { return value.ToBits().BitsToInt32() }

func fromBits(bits ints) floats { return bits.ToBits().BitsToFloat32() }

func deinterleave(pair *[2]ints) (even, odd ints) {
	return pair[0].ConcatEven(pair[1]), pair[0].ConcatOdd(pair[1])
}

func endVectorCode() {}
