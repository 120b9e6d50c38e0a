package scene

// Globals is the part of a scene that belongs to no object: the camera, the variables and the HUD.
type Globals struct {
	camera    Camera
	variables table[Value]
	hud       table[HUDElement]
}

// CopyGlobals overwrites destination, and reuses its memory.
func (s *State) CopyGlobals(destination *Globals) {
	destination.camera = s.camera
	destination.variables = append(destination.variables[:0], s.variables...)
	destination.hud = append(destination.hud[:0], s.hud...)
}

// SetGlobals replaces the camera, the variables and the HUD.
func (t *Tracker) SetGlobals(source *Globals) {
	t.state.camera = source.camera
	t.state.variables = append(t.state.variables[:0], source.variables...)
	t.state.hud = append(t.state.hud[:0], source.hud...)
	t.variablesDirty, t.hudDirty = true, true
}
