//go:build !goexperiment.simd || !(amd64 || arm64)

package kernel

import "math"

// InstructionSet names the instructions that this build of the kernels uses.
const InstructionSet = "scalar"

const laneCount = 1

// These have the methods of package archsimd's vectors that the kernels use.
type (
	floats float32
	ints   int32
	mask   bool
)

func splat(value float32) floats { return floats(value) }

func splatInt(value int32) ints { return ints(value) }

func isAnySet(lanes mask) bool { return bool(lanes) }

func toBits(value floats) ints { return ints(math.Float32bits(float32(value))) }

func fromBits(bits ints) floats { return floats(math.Float32frombits(uint32(bits))) }

func deinterleave(pair *[2]ints) (even, odd ints) { return pair[0], pair[1] }

func endVectorCode() {}

func (x floats) Add(y floats) floats { return x + y }

func (x floats) Sub(y floats) floats { return x - y }

// Mul converts its result, which keeps the compiler from fusing it with an addition.
func (x floats) Mul(y floats) floats { return floats(float32(x * y)) }

func (x floats) Div(y floats) floats { return x / y }

func (x floats) Sqrt() floats { return floats(math.Sqrt(float64(x))) }

func (x floats) Floor() floats { return floats(math.Floor(float64(x))) }

func (x floats) Min(y floats) floats { return x.IfElse(x < y, y) }

func (x floats) Max(y floats) floats { return x.IfElse(x > y, y) }

func (x floats) Equal(y floats) mask { return x == y }

func (x floats) Greater(y floats) mask { return x > y }

func (x floats) GreaterEqual(y floats) mask { return x >= y }

func (x floats) ConvertToInt32() ints { return ints(x) }

func (x floats) IfElse(condition mask, y floats) floats {
	if condition {
		return x
	}
	return y
}

func (x ints) Add(y ints) ints { return x + y }

func (x ints) Sub(y ints) ints { return x - y }

func (x ints) Mul(y ints) ints { return x * y }

func (x ints) And(y ints) ints { return x & y }

func (x ints) Or(y ints) ints { return x | y }

func (x ints) Min(y ints) ints { return min(x, y) }

func (x ints) Max(y ints) ints { return max(x, y) }

func (x ints) ShiftAllLeft(count uint64) ints { return x << count }

func (x ints) ShiftAllRight(count uint64) ints { return x >> count }

func (x ints) Equal(y ints) mask { return x == y }

func (x ints) Greater(y ints) mask { return x > y }

func (x ints) ConvertToFloat32() floats { return floats(x) }

func (x ints) IfElse(condition mask, y ints) ints {
	if condition {
		return x
	}
	return y
}

func (x mask) And(y mask) mask { return x && y }

func (x mask) Or(y mask) mask { return x || y }
