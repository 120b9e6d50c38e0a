package scene

import "fmt"

// Op is the kind of a command.
type Op uint32

// The operations. Their numbers are part of the adapter contract, the binary wire and the recording format.
const (
	OpCreate Op = iota + 1
	OpDestroy
	OpTransform
	OpVisual
	OpCamera
	OpLabel
	// OpMesh binds an object to a mesh asset. It follows each create or visual command whose primitive is Mesh.
	OpMesh
	OpVariable
	OpHUD
)

var opNames = [...]string{"", "create", "destroy", "transform", "visual", "camera", "label", "mesh", "variable", "hud"}

// IsKnown reports whether this build understands op. Readers skip the commands of other ops.
func (op Op) IsKnown() bool { return op >= OpCreate && op <= OpHUD }

// TargetsObject reports whether commands of this op create, change or destroy the object with their ID.
func (op Op) TargetsObject() bool { return op >= OpCreate && op <= OpMesh && op != OpCamera }

func (op Op) String() string {
	if !op.IsKnown() {
		return fmt.Sprintf("op %d", uint32(op))
	}
	return opNames[op]
}
