package main

import (
	_ "embed"
	"os"
	"text/template"

	"github.com/sequa-engine/sequa/internal/testkit"
)

//go:embed chart.svg
var chartSource string

// bar is a pair of rates.
type bar struct {
	Label       string
	Sequa, Peer float64
}

// writeChart draws each pair to its own scale, since the rates span a thousandfold.
func writeChart(path string, bars []bar) {
	file := testkit.Must(os.Create(path))
	testkit.Check(template.Must(template.New("").Funcs(template.FuncMap{
		"rate":   formatRate,
		"top":    func(index int) int { return 56 + 56*index },
		"length": func(rate float64, pair bar) int { return int(440 * rate / max(pair.Sequa, pair.Peer)) },
	}).Parse(chartSource)).Execute(file, bars))
	testkit.Check(file.Close())
}
