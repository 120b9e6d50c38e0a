package cli

import (
	"errors"
	"strings"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/diagnostics"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/render/adapter"
)

// runDoctor is the renderer's part of the doctor command.
func (p *program) runDoctor() error {
	canDraw := p.checkAdapter("draw on the CPU", adapters.Software, true)
	p.checkAdapter("draw with no window", adapters.Debug, true)
	p.checkAdapter("play in a window", adapters.Debug, false)
	gamepadNames, err := p.listGamepads()
	if err == nil && len(gamepadNames) == 0 {
		err = errors.New("none is found; plug one in, even while playing")
	}
	diagnostics.PrintResult("use a gamepad", strings.Join(gamepadNames, ", "), err)
	p.checkAdapter("draw with Godot", adapters.Godot, true)
	if !canDraw {
		return &exitcode.Error{Code: protocol.ExitFailure}
	}
	return nil
}

func (p *program) checkAdapter(capability, name string, headless bool) bool {
	instance, err := p.createBuiltIn(name, "")
	version := ""
	if err == nil {
		err = adapter.Start(instance, adapter.Config{Width: 64, Height: 64, Headless: headless})
		if err == nil {
			err = instance.Render(adapter.Frame{Buffers: adapter.SetOf(adapter.Color)})
		}
		version = instance.Capabilities().EngineVersion
		closeErr := instance.Close()
		if err == nil {
			err = closeErr
		}
	}
	diagnostics.PrintResult(capability, version, err)
	return err == nil
}
