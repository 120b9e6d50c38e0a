package extension

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/studio"
)

const transportPollInterval = 50 * time.Millisecond

type studioRequest struct {
	requestType string
	payload     any
	// isAbsoluteSeek means that a later such request supersedes this one.
	isAbsoluteSeek bool
}

// connectionReport is what a studioConnection has received since the main thread last took its report.
type connectionReport struct {
	url           string
	transport     *protocol.Message
	requestErrors []error
	exitErr       error
}

// studioConnection runs the Studio client on a goroutine, so that Godot's main thread never waits.
type studioConnection struct {
	cancel        context.CancelFunc
	requestQueued chan struct{}
	done          chan struct{}

	mutex    sync.Mutex
	requests []studioRequest
	report   connectionReport
}

// coreLocator returns a Core's URL, and its process if it had to be started.
type coreLocator func(context.Context) (url string, started *studio.CoreProcess, err error)

func startStudioConnection(locateCore coreLocator) *studioConnection {
	ctx, cancel := context.WithCancel(context.Background())
	c := &studioConnection{cancel: cancel, requestQueued: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(c.done)
		url, started, err := locateCore(ctx)
		if err == nil {
			err = c.serveRequests(ctx, url)
		}
		if started != nil {
			if stopErr := started.Stop(); stopErr != nil {
				err = stopErr
			}
		}
		c.runWithLock(func() { c.report.exitErr = err })
	}()
	return c
}

func (c *studioConnection) runWithLock(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
}

func (c *studioConnection) takeReport() (report connectionReport) {
	c.runWithLock(func() { report, c.report = c.report, connectionReport{} })
	return report
}

func (c *studioConnection) enqueueRequest(request studioRequest) {
	isSuperseded := func(queued studioRequest) bool { return queued.isAbsoluteSeek && request.isAbsoluteSeek }
	c.runWithLock(func() { c.requests = append(slices.DeleteFunc(c.requests, isSuperseded), request) })
	select {
	case c.requestQueued <- struct{}{}:
	default:
	}
}

func (c *studioConnection) serveRequests(ctx context.Context, url string) error {
	client, err := studio.Dial(ctx, url, "sequa-godot")
	if protocolErr, ok := errors.AsType[*protocol.Error](err); ok && protocolErr.Code == protocol.CodeForbidden {
		// The URL is for watching only, so the views can still use it.
		transport := &protocol.Message{Payload: jsontext.Value(`{"state": "watching"}`)}
		c.runWithLock(func() { c.report.url, c.report.transport = url, transport })
		<-ctx.Done()
	}
	if err != nil {
		return err
	}
	defer client.Close()
	for {
		c.sendQueuedRequests(ctx, client)
		transport, err := client.Request(ctx, protocol.TypeTransport, nil)
		if err != nil {
			return err
		}
		c.runWithLock(func() { c.report.url, c.report.transport = url, &transport })
		select {
		case <-c.requestQueued:
		case <-time.After(transportPollInterval):
		}
	}
}

func (c *studioConnection) sendQueuedRequests(ctx context.Context, client *studio.Client) {
	var requests []studioRequest
	c.runWithLock(func() { requests, c.requests = c.requests, nil })
	for _, request := range requests {
		if _, err := client.Request(ctx, request.requestType, request.payload); err != nil {
			c.runWithLock(func() { c.report.requestErrors = append(c.report.requestErrors, err) })
		}
	}
}
