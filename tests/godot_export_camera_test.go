package tests

import (
	"fmt"
	"strings"
	"testing"
)

func TestExportKeepsOrthogonalCameraAndReadsJumpImpulse(t *testing.T) {
	u := newExportUser(t)
	u.writeFile("project/hero.gd",
		"extends CharacterBody3D\n@export var jump_impulse = 20\n@export var fall_acceleration = 50\n")
	bodies := strings.NewReplacer(
		"format=3]\n", "format=3]\n[ext_resource type=\"Script\" path=\"res://hero.gd\" id=\"hero\"]\n",
		"position", "script = ExtResource(\"hero\")\nposition",
	).Replace(formatBodyScene("Hero CharacterBody3D 0 1"))
	const cameraNode = "[node name=\"Camera\" type=\"Camera3D\" parent=\".\"]\n" +
		"projection = 1\nsize = 12.0\nfar = 40.0\n"
	for position, expectedPosition := range map[string]string{"2, 1, 9": "[2 1 9]", "30, 1, 9": "[0 1 9]"} {
		u.writeFile("project/hero.tscn", bodies+cameraNode+"position = Vector3("+position+")\n")
		u.exportLevel("hero.tscn", "level.json", "--strict").expectExit(0)
		level := u.readExportedLevel("project/level.json")
		actual := fmt.Sprintf("%v %v %v",
			level.Camera["position"], level.Camera["orthographicHeight"], level.findObject("Hero")["player"])
		expected := expectedPosition + " 12 map[gravity:50 jumpHeight:4]"
		if actual != expected {
			t.Errorf("camera at %s: position, height and player = %s, expected %s", position, actual, expected)
		}
	}
}
