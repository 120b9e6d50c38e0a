// Sumo is a small game on SEQUA's public API: barge rivals off the ring until every lamp is lit.
package main

import (
	_ "embed"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/examples/sumo/rules"
)

var (
	//go:embed level.json
	level []byte
	//go:embed demo.inputs.jsonl
	inputs []byte
)

func main() { core.Main(&rules.Game{}, core.WithDemo(level, inputs)) }
