package findings

import (
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/adapters"
)

// maxImageBytes bounds the images of a page, so that a browser can open it.
const maxImageBytes = 24 << 20

//go:embed page.html
var pageTemplate string

// Report describes the report of a search.
type Report struct {
	*Set
	// Program and Source are as the command line gives them, and Directory holds the set.
	Program, Source, Directory string
	Setup                      sim.Setup
	Launch                     adapters.Launch
	// Baseline may be nil.
	Baseline *Set
	// Err, unless nil, is why the search did not finish.
	Err error
}

type page struct {
	Report
	Comparison            *Comparison
	Map                   levelMap
	MapURL                template.URL
	MarkerRadius          float32
	CoveredPath, LostPath string
	Findings, MarkerOrder []*pageFinding
	// ImageNote says why images are missing.
	ImageNote string
}

type pageFinding struct {
	*Entry
	Number            int
	Location, Command string
	IsGained          bool
	ImageURL          template.URL
}

func encodeDataURL(png []byte) template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
}

// Write writes junit.xml and index.html into directory. It returns why images are missing, if some are.
func (r Report) Write(ctx context.Context, directory string) (imageNote string, err error) {
	parsed, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return "", err
	}
	p, err := r.buildPage()
	if err != nil {
		return "", err
	}
	p.addImages(ctx)
	suites := []report.Suite{{Name: "explore " + r.Source, Summary: r.FormatSummary()}}
	if r.Err != nil {
		suites[0].Faults = []string{r.Err.Error()}
	}
	for _, entry := range r.Entries {
		suites = append(suites, entry.convertToSuite(r.Directory))
	}
	writePage := func(out io.Writer) error { return parsed.Execute(out, p) }
	return p.ImageNote, report.WriteWithPage(directory, "explore", suites, writePage)
}

func (r Report) buildPage() (*page, error) {
	run, err := sim.New(r.Setup)
	if err != nil {
		return nil, err
	}
	p := &page{Report: r, CoveredPath: formatCellPath(r.Coverage)}
	p.Map, err = drawMap(run, r.computeMapBounds(run))
	p.MapURL, p.MarkerRadius = encodeDataURL(p.Map.png), max(p.Map.Width/80, p.Map.Height/55)
	if r.Baseline != nil {
		p.Comparison = r.Compare(r.Baseline)
		p.LostPath = formatCellPath(p.Comparison.LostCoverage)
	}
	for index, entry := range r.Entries {
		finding := &pageFinding{Entry: entry, Number: index + 1, Location: entry.formatLocation()}
		finding.IsGained = p.Comparison != nil && slices.Contains(p.Comparison.Gained, entry)
		if entry.Recording != nil {
			path := filepath.ToSlash(filepath.Join(r.Directory, *entry.Recording))
			if strings.HasPrefix(path, "-") {
				path = "./" + path
			}
			finding.Command = formatCommand(r.Program, "play", path)
		}
		p.Findings = append(p.Findings, finding)
	}
	p.MarkerOrder = slices.Clone(p.Findings)
	slices.Reverse(p.MarkerOrder) // the most serious on top
	return p, err
}

func (p *page) addImages(ctx context.Context) {
	renderer, byteCount := &imageRenderer{launch: p.Launch}, 0
	defer renderer.close()
	for _, finding := range p.Findings {
		switch {
		case finding.Recording == nil:
			continue
		case ctx.Err() != nil:
			p.ImageNote = "images are missing, since the command was interrupted"
			return
		case byteCount > maxImageBytes:
			p.ImageNote = fmt.Sprintf("images are left out from finding %d on, to keep the page small", finding.Number)
			return
		}
		png, err := renderer.drawImage(ctx, replay.Config{Game: p.Setup.Game, Level: p.Setup.Level}, finding.Entry)
		if err != nil {
			p.ImageNote = "images are missing, since they could not be drawn: " + err.Error()
			return
		}
		finding.ImageURL, byteCount = encodeDataURL(png), byteCount+len(png)
	}
}
