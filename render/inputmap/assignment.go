package inputmap

import (
	"slices"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/adapter"
)

// noPlayer is the player of a gamepad that waits for a free one.
const noPlayer = -2

// connectedPad is a gamepad and the player that it is assigned to.
type connectedPad struct {
	adapter.Pad
	id     int32
	player int
	isUsed bool // a button has been pressed or a stick deflected
}

// deviceAssignment holds the devices of each player.
type deviceAssignment struct {
	playerCount  int
	pads         []*connectedPad // in order of connection
	usesKeyboard [input.MaxPlayers]bool
}

func (a *deviceAssignment) hasPad(player int) bool {
	return slices.ContainsFunc(a.pads, func(pad *connectedPad) bool { return pad.player == player })
}

// findFreePlayer returns the lowest player that has no device, or noPlayer.
func (a *deviceAssignment) findFreePlayer() int {
	for player := range a.playerCount {
		if !a.hasPad(player) && !a.usesKeyboard[player] {
			return player
		}
	}
	return noPlayer
}

// assignPads gives each waiting gamepad the lowest free player, or else the highest that has only keys. An unused
// gamepad moves from a player with keys to a free one. Any other gamepad keeps its player until it is disconnected.
func (a *deviceAssignment) assignPads() {
	for _, pad := range a.pads {
		if pad.player == noPlayer || pad.player >= a.playerCount {
			pad.player = a.findFreePlayer()
		}
	}
	for _, pad := range a.pads {
		if free := a.findFreePlayer(); free != noPlayer && !pad.isUsed && a.usesKeyboard[pad.player] {
			pad.player = free
		}
		for player := a.playerCount - 1; player >= 0 && pad.player == noPlayer; player-- {
			if !a.hasPad(player) {
				pad.player = player
			}
		}
	}
}

// getOrConnectPad returns the gamepad with that ID, and connects it if it is new.
func (a *deviceAssignment) getOrConnectPad(id int32) *connectedPad {
	if index := slices.IndexFunc(a.pads, func(pad *connectedPad) bool { return pad.id == id }); index >= 0 {
		return a.pads[index]
	}
	pad := &connectedPad{id: id, player: noPlayer}
	a.pads = append(a.pads, pad)
	a.assignPads()
	return pad
}

func (a *deviceAssignment) disconnectPad(id int32) {
	a.pads = slices.DeleteFunc(a.pads, func(pad *connectedPad) bool { return pad.id == id })
	a.assignPads()
}

func (a *deviceAssignment) joinWithKeyboard(player int) {
	a.usesKeyboard[player] = true
	a.assignPads()
}

// isJoined is false for player 0, which counts as joined regardless.
func (a *deviceAssignment) isJoined(player int) bool {
	return player > 0 && player < a.playerCount && (a.usesKeyboard[player] || a.hasPad(player))
}
