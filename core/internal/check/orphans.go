package check

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/golden"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
)

// findOrphans returns the directories of images whose recording has disappeared from a directory among paths.
func findOrphans(variantDirectory string, paths []string) (orphans []golden.Directory, err error) {
	recordings, err := source.ListRecordings(paths)
	if err != nil {
		return nil, err
	}
	searchedDirectories, err := source.ListSearchedDirectories(paths)
	if err != nil {
		return nil, err
	}
	claimedNames := map[string]bool{}
	for _, path := range recordings {
		claimedNames[strings.ToLower(getRecordingName(path))] = true
	}
	entries, _ := os.ReadDir(variantDirectory) // with no directory, each frame reports its missing image
	for _, entry := range entries {
		directory := golden.Directory{Path: filepath.Join(variantDirectory, entry.Name())}
		if claimedNames[strings.ToLower(entry.Name())] {
			continue
		}
		ownerPath := directory.FindOwner()
		_, statErr := os.Stat(ownerPath)
		containsOwner := func(searchedDirectory string) bool {
			relative, err := filepath.Rel(searchedDirectory, ownerPath)
			return err == nil && filepath.IsLocal(relative)
		}
		isOwnerMissing := ownerPath != "" && errors.Is(statErr, fs.ErrNotExist)
		if isOwnerMissing && slices.ContainsFunc(searchedDirectories, containsOwner) {
			orphans = append(orphans, directory)
		}
	}
	return orphans, nil
}

func getRecordingName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func (c *checker) checkOrphan(_ context.Context, orphan golden.Directory) (report.Suite, error) {
	summary := "its recording " + orphan.FindOwner() + " no longer exists"
	if c.Update {
		return removeOrphan(orphan, summary)
	}
	const fault = "these images were not compared; restore the recording, or remove them with check --update"
	return report.Suite{Summary: summary, Faults: []string{fault}}, nil
}

func removeOrphan(orphan golden.Directory, summary string) (report.Suite, error) {
	suite := report.Suite{Summary: summary}
	ticks, err := orphan.ListTicks()
	if err != nil {
		return suite, err
	}
	archivePath, err := orphan.KeepOldImages(ticks)
	if err != nil {
		return suite, err
	}
	suite.Summary += ", so these images were removed"
	if archivePath != "" {
		suite.Notes = []string{"the old images are kept in " + archivePath}
	}
	return suite, orphan.Remove()
}
