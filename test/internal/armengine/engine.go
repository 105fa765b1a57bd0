// Package armengine hosts Microsoft's deployment engine, which comes with
// conda-forge's bicep and runs offline. The host is the C# in this folder.
package armengine

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"
)

// patience is longer than the host's own limit, in Deployments.cs, whose error says more.
const patience = 12 * time.Minute

// Order is one deployment for the engine.
type Order struct {
	Azure        string // the URL that the engine's requests go to
	Certificate  []byte // the one that it trusts there, as DER
	ID           string
	Body         string // of the PUT
	ValidateOnly bool
}

// Answer is how a deployment ended.
type Answer struct {
	Refusal string   // ARM's error as JSON, if the deployment did not start
	History []string // what a GET gives for the deployment and for each one nested in it
}

// Engine is a running host. It ends with this process.
type Engine struct {
	mu      sync.Mutex
	orders  *json.Encoder
	waiting []chan reply // by the order's number
}

type reply struct {
	Answer
	Number int
	Crash  string
}

// Start installs and compiles the host if need be, and runs it.
func Start() (*Engine, error) {
	dotnet, program, err := compile()
	if err != nil {
		return nil, err
	}
	host := exec.Command(dotnet, program)
	host.Stderr = os.Stderr
	stdin, inErr := host.StdinPipe()
	stdout, outErr := host.StdoutPipe()
	if err := errors.Join(inErr, outErr, host.Start()); err != nil {
		return nil, err
	}
	e := &Engine{orders: json.NewEncoder(stdin)}
	go e.deliver(json.NewDecoder(stdout))
	return e, nil
}

// Deploy runs a deployment to its end. Several may run at once.
func (e *Engine) Deploy(order Order) (Answer, error) {
	answered := make(chan reply, 1)
	e.mu.Lock()
	err := e.orders.Encode(struct {
		Order
		Number int
	}{order, len(e.waiting)})
	e.waiting = append(e.waiting, answered)
	e.mu.Unlock()
	if err != nil {
		return Answer{}, err
	}
	select {
	case r := <-answered:
		if r.Crash != "" {
			return Answer{}, fmt.Errorf("the engine's host failed: %s", r.Crash)
		}
		return r.Answer, nil
	case <-time.After(patience):
		return Answer{}, fmt.Errorf("the engine's host gave no answer for %s in %s", order.ID, patience)
	}
}

func (e *Engine) deliver(replies *json.Decoder) {
	for {
		var r reply
		err := replies.Decode(&r)
		e.mu.Lock()
		if err != nil {
			for _, answered := range e.waiting {
				if answered != nil {
					answered <- reply{Crash: err.Error()}
				}
			}
			e.mu.Unlock()
			return
		}
		e.waiting[r.Number] <- r
		e.waiting[r.Number] = nil
		e.mu.Unlock()
	}
}
