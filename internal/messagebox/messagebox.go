// Package messagebox shows a message in a window, without cgo, OpenGL or another program.
package messagebox

// Message is the content of the window.
type Message struct {
	Title string
	// Highlight is shown above Details, and emphasized where the platform allows it.
	Highlight string
	Details   string
	// ActionName is a verb phrase that describes Action, which the user can trigger.
	ActionName string
	Action     func() error
}
