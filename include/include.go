// Package include carries the C header. The cgo packages import it because Go's
// build cache does not otherwise notice a change to a header outside their directory.
package include

import _ "embed"

// Header is the text of sequa_adapter.h.
//
//go:embed sequa_adapter.h
var Header string
