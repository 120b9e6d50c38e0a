package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Pending accumulates batches that will be applied later to a state that does not
// change meanwhile. Each batch is accepted or rejected atomically.
type Pending struct {
	Batch      Batch
	live       map[ID]bool // the IDs that Batch creates or destroys
	addedCount int
	tables     *State // holds only the variables and the HUD after Batch
}

// Add appends batch if all of it would apply to s after what is pending.
func (p *Pending) Add(s *State, batch Batch) error {
	live, addedCount, index := map[ID]bool{}, p.addedCount, -1
	tables := p.cloneTables(s)
	for command := range batch.All() {
		index++
		op, id := command.Op(), command.ID()
		if op == OpVariable || op == OpHUD {
			if err := tables.applyCommand(command); err != nil {
				return fmt.Errorf("commands[%d]: %w", index, err)
			}
		}
		if !op.TargetsObject() {
			continue
		}
		isLive, known := live[id]
		if !known {
			isLive, known = p.live[id]
		}
		if !known {
			_, isLive = s.findSlot(id)
		}
		if err := checkTarget(op, id, isLive, len(s.objects)+addedCount); err != nil {
			return fmt.Errorf("commands[%d]: %w", index, err)
		}
		switch op {
		case OpCreate:
			live[id] = true
			addedCount++
		case OpDestroy:
			live[id] = false
			addedCount--
		}
	}
	if p.live == nil {
		p.live = live
	} else {
		maps.Copy(p.live, live)
	}
	p.addedCount, p.tables = addedCount, tables
	p.Batch = append(p.Batch, batch...)
	return nil
}

func (p *Pending) cloneTables(s *State) *State {
	source := cmp.Or(p.tables, s)
	return &State{variables: slices.Clone(source.variables), hud: slices.Clone(source.hud)}
}
