package stage

import _ "embed"

// DemoScene is the scene file of the demo level.
//
//go:embed demo.json
var DemoScene []byte

// DemoInputs is the inputs file of a run that finishes the demo level.
//
//go:embed demo.inputs.jsonl
var DemoInputs []byte
