package level

// IsPlayer reports whether the object has a "player" component that is not false.
func (o *Object) IsPlayer() bool { return o.isEnabled("player") }

// derivedKey is a distinct map key for each derived type.
type derivedKey[T any] struct{}

// Derive returns compute(l), computing it once per level and result type, so that every run and every restored
// snapshot shares it. T must be a type of the caller's own, and the result must never be modified.
func Derive[T any](l *Level, compute func(*Level) T) T {
	value, isCached := l.derived.Load(derivedKey[T]{})
	if !isCached {
		value, _ = l.derived.LoadOrStore(derivedKey[T]{}, compute(l))
	}
	return value.(T)
}
