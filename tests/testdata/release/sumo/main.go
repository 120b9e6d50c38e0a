// Sumo is a small game on SEQUA's public API: barge rivals off the ring until every lamp is lit.
package main

import (
	_ "embed"

	"game/rules"
	"github.com/sequa-engine/sequa/core"
)

var (
	//go:embed level.json
	level []byte
	//go:embed demo.inputs.jsonl
	inputs []byte
)

func main() { core.Main(&rules.Game{}, core.WithDemo(level, inputs)) }
