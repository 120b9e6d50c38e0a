package client_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/mockcore"
	"github.com/sequa-engine/sequa/render/client"
)

func connect(t *testing.T) (*mockcore.Core, *client.Client) {
	core := mockcore.Start(t)
	connection := testkit.Must(client.Dial(t.Context(), core.URL, protocol.Hello{Client: protocol.ClientViewer}))
	t.Cleanup(connection.Close)
	return core, connection
}

func createObjects(ids ...scene.ID) (batch scene.Batch) {
	for _, id := range ids {
		batch.Create(&scene.Object{ID: id})
	}
	return batch
}

func TestAFullDeltaArrivesAsADifference(t *testing.T) {
	core, connection := connect(t)
	core.SendDelta(protocol.Delta{Full: true, Commands: createObjects(1, 2)})
	core.SendDelta(protocol.Delta{Full: true, Commands: createObjects(2, 3)})
	connection.Release(<-connection.Updates())
	var actual []string
	for command := range (<-connection.Updates()).Delta.Commands.All() {
		actual = append(actual, fmt.Sprint(command.Op(), " ", uint64(command.ID())))
	}
	if expected := []string{"destroy 1", "create 3"}; !slices.Equal(actual, expected) {
		t.Errorf("commands = %v, expected %v", actual, expected)
	}
}

func TestUpdatesReproduceTheSceneWhileAnotherGoroutineReadsIt(t *testing.T) {
	core, connection := connect(t)
	random, source, mirror := testkit.NewRandom(1), scene.NewState(), scene.NewState()
	for version := range uint64(200) {
		isFull := version%10 == 0
		if isFull {
			source = scene.NewState()
		}
		core.SendDelta(protocol.Delta{
			WorldVersion: version, Full: isFull, Commands: random.GenerateFullBatch(source, 20),
		})
		connection.ReadScene(func(state *scene.State, _ *asset.Library) { state.Checksum() })
		update := <-connection.Updates()
		testkit.Check(errors.Join(update.Err, mirror.Apply(update.Delta.Commands)))
		connection.Release(update)
		if mirror.Checksum() != source.Checksum() || update.Camera != source.Camera() {
			t.Fatalf("version %d: the mirror differs: %v", version, scene.Diff(source, mirror))
		}
	}
}

func TestAnInvalidDeltaEndsTheUpdates(t *testing.T) {
	for expected, delta := range map[string]protocol.Delta{
		"went back from 5 to 4":   {WorldVersion: 4},
		"is already in the scene": {WorldVersion: 6, Commands: createObjects(1)},
	} {
		core, connection := connect(t)
		core.SendDelta(protocol.Delta{WorldVersion: 5, Full: true, Commands: createObjects(1)})
		core.SendDelta(delta)
		<-connection.Updates()
		if err := (<-connection.Updates()).Err; err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected %q", err, expected)
		}
		<-connection.Disconnected()
	}
}

func TestALostConnectionIsTheLastUpdate(t *testing.T) {
	core, connection := connect(t)
	core.Disconnect()
	if err := (<-connection.Updates()).Err; !errors.Is(err, client.ErrDisconnected) {
		t.Errorf("error = %v, expected %v", err, client.ErrDisconnected)
	}
}
