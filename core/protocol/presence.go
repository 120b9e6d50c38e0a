package protocol

// TypePeople is sent to those with FeaturePresence whenever a participant joins or leaves.
const TypePeople = "presence/people"

// MaxNameLength is how many characters of a participant's name are kept.
const MaxNameLength = 24

// Presence is how a participant reaches the relay of cursors, at the Core's own host.
type Presence struct {
	Port uint16 `json:"port"`
	ID   uint16 `json:"id"`
	// Key is in base64.
	Key [32]byte `json:"key"`
}

// Person is a participant. The color is in sRGB.
type Person struct {
	ID    uint16 `json:"id"`
	Name  string `json:"name"`
	Color [3]int `json:"color"`
}

// People is the payload of presence/people. It includes the recipient.
type People struct {
	People []Person `json:"people"`
}
