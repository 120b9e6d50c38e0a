package check

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/golden"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/source"
)

// Shard is part Index, from 1, of Count.
type Shard struct{ Index, Count int }

// job is one shard's part of one recording.
type job struct {
	path      string
	directory golden.Directory
	interval  uint64
	// scheduledTicks are divided among the shards. They do not depend on what a concurrent shard writes.
	scheduledTicks []uint64
	// allTicks adds the ticks of the other stored images that stay in use.
	allTicks []uint64
	// shardTicks is this shard's part of allTicks.
	shardTicks []uint64
	// unreachableTicks have a stored image and lie outside the recording.
	unreachableTicks []uint64
	// droppedTicks have a stored image that an update removes.
	droppedTicks []uint64
	notes        []string
	err          error // why the recording cannot be checked
}

// planJobs gives each shard a contiguous range of all the frames, so that few shards simulate the same recording.
func planJobs(config Config, variantDirectory string) ([]*job, error) {
	paths, err := source.ListRecordings(config.Paths)
	if err != nil {
		return nil, err
	}
	var jobs []*job
	frameCount, pathByName := 0, map[string]string{}
	for _, path := range slices.Sorted(slices.Values(paths)) {
		name := getRecordingName(path)
		if strings.Trim(name, ".") == "" {
			return nil, fmt.Errorf("%s needs a name before its extension, to name its golden images by", path)
		}
		if otherPath, isTaken := pathByName[strings.ToLower(name)]; isTaken && isSameFile(otherPath, path) {
			continue
		} else if isTaken {
			return nil, fmt.Errorf("%s and %s would share their golden images; rename one", otherPath, path)
		}
		pathByName[strings.ToLower(name)] = path
		planned := &job{path: path, directory: golden.Directory{
			Path: filepath.Join(variantDirectory, name), IsExact: traitsByAdapter[config.Launch.Adapter].isExact,
		}}
		planned.err = planned.chooseTicks(config)
		if planned.err != nil { // one shard reports it
			planned.scheduledTicks, planned.allTicks = []uint64{0}, []uint64{0}
		}
		jobs = append(jobs, planned)
		frameCount += len(planned.scheduledTicks)
	}
	start := frameCount * (config.Shard.Index - 1) / config.Shard.Count
	end := frameCount * config.Shard.Index / config.Shard.Count
	for _, planned := range jobs {
		planned.selectShardTicks(start, end)
		start -= len(planned.scheduledTicks)
		end -= len(planned.scheduledTicks)
	}
	return slices.DeleteFunc(jobs, func(planned *job) bool { return len(planned.shardTicks) == 0 }), nil
}

func isSameFile(firstPath, secondPath string) bool {
	first, firstErr := os.Stat(firstPath)
	second, secondErr := os.Stat(secondPath)
	return firstPath == secondPath || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (j *job) chooseTicks(config Config) error {
	r, _, err := source.ReadRecording(j.path)
	if err != nil {
		return err
	}
	// A concurrent shard writes the manifest before any image, so this order never sees its images with no manifest.
	storedTicks, err := j.directory.ListTicks()
	if err != nil {
		return err
	}
	manifest, err := j.directory.ReadManifest()
	if err != nil {
		return err
	}
	j.interval = cmp.Or(config.Interval, DefaultInterval)
	if config.Interval == 0 && manifest != nil {
		j.interval = cmp.Or(min(manifest.Interval, maxInterval), DefaultInterval)
	}
	j.scheduledTicks = scheduleTicks(r, j.interval)
	keptTicks := storedTicks
	switch {
	case config.Update && manifest == nil && len(storedTicks) > 0 && slices.Max(storedTicks) != r.Ticks:
		// Every complete set has its recording's last tick.
		return fmt.Errorf("%s holds golden images that end at tick %d, and this recording ends at tick %d, so they "+
			"may be another recording's; rename this one, or delete that directory if its images are obsolete",
			j.directory.Path, slices.Max(storedTicks), r.Ticks)
	case config.Update && manifest != nil && manifest.Interval != j.interval:
		keptTicks = nil
	case config.Update:
	case len(storedTicks) == 0:
		if others := listOtherVariants(j.directory); len(others) > 0 {
			note := "it has no images of this kind, but there are some for " + strings.Join(others, ", ")
			j.notes = append(j.notes, note)
		}
	case manifest == nil:
		j.useMultiplesIfComplete(r, j.interval, storedTicks)
	}
	j.allTicks = slices.Clone(j.scheduledTicks)
	for _, tick := range keptTicks {
		if tick >= r.FirstTick && tick <= r.Ticks {
			j.allTicks = append(j.allTicks, tick)
		} else {
			j.unreachableTicks = append(j.unreachableTicks, tick)
		}
	}
	j.allTicks = sortUnique(j.allTicks)
	j.droppedTicks = slices.DeleteFunc(storedTicks, func(tick uint64) bool {
		_, isKept := slices.BinarySearch(j.allTicks, tick)
		return isKept
	})
	return nil
}

// useMultiplesIfComplete keeps a complete set of images of the first format valid without an update.
func (j *job) useMultiplesIfComplete(r *recording.Recording, interval uint64, storedTicks []uint64) {
	multiples := scheduleMultiples(r, interval)
	if containsAll(storedTicks, multiples) && !containsAll(storedTicks, j.scheduledTicks) {
		j.scheduledTicks = multiples
		j.notes = append(j.notes, fmt.Sprintf("its images are of multiples of %d ticks; "+
			"check --update adds tick 1 and ticks that do not alias with a period", interval))
	}
}

// selectShardTicks takes scheduledTicks[start:end], and the other ticks that lead up to them.
func (j *job) selectShardTicks(start, end int) {
	for _, tick := range j.allTicks {
		index, _ := slices.BinarySearch(j.scheduledTicks, tick)
		if index >= start && index < end {
			j.shardTicks = append(j.shardTicks, tick)
		}
	}
}
