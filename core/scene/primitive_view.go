package scene

// PrimitiveView converts a scene's batches for a receiver that knows only primitives: a mesh becomes its bounding
// box, the camera is a perspective one, and hidden objects, variables and the HUD are left out.
// The zero value is ready to convert the batch that builds a scene from nothing.
type PrimitiveView struct {
	converted map[ID]conversion // the objects that are meshes or hidden
	dirtyIDs  []ID
}

type conversion struct {
	isSent   bool   // the receiver has an object with this ID
	dirtyOps uint32 // a bit for each op seen in the current batch
}

// Convert appends the converted batch to out. after is the scene with batch applied.
func (v *PrimitiveView) Convert(out *Batch, batch Batch, after *State) {
	for command := range batch.All() {
		switch op := command.Op(); {
		case op == OpCamera:
			camera := command.Camera()
			camera.OrthographicHeight = 0
			out.SetCamera(&camera)
		case op.TargetsObject() && !v.deferCommand(command) && op != OpMesh:
			*out = append(*out, command...)
		}
	}
	for _, id := range v.dirtyIDs {
		v.appendConverted(out, id, after)
	}
	v.dirtyIDs = v.dirtyIDs[:0]
}

// deferCommand reports whether the command's object needs conversion, which happens once, at the end of the batch.
func (v *PrimitiveView) deferCommand(command Command) bool {
	op, id := command.Op(), command.ID()
	record, found := v.converted[id]
	if !found {
		if op != OpCreate && op != OpVisual {
			return false
		}
		if visual := command.Visual(); visual.Primitive != Mesh && !visual.Hidden {
			return false
		}
		record.isSent = op == OpVisual
	}
	if record.dirtyOps == 0 {
		v.dirtyIDs = append(v.dirtyIDs, id)
	}
	if v.converted == nil {
		v.converted = map[ID]conversion{}
	}
	record.dirtyOps |= 1 << op
	v.converted[id] = record
	return true
}

func (v *PrimitiveView) appendConverted(out *Batch, id ID, after *State) {
	record, object := v.converted[id], after.Object(id)
	isVisible := object != nil && !object.Hidden
	if record.isSent && (!isVisible || record.dirtyOps&(1<<OpCreate) != 0) {
		out.Destroy(id)
		record.isSent = false
	}
	if isVisible {
		box := object.AsPrimitive()
		if record.isSent {
			appendPrimitiveChanges(out, &box, after.Label(id), record.dirtyOps)
		} else {
			after.appendCreation(out, &box)
		}
	}
	if object == nil || isVisible && object.Primitive != Mesh {
		delete(v.converted, id)
	} else {
		v.converted[id] = conversion{isSent: isVisible}
	}
}

func appendPrimitiveChanges(out *Batch, box *Object, label Label, dirtyOps uint32) {
	if dirtyOps&^(1<<OpLabel) != 0 { // a new visual may move the box's center
		out.SetTransform(box.ID, &box.Transform)
	}
	if dirtyOps&(1<<OpVisual) != 0 {
		out.SetVisual(box.ID, &box.Visual)
	}
	if dirtyOps&(1<<OpLabel) != 0 {
		out.SetLabel(box.ID, label)
	}
}
