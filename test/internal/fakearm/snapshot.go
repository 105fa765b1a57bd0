package fakearm

// holdings is all that requests can change.
type holdings struct {
	Resources, Deployments map[string]document
	Extensions             map[string]*Extension
	Secrets                map[string]string
	Credentials            map[string]map[string]string
	Unread                 map[string][]string
	Removed                []string
}

// Snapshot returns a function that puts back what the server holds now, as often as it is called.
func (s *Server) Snapshot() (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved := encode(holdings{s.resources, s.deployments, s.extensions, s.secrets, s.credentials, s.unread, s.removed})
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		h := decode[holdings](saved)
		s.resources, s.deployments, s.extensions, s.secrets, s.credentials, s.unread, s.removed = h.Resources, h.Deployments, h.Extensions, h.Secrets, h.Credentials, h.Unread, h.Removed
	}
}
