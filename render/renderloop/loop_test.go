package renderloop_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/mockcore"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/renderloop"
)

// spyAdapter logs its calls.
type spyAdapter struct {
	adapter.Adapter
	calls     []string
	renderErr error
}

func (*spyAdapter) Capabilities() adapter.Capabilities { return adapter.Capabilities{Headless: true} }
func (*spyAdapter) Start(adapter.Config) error         { return nil }
func (*spyAdapter) Close() error                       { return nil }

func (s *spyAdapter) Apply(batch scene.Batch) error {
	for command := range batch.All() {
		call := command.Op().String()
		if command.Op() == scene.OpCreate {
			call += " " + command.Visual().Primitive.String()
		}
		s.calls = append(s.calls, call)
	}
	return nil
}

func (s *spyAdapter) Render(frame adapter.Frame) error {
	s.calls = append(s.calls, fmt.Sprint("render ", frame.Tick))
	return s.renderErr
}

type spyAssetLoader struct{ *spyAdapter }

func (s spyAssetLoader) LoadAsset(asset.Asset) error {
	s.calls = append(s.calls, "load")
	return nil
}

func startLoop(t *testing.T, spy adapter.Adapter, config renderloop.Config) (*mockcore.Core, <-chan error) {
	core, result := mockcore.Start(t), make(chan error, 1)
	hello := protocol.Hello{Client: protocol.ClientRender, Features: []string{protocol.FeatureLockstep}}
	connection := testkit.Must(client.Dial(t.Context(), core.URL, hello))
	t.Cleanup(connection.Close)
	config.Factory, config.Headless = func(string) (adapter.Adapter, error) { return spy, nil }, true
	go func() {
		_, err := renderloop.Run(t.Context(), connection, config)
		result <- err
	}()
	core.WaitForMessage(protocol.TypeReady)
	return core, result
}

func TestASeekIsADifferenceOnlyForAnAdapterThatLoadsAssets(t *testing.T) {
	mesh := testkit.Must(asset.NewMesh([]asset.Surface{{
		Positions: []geom.Vec3{{}, {X: 1}, {Y: 1}}, Indices: []uint32{0, 1, 2},
	}}))
	loader, plain := new(spyAdapter), new(spyAdapter)
	for _, spy := range []adapter.Adapter{spyAssetLoader{loader}, plain} {
		core, result := startLoop(t, spy, renderloop.Config{Lockstep: true})
		core.SendAsset(mesh)
		for tick := range uint64(2) {
			object := scene.Object{ID: 1, Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())}
			object.Position.X = float32(tick)
			var commands scene.Batch
			commands.Create(&object)
			core.SendDelta(protocol.Delta{Full: true, Commands: commands})
			core.Send(protocol.TypeDraw, protocol.Draw{Tick: protocol.Hex(tick)})
			core.WaitForMessage(protocol.TypeDrawn)
		}
		core.Send(protocol.TypeStop, nil)
		testkit.Check(<-result)
	}
	for spy, expected := range map[*spyAdapter][]string{
		loader: {"load", "create mesh", "mesh", "render 0", "transform", "render 1"},
		plain:  {"create box", "render 0", "destroy", "create box", "render 1"},
	} {
		if !slices.Equal(spy.calls, expected) {
			t.Errorf("calls = %q, expected %q", spy.calls, expected)
		}
	}
}

func TestTheLastDeltaIsDrawnBeforeAStop(t *testing.T) {
	spy := new(spyAdapter)
	core, result := startLoop(t, spy, renderloop.Config{})
	core.SendDelta(protocol.Delta{Full: true, Tick: 7})
	core.Send(protocol.TypeStop, nil)
	testkit.Check(<-result)
	if last := spy.calls[len(spy.calls)-1]; last != "render 7" {
		t.Errorf("last call = %q, expected render 7", last)
	}
}

func TestAnAdapterFailureIsReportedToTheCore(t *testing.T) {
	core, result := startLoop(t, &spyAdapter{renderErr: errors.New("device lost")}, renderloop.Config{})
	core.SendDelta(protocol.Delta{Full: true})
	var actual protocol.Error
	testkit.Check(core.WaitForMessage(protocol.TypeFailed).Decode(&actual))
	expected := protocol.Error{Code: protocol.CodeAdapterFailed, Message: "device lost"}
	if err := <-result; actual != expected || err == nil {
		t.Errorf("report = %v and error = %v, expected %v in both", actual, err, expected)
	}
}

func TestTheLoopEndsWhenItsLeaseExpires(t *testing.T) {
	core, result := startLoop(t, new(spyAdapter), renderloop.Config{Lease: time.Millisecond})
	core.Disconnect()
	if err := <-result; !errors.Is(err, renderloop.ErrLeaseExpired) {
		t.Errorf("error = %v, expected %v", err, renderloop.ErrLeaseExpired)
	}
}
