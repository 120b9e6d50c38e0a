package viewer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
)

// maxNoteLength is the number of characters that the prompt accepts.
const maxNoteLength = 240

var functionKeyPattern = regexp.MustCompile(`^F\d+$`)

// notePrompt is the text field for the note of a mark. The mark is made before it opens.
type notePrompt struct {
	isOpen bool
	text   []rune
	// skipsCharacter is set until the next key if the mark's key types a character.
	skipsCharacter bool
}

// handleNoteEvent reports whether it consumed event. Gamepads and function keys work while the prompt is open.
func (v *Viewer) handleNoteEvent(event adapter.Event) bool {
	isKeyPress := event.Kind == adapter.KeyEvent && event.IsDown && !event.Control.IsMouse()
	isForPrompt := v.prompt.isOpen && !functionKeyPattern.MatchString(string(event.Control))
	switch {
	case event.Kind == adapter.TextEvent:
		v.prompt.appendCharacter(event.Character)
	case isKeyPress && isForPrompt:
		v.prompt.skipsCharacter = v.prompt.skipsCharacter && event.IsRepeat
		v.handlePromptKey(event.Control)
	case isKeyPress && !event.IsRepeat && v.Send != nil && !v.playback.IsReplay() &&
		slices.Contains(v.mapper.FindControls(inputmap.AnyPlayer, "mark"), event.Control):
		v.SaveNote()
		v.Send(protocol.TypeSessionMark, nil)
		v.prompt = notePrompt{isOpen: true, skipsCharacter: !functionKeyPattern.MatchString(string(event.Control))}
		v.mapper.ReleaseKeys()
		v.updateMode()
	case event.Kind == adapter.KeyEvent && event.IsDown && !event.IsRepeat,
		event.Kind == adapter.FocusEvent && !event.IsDown:
		v.SaveNote() // the user has gone on to something else, such as sending the file
		return false
	default:
		return false
	}
	return true
}

func (p *notePrompt) appendCharacter(character rune) {
	isPrintable := utf8.ValidRune(character) && unicode.IsGraphic(character)
	if p.isOpen && !p.skipsCharacter && isPrintable && len(p.text) < maxNoteLength {
		p.text = append(p.text, character)
	}
}

func (v *Viewer) handlePromptKey(key inputmap.Control) {
	switch key {
	case inputmap.Backspace:
		v.prompt.text = v.prompt.text[:max(len(v.prompt.text)-1, 0)]
	case inputmap.Escape:
		v.prompt.text = nil
		v.SaveNote()
	case inputmap.Enter:
		v.SaveNote()
	}
}

// SaveNote closes the note prompt, and sends its text if it has any.
func (v *Viewer) SaveNote() {
	if note := strings.TrimSpace(string(v.prompt.text)); note != "" {
		v.Send(protocol.TypeSessionNote, protocol.Mark{Note: note})
	}
	v.prompt = notePrompt{}
	v.updateMode()
}

func (p *notePrompt) buildLines() []Line {
	if !p.isOpen {
		return nil
	}
	heading := Line{Text: "type a note for the mark: Enter saves, Escape skips", Style: StyleFaint}
	return append([]Line{heading}, wrapText("> "+string(p.text)+"_", StylePlain)...)
}
