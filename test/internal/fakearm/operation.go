package fakearm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// operation is the asynchronous half of a write.
type operation struct {
	cluster string // set for an install
	ends    time.Time
	failure string
	problem json.RawMessage // a whole error, in place of failure
	hangs   bool
	status  string // while it runs, if not Creating
	polled  bool
}

func (s *Server) accept(status int, id string, body json.RawMessage, op operation) reply {
	location := fmt.Sprintf("%s/operations/%d", id, len(s.operations))
	s.operations[strings.ToLower(location)] = op

	// As recorded, the URL spells ManagedClusters with a capital.
	polled := url.URL{Path: strings.Replace(location, "/managedClusters/", "/ManagedClusters/", 1), RawQuery: "api-version=2024-11-01"}
	return reply{status: status, body: body, started: op, headers: map[string]string{"Azure-AsyncOperation": s.URL() + polled.String()}}
}

// poll never finds an operation finished the first time.
func (s *Server) poll(id string) reply {
	op, exists := s.operations[id]
	if !exists {
		return notFound(id)
	}
	running := found(document{"status": encode(cmp.Or(op.status, "Creating"))})
	switch {
	case !op.polled:
		op.polled = true
		s.operations[id] = op
		return running
	case op.hangs || time.Now().Before(op.ends):
		running.delay = 100 * time.Millisecond // the provider is told not to wait between polls
		return running
	case op.problem != nil:
		return found(document{"status": encode("Failed"), "error": op.problem})
	case op.failure != "":
		return found(document{"status": encode("Failed"), "error": problem("ExtensionOperationFailed", op.failure)})
	}
	return found(document{"status": encode("Succeeded")})
}

func (s *Server) isInstallingOn(cluster string) bool {
	for _, op := range s.operations {
		if op.cluster == cluster && time.Now().Before(op.ends) {
			return true
		}
	}
	return false
}
