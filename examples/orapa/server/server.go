// Package server serves Orapa: the page, the games on /ws, and each seat's 3D view on /watch.
package server

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	mathrand "math/rand/v2"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
	"uuid"

	"golang.org/x/time/rate"

	sequa "github.com/sequa-engine/sequa/core/server"
	"github.com/sequa-engine/sequa/examples/orapa/duel"
)

// Limits bound what clients can make a server do.
type Limits struct {
	MaxGames, MaxConnections int
	MaxMessageBytes          int64
	// A connection may send twice MessagesPerSecond in a burst.
	MessagesPerSecond int
	// An address may try MaxFailedJoins wrong codes in a burst, and then one in each FailedJoinInterval.
	MaxFailedJoins     int
	FailedJoinInterval time.Duration
	// IdleGameTimeout is how long a game lasts with no connection.
	IdleGameTimeout time.Duration
}

// DefaultLimits returns the limits that the README states.
func DefaultLimits() Limits {
	return Limits{
		MaxGames: 10_000, MaxConnections: 20_000, MaxMessageBytes: 8 << 10, MessagesPerSecond: 30,
		MaxFailedJoins: 10, FailedJoinInterval: 6 * time.Second, IdleGameTimeout: time.Hour,
	}
}

// Server is an http.Handler.
type Server struct {
	http.ServeMux
	limits          Limits
	gallery         *sequa.Gallery
	random          *mathrand.Rand
	connectionGroup sync.WaitGroup

	// Lock order: a hostedGame's mutex, then this one.
	mutex        sync.Mutex
	games        map[string]*hostedGame
	seats        map[[sha256.Size]byte]*seat // by the token's digest, so that lookup time leaks no token
	clients      map[*client]struct{}
	joinLimiters map[netip.Prefix]*rate.Limiter
}

// cryptoSource is an unpredictable random source that is safe for concurrent use.
type cryptoSource struct{}

func (cryptoSource) Uint64() uint64 {
	var bytes [8]byte
	_, _ = rand.Read(bytes[:]) // documented never to fail
	return binary.LittleEndian.Uint64(bytes[:])
}

// New returns a server with no games. Close it when done.
func New(limits Limits) *Server {
	s := &Server{
		limits: limits, gallery: sequa.NewGallery(), random: mathrand.New(cryptoSource{}),
		games: map[string]*hostedGame{}, seats: map[[sha256.Size]byte]*seat{}, clients: map[*client]struct{}{},
		joinLimiters: map[netip.Prefix]*rate.Limiter{},
	}
	s.HandleFunc("GET /ws", s.acceptConnection)
	s.Handle("GET /watch", s.gallery)
	s.registerPageRoutes()
	return s
}

// Close ends every connection and game.
func (s *Server) Close() {
	s.mutex.Lock()
	for c := range s.clients {
		_ = c.socket.Close()
	}
	s.clients = nil
	s.mutex.Unlock()
	s.connectionGroup.Wait()
	s.gallery.Close()
}

// bindSeat finds or creates the seat that request names, and returns it with its game locked.
func (s *Server) bindSeat(c *client, request *duel.Request) (*seat, any, *duel.Error) {
	switch request.Type {
	case "Reconnect":
		s.mutex.Lock()
		found := s.seats[sha256.Sum256([]byte(*request.Token))]
		s.mutex.Unlock()
		if found == nil || !found.lockUnlessExpired() {
			return nil, nil, duel.NewError("bad_token", "that game is no longer on this server")
		}
		return found, nil, nil
	case "JoinGame":
		return s.joinGame(c.network, strings.ToUpper(strings.TrimSpace(*request.Code)), *request.PlayerName)
	}
	game, err := duel.New(*request.PlayerName, *request.Options, request.Type == "StartSolo", s.random)
	if err != nil {
		return nil, nil, err
	}
	hosted := &hostedGame{server: s, game: game}
	hosted.mutex.Lock()
	if !s.registerGame(hosted) {
		return nil, nil, duel.NewError("server_full", "this server holds its limit of %d games; try again later",
			s.limits.MaxGames)
	}
	first, token := s.addSeat(hosted)
	return first, &duel.GameCreated{Code: hosted.code, Token: token}, nil
}

func (s *Server) registerGame(hosted *hostedGame) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.games) >= s.limits.MaxGames {
		return false
	}
	for hosted.code == "" || s.games[hosted.code] != nil {
		letters := make([]byte, 5)
		for i := range letters {
			letters[i] = 'A' + byte(s.random.IntN(26))
		}
		hosted.code = string(letters)
	}
	s.games[hosted.code] = hosted
	return true
}

func (s *Server) addSeat(hosted *hostedGame) (added *seat, token string) {
	token = uuid.NewV4().String() // from crypto/rand
	added = hosted.addSeat(sha256.Sum256([]byte(token)))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seats[added.tokenDigest] = added
	return added, token
}

func (s *Server) joinGame(from netip.Prefix, code, playerName string) (*seat, any, *duel.Error) {
	hosted, isAllowed := s.findGameByCode(from, code)
	switch {
	case !isAllowed:
		return nil, nil, duel.NewError("too_many_attempts", "too many wrong codes were tried; wait a moment")
	case hosted == nil || !hosted.lockUnlessExpired():
		return nil, nil, duel.NewError("game_not_found", "there is no game with the code %.10q", code)
	}
	if err := hosted.game.Join(playerName); err != nil {
		hosted.mutex.Unlock()
		return nil, nil, err
	}
	second, token := s.addSeat(hosted)
	return second, &duel.Joined{Token: token, PlayerIndex: second.index}, nil
}

// findGameByCode looks a code up, unless the network has exceeded its limit of failed joins.
func (s *Server) findGameByCode(from netip.Prefix, code string) (found *hostedGame, isAllowed bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	limiter, found := s.joinLimiters[from], s.games[code]
	if limiter != nil && limiter.Tokens() < 1 {
		return nil, false
	}
	if found != nil {
		return found, true
	}
	if limiter == nil {
		limiter = rate.NewLimiter(rate.Every(s.limits.FailedJoinInterval), s.limits.MaxFailedJoins)
		s.joinLimiters[from] = limiter
		s.scheduleLimiterRemoval(from, limiter)
	}
	return nil, limiter.Allow()
}

func (s *Server) scheduleLimiterRemoval(from netip.Prefix, limiter *rate.Limiter) {
	time.AfterFunc(time.Duration(s.limits.MaxFailedJoins)*s.limits.FailedJoinInterval, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if limiter.Tokens() < float64(s.limits.MaxFailedJoins) {
			s.scheduleLimiterRemoval(from, limiter)
		} else {
			delete(s.joinLimiters, from)
		}
	})
}

func (s *Server) removeGame(hosted *hostedGame) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.games, hosted.code)
	for _, seat := range hosted.seats {
		delete(s.seats, seat.tokenDigest)
	}
}
