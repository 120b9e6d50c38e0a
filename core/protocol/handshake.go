package protocol

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

// The messages of the handshake, and the answers to Studio.
const (
	TypeHello   = "hello"
	TypeWelcome = "welcome"
	TypeResult  = "result"
	TypeError   = "error"
)

// The values of Hello.Client that are not Studio.
const (
	ClientRender = "sequa-render"
	ClientViewer = "sequa-viewer"
)

// The version of each channel.
const (
	RenderVersion = "0.2.0"
	StudioVersion = "0.3.0"
)

// The features that a hello can ask for.
const (
	FeatureFlat      = "flat"
	FeatureLabels    = "labels"
	FeatureTransport = "transport"
	FeaturePresence  = "presence"
	FeatureLockstep  = "lockstep"
	// FeatureAssets selects the whole scene: meshes with their assets, hidden objects, variables and the HUD.
	FeatureAssets = "assets"
)

// HelloTimeout is how long the Core waits for the first message.
const HelloTimeout = 5 * time.Second

// Hello is a client's first message.
type Hello struct {
	ProtocolVersion string   `json:"protocolVersion"`
	Client          string   `json:"client"`
	Features        []string `json:"features,omitempty"`
	// Name is shown beside this participant's cursor.
	Name string `json:"name,omitempty"`
}

// Check validates the payload for Message.Decode.
func (h *Hello) Check() error {
	return requireFields("protocolVersion client", h.ProtocolVersion != "", h.Client != "")
}

// Welcome is the Core's answer to Hello.
type Welcome struct {
	ProtocolVersion string    `json:"protocolVersion"`
	CoreVersion     string    `json:"coreVersion"`
	InstanceID      string    `json:"instanceId"`
	RenderID        string    `json:"renderId,omitempty"`
	Features        []string  `json:"features,omitzero"`
	Presence        *Presence `json:"presence,omitzero"`
	// Game is set with FeatureTransport.
	Game *Game `json:"game,omitzero"`
}

// IsCompatible reports whether two versions agree in their major number and, while that is 0, in their minor.
func IsCompatible(local, remote string) bool {
	parseVersion := func(version string) (major, minor uint, ok bool) {
		var patch uint
		_, err := fmt.Fscanf(strings.NewReader(version), "%d.%d.%d", &major, &minor, &patch)
		return major, minor, err == nil
	}
	localMajor, localMinor, _ := parseVersion(local)
	major, minor, ok := parseVersion(remote)
	return ok && major == localMajor && (major > 0 || minor == localMinor)
}

// Fingerprint returns how a wss URL names the certificate that its Core has.
func Fingerprint(certificate []byte) string { return fmt.Sprintf("%x", sha256.Sum256(certificate)) }
