package extension

import (
	"math"

	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
)

// Godot's notifications.
const (
	notificationEnterTree       = 10
	notificationExitTree        = 11
	notificationInternalProcess = 25
	notificationCloseRequest    = 1006
)

const (
	// internalModeBack keeps a child out of get_children, duplicates and the editor's tree.
	internalModeBack = 2
	imageFormatRGBA8 = 5
)

// addInternalChild adds a node without an owner, so that no scene saves it.
func addInternalChild(parent gd.Value, class string) gd.Value {
	child := gd.New(class)
	parent.Do("add_child", child, false, internalModeBack)
	return child
}

// hideAndFree frees a retained node. Godot defers that, so the node is hidden for the frame that may come first.
func hideAndFree(node *gd.Value) {
	if !node.IsNil() {
		node.Do("hide")
		node.Do("queue_free")
	}
	node.Release()
}

func isInEditor() bool { return gd.Singleton("Engine").Call("is_editor_hint").Bool() }

func getGodotVersion() string {
	return gd.Singleton("Engine").Call("get_version_info").Get("string").String()
}

// getStretchScale returns the pixels per unit of a viewport's 2D layers, which a stretch mode changes.
func getStretchScale(viewport gd.Value) gd.Vector2 {
	return viewport.Call("get_stretch_transform").Call("get_scale").Vector2()
}

// getPixelSize returns the size of the image that a viewport renders.
func getPixelSize(viewport gd.Value) (width, height int) {
	center, scale := viewport.Call("get_visible_rect").Call("get_center").Vector2(), getStretchScale(viewport)
	toPixels := func(half float32) int { return max(int(math.Round(float64(2*half))), 1) }
	return toPixels(center.X * scale.X), toPixels(center.Y * scale.Y)
}
