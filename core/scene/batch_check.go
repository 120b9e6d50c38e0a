package scene

import (
	"bytes"
	"fmt"
)

// Check returns an error unless every command is complete and its values are in range.
// A command of an unknown op only needs a valid size.
func (b Batch) Check() error { return b.checkCommands(Command.checkValues) }

// CheckFraming returns an error unless every command is complete, which is enough to iterate over them.
func (b Batch) CheckFraming() error { return b.checkCommands(func(Command) error { return nil }) }

func (b Batch) checkCommands(checkValues func(Command) error) error {
	for index := 0; len(b) > 0; index++ {
		if len(b) < headerBytes {
			return fmt.Errorf("commands[%d] is cut short: %d bytes remain of its %d-byte header", index, len(b),
				headerBytes)
		}
		op, size, minSize := Command(b).Op(), int(littleEndian.Uint32(b[4:])), headerBytes
		if op.IsKnown() {
			minSize = minCommandBytes[op]
		}
		if size < minSize || size%commandAlignment != 0 || size > len(b) {
			return fmt.Errorf("commands[%d]: size %d is invalid for %v, with %d bytes remaining", index, size, op,
				len(b))
		}
		if err := checkValues(Command(b[:size])); err != nil {
			return fmt.Errorf("commands[%d]: %w", index, err)
		}
		b = b[size:]
	}
	return nil
}

func (c Command) checkValues() error {
	op := c.Op()
	if c.ID() == 0 && op.TargetsObject() {
		return fmt.Errorf("id %v is reserved", c.ID())
	}
	switch op {
	case OpCreate, OpTransform:
		transform := c.Transform()
		if err := transform.Check(); err != nil || op == OpTransform {
			return err
		}
		fallthrough
	case OpVisual:
		visual := c.Visual()
		return visual.Check()
	case OpCamera:
		camera := c.Camera()
		return camera.Check()
	case OpMesh:
		_, center := c.Mesh()
		return checkVec("mesh center", center)
	case OpLabel:
		if !bytes.HasSuffix(c, []byte{0, 0}) {
			return fmt.Errorf("the label of %v has no terminator", c.ID())
		}
		return c.Label().Check()
	case OpVariable:
		if err := c.checkStringPair(variableBytes); err != nil {
			return err
		}
		return CheckVariable(c.Variable())
	case OpHUD:
		if err := c.checkStringPair(hudBytes); err != nil {
			return err
		}
		return CheckHUD(c.HUD())
	}
	return nil
}

func (c Command) checkStringPair(fixedBytes int) error {
	if count := bytes.Count(c[headerBytes+fixedBytes:], []byte{0}); count < 2 {
		return fmt.Errorf("a %v command has %d string terminators, expected 2", c.Op(), count)
	}
	return nil
}
