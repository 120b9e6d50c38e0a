package protocol

// Mark is the payload of session/mark and of session/note.
type Mark struct {
	// Note is stored with the mark in the recording.
	Note string `json:"note,omitempty"`
}
