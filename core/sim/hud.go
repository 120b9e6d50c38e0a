package sim

import "github.com/sequa-engine/sequa/core/scene"

// Variable returns a published variable, which is the zero Value if it is not set.
func (w *World) Variable(name string) scene.Value { return w.tracker.State().Variable(name) }

// SetVariable publishes a variable, such as scene.Number(500). The zero Value removes it.
func (w *World) SetVariable(name string, value scene.Value) {
	if w.Variable(name) != value {
		panicOnError(0, scene.CheckVariable(name, value))
		panicOnError(0, w.tracker.SetVariable(name, value))
	}
}

// SetHUD shows an element, such as scene.TextAt(scene.TopLeft, "Score {score}"), replacing any of that name.
func (w *World) SetHUD(name string, element scene.HUDElement) {
	state := w.tracker.State()
	if element.Object != 0 && state.Object(element.Object) == nil {
		element = scene.HUDElement{}
	}
	if state.HUDElement(name) != element {
		panicOnError(0, scene.CheckHUD(name, element))
		panicOnError(0, w.tracker.SetHUD(name, element))
	}
}

// RemoveHUD removes the element with that name, if there is one.
func (w *World) RemoveHUD(name string) { w.SetHUD(name, scene.HUDElement{}) }

func (w *World) removeAttachedHUD(id scene.ID) {
	var names []string
	for name, element := range w.tracker.State().HUD() {
		if element.Object == id {
			names = append(names, name)
		}
	}
	for _, name := range names {
		w.RemoveHUD(name)
	}
}
