package inputmap

import (
	"math"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/adapter"
)

const (
	defaultDeadZone = 0.2
	maxDeadZone     = 0.9
	triggerDeadZone = 0.05
	// saturation is the deflection that counts as full, since a worn stick does not reach 1.
	saturation = 0.95
	// stickStepCount is the resolution of a deflection. A finer one would record jitter.
	stickStepCount = 64
)

func computeDeflection(stick adapter.Stick) float32 {
	return float32(math.Hypot(float64(stick.X), float64(stick.Y)))
}

func selectMoreDeflected(a, b adapter.Stick) adapter.Stick {
	if computeDeflection(b) > computeDeflection(a) {
		return b
	}
	return a
}

// applyDeadZone uses a radial dead zone, which preserves the direction.
func applyDeadZone(stick adapter.Stick, deadZone float32) adapter.Stick {
	deflection := computeDeflection(stick)
	if !(deflection > deadZone) { // true for NaN too
		return adapter.Stick{}
	}
	scale := min((deflection-deadZone)/(saturation-deadZone), 1) / deflection
	return adapter.Stick{X: stick.X * scale, Y: stick.Y * scale}
}

func applyTriggerDeadZone(value float32) float32 {
	return applyDeadZone(adapter.Stick{X: value}, triggerDeadZone).X
}

// quantizedAxis is a number of steps. It has hysteresis, so that jitter between two steps reports no change.
type quantizedAxis float32

// update takes a position from -1 to 1, and returns the axis value to report.
func (a *quantizedAxis) update(position float32) int16 {
	if steps := position * stickStepCount; position == 0 || max(steps-float32(*a), float32(*a)-steps) > 0.9 {
		*a = quantizedAxis(math.Round(float64(steps)))
	}
	return int16(float32(*a) * input.MaxAxis / stickStepCount)
}
