package studiochannel

import (
	"context"

	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/protocol"
)

// ExecuteSessionRequest performs a request whose result is the session's state. For any other it returns false.
// Canceling ctx ends a long step or seek.
func ExecuteSessionRequest(ctx context.Context, s *session.Session, request protocol.Message) (bool, error) {
	var payload any = &struct{}{}
	execute := func() error { return nil }
	switch request.Type {
	case protocol.TypeSessionStatus:
	case protocol.TypeSessionPause, protocol.TypeSessionResume:
		execute = func() error {
			s.SetPaused(request.Type == protocol.TypeSessionPause)
			return nil
		}
	case protocol.TypeSessionRestart:
		execute = s.Restart
	case protocol.TypeSessionTakeOver:
		execute = s.TakeOver
	case protocol.TypeSessionMark:
		mark := &protocol.Mark{}
		payload, execute = mark, func() error { return s.Mark(mark.Note) }
	case protocol.TypeSessionNote:
		mark := &protocol.Mark{}
		payload, execute = mark, func() error { return s.SetMarkNote(mark.Note) }
	case protocol.TypeSessionStep:
		step := &protocol.Step{Ticks: 1}
		payload, execute = step, func() error { return s.Step(ctx, step.Ticks) }
	case protocol.TypeSessionSeek:
		seek := &protocol.Seek{}
		payload, execute = seek, func() error { return s.Seek(ctx, *seek) }
	case protocol.TypeSessionSpeed:
		speed := &protocol.Speed{}
		payload, execute = speed, func() error {
			s.SetSpeed(speed.Speed)
			return nil
		}
	case protocol.TypeSessionInput:
		playerInput, err := request.DecodeInput()
		if err != nil {
			return true, err
		}
		return true, s.SetInput(playerInput.Player, playerInput.State)
	case protocol.TypeSceneApply:
		edit := &protocol.Edit{}
		payload, execute = edit, func() error {
			if err := s.Edit(edit.Commands.Batch); err != nil {
				return protocol.WithCode(protocol.CodeInvalidPayload, err)
			}
			return nil
		}
	default:
		return false, nil
	}
	if err := request.Decode(payload); err != nil {
		return true, err
	}
	return true, execute()
}
