package level

import (
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// CameraMode is how the camera moves.
type CameraMode int

// The modes, which package camera implements.
const (
	CameraFollow CameraMode = iota
	CameraOrbit
	CameraFirstPerson
	CameraGroup
)

var cameraModeNames = []string{"follow", "orbit", "firstPerson", "group"}

// UsesLook reports whether look input turns the camera.
func (m CameraMode) UsesLook() bool { return m == CameraOrbit || m == CameraFirstPerson }

// CameraControl is the settings of a scene file's camera that are not part of the scene.
type CameraControl struct {
	Mode   CameraMode
	LookAt geom.Vec3
	// EyeHeight and Margin are nil unless the file sets them.
	EyeHeight, Margin *float32
}

// parseCameraMode follows parsing "follow", since every mode but CameraFollow has a default target.
func (p *parser) parseCameraMode(source *cameraJSON) *fieldError {
	level, name := p.level, getOrDefault(source.Mode, "follow")
	mode := CameraMode(slices.Index(cameraModeNames, name))
	level.CameraControl = CameraControl{Mode: mode, EyeHeight: source.EyeHeight, Margin: source.Margin}
	if mode != CameraFollow && level.Follow == 0 {
		level.Follow = level.Player
	}
	switch {
	case mode < 0:
		return newFieldError("/mode", "%.40q is unknown; %s", name, jsonfile.Suggest(name, cameraModeNames))
	case mode.UsesLook() && level.Follow == 0:
		return newFieldError("/follow", "is required for the mode %q, since no object is a player", name)
	case source.EyeHeight != nil && mode != CameraFirstPerson:
		return newFieldError("/eyeHeight", `applies to the mode "firstPerson", not %q`, name)
	case source.Margin != nil && mode != CameraGroup:
		return newFieldError("/margin", `applies to the mode "group", not %q`, name)
	}
	return findFirstError(checkRange("/eyeHeight", getOrDefault(source.EyeHeight, 0), -1e4, 1e4),
		checkRange("/margin", getOrDefault(source.Margin, 0), 0, 1e4))
}

func (p *parser) parseCamera(source *cameraJSON) (invalid *fieldError) {
	level := p.level
	if source.Follow != "" {
		level.Follow, invalid = p.findObject("/follow", source.Follow)
		if invalid != nil {
			return invalid
		}
	} else if *source == (cameraJSON{}) {
		level.Follow = level.Player
	}
	if invalid := p.parseCameraMode(source); invalid != nil {
		return invalid
	}
	defaults := scene.DefaultCamera()
	var subjectPosition geom.Vec3
	if level.Follow != 0 {
		subjectPosition = level.Object(level.Follow).Position
	}
	position := geom.VecOf(getOrDefault(source.Position, subjectPosition.Add(defaults.Position).Array()))
	target := geom.VecOf(getOrDefault(source.LookAt, subjectPosition.Array()))
	if level.CameraControl.Mode == CameraFirstPerson { // the two points give only the initial direction
		position = geom.VecOf(getOrDefault(source.Position, subjectPosition.Array()))
		facing := level.Object(level.Follow).Rotation.Rotate(geom.V(0, 0, -10))
		target = geom.VecOf(getOrDefault(source.LookAt, position.Add(facing).Array()))
	}
	if position == target {
		return newFieldError("/lookAt", "must differ from the camera's position, %v", position.Array())
	}
	camera := scene.LookAt(position, target)
	camera.VerticalFovDeg = getOrDefault(source.VerticalFovDeg, defaults.VerticalFovDeg)
	camera.OrthographicHeight = getOrDefault(source.OrthographicHeight, 0)
	camera.Near, camera.Far = getOrDefault(source.Near, defaults.Near), getOrDefault(source.Far, defaults.Far)
	if camera.Far <= camera.Near {
		return newFieldError("/far", "%v must be beyond near, which is %v", camera.Far, camera.Near)
	}
	level.Camera, level.CameraControl.LookAt = camera, target
	return findFirstError(
		checkCoordinates("/position", geom.VecOf(getOrDefault(source.Position, [3]float32{}))),
		checkCoordinates("/lookAt", target),
		checkRange("/verticalFovDeg", camera.VerticalFovDeg, 0.01, 179),
		checkRange("/orthographicHeight", getOrDefault(source.OrthographicHeight, 1), 1e-6, maxCoordinate),
		checkRange("/near", camera.Near, 1e-6, maxCoordinate),
		checkRange("/far", camera.Far, 0, scene.MaxMagnitude),
	)
}
