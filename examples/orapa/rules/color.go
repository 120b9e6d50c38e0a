package rules

// Color is a mix of the gems' colors. The empty mix is transparent.
type Color uint8

// The gems' colors.
const (
	Red Color = 1 << iota
	Blue
	Yellow
	White
	// ColorCount is the number of mixes.
	ColorCount = 1 << iota
)

var colorNames = [ColorCount]string{
	"transparent", "red", "blue", "purple", "yellow", "orange", "green", "black",
	"white", "pink", "sky_blue", "light_purple", "lemon", "light_orange", "light_green", "gray",
}

func (c Color) String() string { return colorNames[c] }

// MarshalText writes the color's name.
func (c Color) MarshalText() ([]byte, error) { return []byte(c.String()), nil }
