// Package golden stores the images that a recording should draw, and compares new frames with them.
package golden

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/scene"
)

// maxChanges bounds report.Frame.Changes, since in a swarm every object may differ.
const maxChanges = 20

// Frame is a drawn tick. Scene is the batch from scene.State.AppendAll. The image's alpha is ignored.
type Frame struct {
	Tick  uint64
	Image *image.RGBA
	Scene scene.Batch
}

// comparison is the result of comparing a frame with its stored files.
type comparison struct {
	fault       string // empty if the frame matches
	expected    *image.RGBA
	pixelStates []pixelState // nil unless both images have one size
}

func (d Directory) compare(frame Frame) comparison {
	path := d.getPath(frame.Tick, imageExtension)
	if err := checkImage(frame.Image); err != nil {
		return comparison{fault: fmt.Sprintf("cannot compare the frame with %s: %v", path, err)}
	}
	expected, err := readImageFile(path)
	result := comparison{expected: expected}
	switch size := frame.Image.Rect.Size(); {
	case errors.Is(err, fs.ErrNotExist):
		result.fault = fmt.Sprintf("there is no golden image %s; write it with --update", path)
	case err != nil:
		result.fault = err.Error()
	case expected.Rect.Size() != size:
		result.fault = fmt.Sprintf("the golden image %s is %dx%d and the frame is %dx%d; draw at that size, "+
			"or replace it with --update", path, expected.Rect.Dx(), expected.Rect.Dy(), size.X, size.Y)
	default:
		var count int
		result.pixelStates, count = d.comparePixels(expected, frame)
		if count > 0 {
			result.fault = formatPixelCount(count)
		}
	}
	return result
}

func formatPixelCount(count int) string {
	if count == 1 {
		return "1 pixel differs"
	}
	return fmt.Sprintf("%d pixels differ", count)
}

// comparePixels forgives shifted edges and stray pixels only if the scene is unchanged. Otherwise the change is their
// likely cause.
func (d Directory) comparePixels(expected *image.RGBA, frame Frame) (states []pixelState, differingCount int) {
	if d.IsExact {
		return findChangedPixels(expected, frame.Image, 0)
	}
	states, differingCount = findChangedPixels(expected, frame.Image, channelTolerance)
	if differingCount == 0 {
		return nil, 0
	}
	if changes, _ := d.findSceneChanges(frame); len(changes) > 0 {
		return states, differingCount
	}
	return states, removeDriverNoise(states, expected, frame.Image)
}

// Compare checks a frame against the golden image of its tick. With includesImages, the result of a failure has images.
func (d Directory) Compare(frame Frame, includesImages bool) report.Frame {
	compared := d.compare(frame)
	result := report.Frame{Tick: frame.Tick, Fault: compared.fault}
	if !result.HasFailed() || checkImage(frame.Image) != nil {
		return result
	}
	if compared.expected != nil {
		result.Changes, result.SceneNote = d.describeSceneChanges(frame)
	}
	if !includesImages {
		result.Images.AreOmitted = true
		return result
	}
	result.Images = report.Images{Expected: encodeImage(compared.expected), Actual: encodeImage(frame.Image)}
	if compared.pixelStates != nil {
		result.Images.Difference = encodeImage(drawDifference(compared.expected, compared.pixelStates))
	}
	return result
}

func (d Directory) describeSceneChanges(frame Frame) (changes []scene.Difference, note string) {
	changes, err := d.findSceneChanges(frame)
	switch {
	case err != nil:
		return nil, "What changed in the scene is not known: " + err.Error()
	case len(changes) == 0:
		return nil, "The scene is the same, so the difference is in its art or in how it was drawn."
	case len(changes) > maxChanges: // cloned, so that the rest can be freed
		return slices.Clone(changes[:maxChanges]), fmt.Sprintf("And %d more.", len(changes)-maxChanges)
	}
	return changes, ""
}

// findSceneChanges compares the frame's scene with the stored one. It omits variables, which only the HUD draws.
func (d Directory) findSceneChanges(frame Frame) ([]scene.Difference, error) {
	stored, err := readSceneFile(d.getPath(frame.Tick, sceneExtension))
	if err != nil {
		return nil, err
	}
	expected, err := buildScene(stored)
	if err != nil {
		return nil, err
	}
	actual, err := buildScene(frame.Scene)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(scene.Diff(expected, actual), func(change scene.Difference) bool {
		return strings.HasPrefix(change.Subject, "variable ")
	}), nil
}

func buildScene(batch scene.Batch) (*scene.State, error) {
	if err := batch.Check(); err != nil {
		return nil, err
	}
	state := scene.NewState()
	return state, state.Apply(batch)
}
