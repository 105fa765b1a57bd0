package fakearm

import (
	"net/http"
	"slices"
	"strings"
)

// Fault spoils the next request that matches it, once.
type Fault struct {
	Method    string
	Path      string             // a part of the path; empty matches every path
	UserAgent string             // a part of the user agent; empty matches every client
	When      func(Request) bool // a further test, asked of each request that matches the others

	Status     int              // refuse with this status and change nothing
	RetryAfter string           // seconds, sent with the refusal
	Failure    string           // accept a write to an extension, a Flux configuration or a backup instance, then fail its operation with this message
	Hangs      bool             // accept a PUT of an extension and never finish it
	Misreports func(*Extension) // alter the answer to a read of an extension
}

// Inject queues faults.
func (s *Server) Inject(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, faults...)
}

// ClearFaults drops the faults that no request has met.
func (s *Server) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
}

// PendingFaults counts the faults that no request has met.
func (s *Server) PendingFaults() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.faults)
}

func (s *Server) takeFault(call Request, userAgent string) Fault {
	for i, fault := range s.faults {
		if fault.Method == call.Method && strings.Contains(call.Path, fault.Path) && strings.Contains(userAgent, fault.UserAgent) && (fault.When == nil || fault.When(call)) {
			s.faults = slices.Delete(s.faults, i, i+1)
			return fault
		}
	}
	return Fault{}
}

func (f Fault) refusal() reply {
	answer := refuse(f.Status, strings.ReplaceAll(http.StatusText(f.Status), " ", ""), "injected fault")
	if f.RetryAfter != "" {
		answer.headers = map[string]string{"Retry-After": f.RetryAfter}
	}
	return answer
}
