package messagebox

import (
	"fmt"
	"strings"

	"golang.org/x/sys/windows"
)

// Show displays message until the user dismisses it. The Yes button triggers the action.
func Show(message Message) error {
	const yesButton = 6 // IDYES
	text := fmt.Sprintf("%s\n\n%s\n\nDo you want to %s?", message.Highlight, message.Details, message.ActionName)
	button, err := windows.MessageBox(0,
		windows.StringToUTF16Ptr(strings.ReplaceAll(text, "\x00", "")), windows.StringToUTF16Ptr(message.Title),
		windows.MB_YESNO|windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
	if button == yesButton {
		return message.Action()
	}
	return err
}
