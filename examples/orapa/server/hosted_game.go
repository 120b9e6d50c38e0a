package server

import (
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/scene"
	sequa "github.com/sequa-engine/sequa/core/server"
	"github.com/sequa-engine/sequa/examples/orapa/duel"
	"github.com/sequa-engine/sequa/examples/orapa/table"
)

// hostedGame is a game, its players' connections and its timers.
type hostedGame struct {
	server *Server
	code   string

	mutex                  sync.Mutex
	game                   *duel.Game
	seats                  []*seat
	sentChangeCount        int
	timedTurn              int // the turn that turnTimer is for
	turnTimer, expiryTimer *time.Timer
	isExpired              bool
}

type seat struct {
	*hostedGame
	index           int
	tokenDigest     [sha256.Size]byte
	view            *sequa.View
	client          *client // nil while the player is disconnected
	hasSentGameOver bool
}

func (h *hostedGame) lockUnlessExpired() bool {
	h.mutex.Lock()
	if h.isExpired {
		h.mutex.Unlock()
		return false
	}
	return true
}

func (h *hostedGame) addSeat(tokenDigest [sha256.Size]byte) *seat {
	s := &seat{hostedGame: h, index: len(h.seats), tokenDigest: tokenDigest}
	s.view = h.server.gallery.Open(&h.mutex, func(sketch *scene.Sketch) {
		table.Draw(sketch, h.game.State(s.index), h.game.Result())
	})
	h.seats = append(h.seats, s)
	return s
}

// setClient binds the seat to c, or unbinds it if c is nil.
func (s *seat) setClient(c *client) {
	if s.client != nil && c != nil {
		go s.client.closeAsReplaced()
	}
	s.client = c
	s.game.SetConnected(s.index, c != nil)
	s.stopTimer(&s.expiryTimer)
	if !slices.ContainsFunc(s.seats, func(other *seat) bool { return other.client != nil }) {
		s.startTimer(&s.expiryTimer, s.server.limits.IdleGameTimeout, s.expire)
	}
}

func (h *hostedGame) stopTimer(timer **time.Timer) {
	if *timer != nil {
		(*timer).Stop()
		*timer = nil
	}
}

// startTimer calls callback under the lock after delay, unless the timer has been stopped.
func (h *hostedGame) startTimer(timer **time.Timer, delay time.Duration, callback func()) {
	var newTimer *time.Timer
	newTimer = time.AfterFunc(delay, func() {
		h.mutex.Lock()
		defer h.publishAndUnlock(nil)
		if *timer == newTimer {
			callback()
		}
	})
	*timer = newTimer
}

func (h *hostedGame) expire() {
	h.isExpired = true
	h.stopTimer(&h.turnTimer)
	h.server.removeGame(h)
	for _, s := range h.seats {
		s.view.Close()
	}
}

// publishAndUnlock sends any change to the players, and unlocks the game. The caller flushes callerClient.
func (h *hostedGame) publishAndUnlock(callerClient *client) {
	defer h.mutex.Unlock()
	if h.sentChangeCount != h.game.ChangeCount() {
		h.sentChangeCount = h.game.ChangeCount()
		for _, s := range h.seats {
			s.sendState()
		}
		h.updateTurnTimer()
	}
	for _, s := range h.seats {
		if s.client != nil && s.client != callerClient {
			s.client.flushAsync()
		}
	}
}

func (s *seat) sendState() {
	s.view.Redraw()
	gameOver := s.game.Result()
	s.hasSentGameOver = s.hasSentGameOver && gameOver != nil
	if s.client == nil {
		return
	}
	state := s.game.State(s.index)
	state.WatchURL = s.view.URL(s.client.galleryURL)
	s.client.enqueue(state)
	if gameOver != nil && !s.hasSentGameOver { // a disconnected player receives it on reconnecting
		s.client.enqueue(gameOver)
		s.hasSentGameOver = true
	}
}

func (h *hostedGame) updateTurnTimer() {
	turn, timeout := h.game.TurnTimeout()
	if turn == h.timedTurn {
		return
	}
	h.stopTimer(&h.turnTimer)
	h.timedTurn = turn
	if timeout > 0 {
		h.startTimer(&h.turnTimer, timeout, h.game.ExpireTurn)
	}
}
