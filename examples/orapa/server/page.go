package server

import (
	"embed"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/sequa-engine/sequa/examples/orapa/duel"
	"github.com/sequa-engine/sequa/examples/orapa/rules"
	"github.com/sequa-engine/sequa/examples/orapa/table"
)

//go:embed page
var pageFiles embed.FS

// registerPageRoutes also serves the rules, so that the page need not repeat them.
func (s *Server) registerPageRoutes() {
	files, _ := fs.Sub(pageFiles, "page") // it fails only for a malformed name
	s.HandleFunc("GET /", func(writer http.ResponseWriter, request *http.Request) {
		writer.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		http.FileServerFS(files).ServeHTTP(writer, request)
	})
	s.HandleFunc("GET /rules", serveRules)
	s.HandleFunc("POST /inspect", s.serveInspection)
}

func writeJSON(writer http.ResponseWriter, value any) {
	writer.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(writer, value) // it fails when the client has disconnected
}

func serveRules(writer http.ResponseWriter, _ *http.Request) {
	colors := map[rules.Color]any{}
	for color := range rules.Color(rules.ColorCount) {
		var mix []rules.Color
		for gem := rules.Red; gem <= rules.White; gem <<= 1 {
			if color&gem != 0 {
				mix = append(mix, gem)
			}
		}
		colors[color] = map[string]any{"paint": fmt.Sprintf("#%06x", table.Palette[color]), "mix": mix}
	}
	writeJSON(writer, map[string]any{
		"width": rules.Width, "height": rules.Height, "pieces": rules.Pieces, "points": rules.Points, "colors": colors,
	})
}

// serveInspection responds with the violations and beam paths of the posted pieces. It reads no game.
func (s *Server) serveInspection(writer http.ResponseWriter, request *http.Request) {
	var pieces []duel.Piece
	if json.UnmarshalRead(http.MaxBytesReader(writer, request.Body, s.limits.MaxMessageBytes), &pieces) != nil {
		http.Error(writer, "the body must be a list of pieces", http.StatusBadRequest)
		return
	}
	placement, requestErr := duel.ConvertPieces(pieces, rules.Pieces, false)
	if requestErr != nil {
		http.Error(writer, requestErr.Message, http.StatusBadRequest)
		return
	}
	paths := map[string][]rules.PathVertex{}
	if board, isValid := placement.BuildBoard(); isValid {
		for _, entry := range rules.Points {
			paths[entry.Name] = board.TracePath(entry)
		}
	}
	writeJSON(writer, map[string]any{"violations": placement.FindViolations(), "paths": paths})
}
