package camera

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// minAspectRatio is that of the narrowest image that shows a whole group. The simulation never knows the real one.
const minAspectRatio = 4.0 / 3

// frameGroup eases the pan and any zoom in. It zooms out at once, so that no target ever leaves the view.
func (r *Rig) frameGroup(w *sim.World, view *scene.Camera, snaps bool) {
	toViewAxes := view.Rotation.Unit().Inverse()
	var storage [8]geom.Vec3
	points := storage[:0]
	for _, id := range r.Targets {
		if object, exists := w.Get(id); exists {
			points = append(points, toViewAxes.Rotate(object.Position))
		}
	}
	bounds := geom.Bounds{Min: points[0], Max: points[0]}
	for _, point := range points {
		bounds = bounds.Including(point)
	}
	center := bounds.Center()
	if !r.hasUpdated {
		r.minHeight = view.OrthographicHeight
	}
	// The focus is the eased X and Y of the camera on its own axes, and its eased zoom: its Z or its height.
	previousZoom := r.focus.Z
	r.focus.Z = 0
	r.focus = easeToward(r.focus, geom.V(center.X, center.Y, 0), snaps)
	position, halfFovTangent := r.focus, computeHalfFovTangent(*view)
	position.Z = center.Z + r.Distance
	height := r.minHeight
	for _, point := range points {
		offset := point.Sub(position).Abs()
		halfHeight := max((offset.X+r.Margin)/minAspectRatio, offset.Y+r.Margin)
		if view.OrthographicHeight > 0 {
			height, position.Z = max(height, halfHeight+halfHeight), max(position.Z, point.Z+r.Distance)
		} else {
			position.Z = max(position.Z, point.Z+halfHeight/halfFovTangent)
		}
	}
	zoom := &position.Z
	if view.OrthographicHeight > 0 {
		view.OrthographicHeight, zoom = height, &view.OrthographicHeight
	}
	*zoom = max(*zoom, easeToward(geom.V(0, 0, previousZoom), geom.V(0, 0, *zoom), snaps).Z)
	r.focus.Z = *zoom
	view.Position = view.Rotation.Unit().Rotate(position)
}
