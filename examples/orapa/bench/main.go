// Command bench plays many duels at once on the real server, and puts the same load on a bare WebSocket echo.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const (
	duelCount, moveCount = 1000, 30
	meanMoveInterval     = time.Second // between two moves of a duel
)

type player struct {
	*websocket.Conn
	frame bytes.Buffer
}

func (p *player) sendRequest(format string, args ...any) {
	testkit.Check(p.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)))
}

// readUntil reads until a message contains text, and returns it.
func (p *player) readUntil(text string) []byte {
	for {
		_, reader, err := p.NextReader()
		testkit.Check(err)
		p.frame.Reset()
		testkit.Must(p.frame.ReadFrom(reader))
		if bytes.Contains(p.frame.Bytes(), []byte(text)) {
			return p.frame.Bytes()
		}
	}
}

// startDuel advances a duel to its first turn, and moves the starting player to pair[0].
func startDuel(pair []*player, random *rand.Rand) {
	var message struct {
		Code string
		Turn int `json:"current_turn"`
	}
	pair[0].sendRequest(`{"type": "CreateGame", "pseudo": "Ann", "options": {"turn_timer_secs": 600}}`)
	testkit.Check(json.Unmarshal(pair[0].readUntil("GameCreated"), &message))
	pair[1].sendRequest(`{"type": "JoinGame", "pseudo": "Bob", "code": %q}`, message.Code)
	for _, p := range pair {
		p.readUntil(`"phase":"placement"`)
		placement := rules.GeneratePlacement(rules.SelectPieces(false, false), random)
		p.sendRequest(`{"type": "SetPlacement", "pieces": %s}`, testkit.Must(json.Marshal(placement)))
		p.sendRequest(`{"type": "ReadyToPlay"}`)
	}
	for _, p := range pair {
		testkit.Check(json.Unmarshal(p.readUntil(`"phase":"playing"`), &message))
	}
	pair[0], pair[message.Turn] = pair[message.Turn], pair[0]
}

// measureLoad returns the 95th percentile latency from a move to its sender's last response,
// and the server's peak memory in megabytes.
func measureLoad(server *exec.Cmd, isEcho bool) (time.Duration, int) {
	stdout, address := testkit.Must(server.StdoutPipe()), ""
	serverProcess := testkit.Must(process.Start(server, process.KillOnParentExit))
	defer func() { _ = serverProcess.Stop(0) }()
	testkit.Must(fmt.Fscanf(stdout, "play at http://%s", &address))
	pairs, latencies := make([][]*player, duelCount), make([]time.Duration, duelCount*moveCount)
	for i := range pairs {
		for range 2 {
			//nolint:bodyclose // gorilla documents that it needs no closing
			socket, _, err := new(websocket.Dialer).Dial("ws://"+address+"/ws", nil)
			testkit.Check(err)
			pairs[i] = append(pairs[i], &player{Conn: socket})
		}
		if !isEcho {
			startDuel(pairs[i], rand.New(rand.NewPCG(uint64(i), 0)))
		}
	}
	var group sync.WaitGroup
	for i, pair := range pairs {
		group.Go(func() {
			random := rand.New(rand.NewPCG(uint64(i), 1))
			for move := range moveCount {
				time.Sleep(time.Duration(random.Int64N(int64(2 * meanMoveInterval))))
				activePlayer := pair[move%2]
				if !isEcho && move > 0 { // of the opponent's move
					activePlayer.readUntil("StateUpdate")
				}
				startTime := time.Now()
				activePlayer.sendRequest(`{"type": "FireBeam", "entry": %q}`, rules.Points[move].Name)
				if isEcho {
					activePlayer.readUntil("FireBeam")
				} else {
					activePlayer.readUntil("StateUpdate")
				}
				latencies[i*moveCount+move] = time.Since(startTime)
			}
		})
	}
	group.Wait()
	slices.Sort(latencies)
	return latencies[len(latencies)*95/100], testkit.ReadPeakMemory(serverProcess.PID()) >> 20
}

func echoMessages(writer http.ResponseWriter, request *http.Request) {
	socket := testkit.Must(new(websocket.Upgrader).Upgrade(writer, request, nil))
	for {
		messageType, frame, err := socket.ReadMessage()
		if err != nil || socket.WriteMessage(messageType, frame) != nil {
			return
		}
	}
}

func serveEcho() {
	fmt.Println("play at", httptest.NewServer(http.HandlerFunc(echoMessages)).URL)
	time.Sleep(time.Hour)
}

func main() {
	if len(os.Args) > 1 {
		serveEcho()
	}
	directory := testkit.Must(os.MkdirTemp("", "orapa-bench"))
	defer os.RemoveAll(directory)
	testkit.Check(exec.Command("go", "build", "-o", directory, "./examples/orapa").Run())
	gameServer := exec.Command(filepath.Join(directory, "orapa"), "--listen", "127.0.0.1:0")
	gameLatency, peakMegabytes := measureLoad(gameServer, false)
	echoLatency, _ := measureLoad(exec.Command(testkit.Must(os.Executable()), "echo"), true)
	fmt.Printf("## orapa\n\n| Duels | Memory | A move, 95th percentile | A bare echo | Ratio |\n"+
		"|---|---|---|---|---|\n"+
		"| %d | %d MB (300) | %d µs | %d µs | %.2fx (at most 2x) |\n\n",
		duelCount, peakMegabytes, gameLatency.Microseconds(), echoLatency.Microseconds(),
		gameLatency.Seconds()/echoLatency.Seconds())
}
