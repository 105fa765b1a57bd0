package fakearm

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/armengine"
)

// The made-up account that every client signs in to.
const (
	SubscriptionID = "00000000-0000-0000-0000-000000000001"
	TenantID       = "00000000-0000-0000-0000-000000000002"
	ClientID       = "00000000-0000-0000-0000-000000000003"
	ClientSecret   = "stand-in"
)

// ErrUnsupported means that the provider cannot be made to trust the stand-in.
var ErrUnsupported = errors.New("the stand-in for Azure runs on Linux only: elsewhere the provider ignores SSL_CERT_FILE and rejects its certificate")

// Options switch the behaviours for which the evidence is thin or absent.
type Options struct {
	DropsOmittedSettings   bool          // an update replaces the public map instead of merging it
	PutDropsOmitted        bool          // only a PUT does
	DropsFailedPatch       bool          // a PATCH that fails changes nothing
	AnswersInLowerCase     bool          // type and train come back lower-cased
	NoTrainWhenPinned      bool          // a pinned extension reports no train
	NoAssignedIdentity     bool          // an extension gets no identity
	OneInstallPerCluster   bool          // an install that overlaps another on its cluster fails
	ResetsOmittedScope     bool          // a PUT over an extension that names no scope moves it to the default one
	FailedUpgrade          FailedUpgrade // which versions an extension reports after a PUT over it has failed
	PutChangesPrincipal    bool          // a PUT over an extension gives it a new identity
	IgnoresWait            bool          // a Flux configuration that cannot sync succeeds although it asks to wait
	PutKeepsCurrentVersion bool          // a PUT over an extension takes the pin and installs nothing
	EmptyMapWipes          bool          // an update with an empty protected map empties it
	HidesProtectedKeys     bool          // a read lists no protected key
	ProtectionStates       []string      // what successive reads of a new backup instance report, if not as recorded
	KeepsPolicies          bool          // a PUT over a backup policy is refused
	FailsInstances         bool          // a backup instance reads Failed after a PUT that failed
	FillsInDefaults        bool          // a Flux configuration comes back with ARM's defaults, and with its paths respelt
	InstallTime            time.Duration // how long an install stays in progress

	Permits func(Request) bool                                           // the caller's rights, or nil for all
	Kubectl func(command string, installed map[string]Properties) string // what a cluster with these extensions, by name, prints
	Engine  *armengine.Engine                                            // runs every deployment, in place of this package's evaluator
}

// Request is one call to Resource Manager.
type Request struct {
	Method string
	Path   string
	Body   json.RawMessage
	API    string // its version
}

// Server is a running stand-in.
type Server struct {
	http     *httptest.Server
	options  Options
	certFile string

	mu          sync.Mutex
	resources   map[string]document // by lower-cased ID
	extensions  map[string]*Extension
	deployments map[string]document
	operations  map[string]operation
	secrets     map[string]string            // by lower-cased ID and version, which is empty for the latest
	credentials map[string]map[string]string // of each Flux configuration
	deleting    map[string]Extension         // each is answered to one more read
	unread      map[string][]string          // the states that a new backup instance has still to report
	removed     []string
	faults      []Fault
	requests    []Request
	escapes     []string
	deployed    []Deployed
}

// Start serves on a free loopback port and writes its certificate into dir.
func Start(dir string, options Options) (*Server, error) {
	if runtime.GOOS != "linux" {
		return nil, ErrUnsupported
	}
	s := &Server{
		options:     options,
		certFile:    filepath.Join(dir, "stand-in.pem"),
		resources:   map[string]document{},
		extensions:  map[string]*Extension{},
		deployments: map[string]document{},
		operations:  map[string]operation{},
		deleting:    map[string]Extension{},
		unread:      map[string][]string{},
		secrets:     map[string]string{},
		credentials: map[string]map[string]string{},
	}
	s.http = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.http.Config.ErrorLog = log.New(io.Discard, "", 0) // a provider that exits drops its connections
	s.http.StartTLS()

	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.http.Certificate().Raw})
	if err := os.WriteFile(s.certFile, certificate, 0o600); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// URL is the address of Resource Manager, of sign-in and of every key vault.
func (s *Server) URL() string { return s.http.URL }

// Client trusts the server's certificate.
func (s *Server) Client() *http.Client { return s.http.Client() }

// Env points the provider at the server. The proxy makes a request for any
// other host fail on loopback.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"ARM_METADATA_HOSTNAME":                      s.http.Listener.Addr().String(),
		"ARM_SUBSCRIPTION_ID":                        SubscriptionID,
		"ARM_TENANT_ID":                              TenantID,
		"ARM_CLIENT_ID":                              ClientID,
		"ARM_CLIENT_SECRET":                          ClientSecret,
		"ARM_USE_CLI":                                "false",
		"ARM_USE_MSI":                                "false",
		"ARM_RESOURCE_PROVIDER_REGISTRATIONS":        "none",
		"ARM_PROVIDER_ENHANCED_VALIDATION_LOCATIONS": "false",
		"ARM_PROVIDER_ENHANCED_VALIDATION_RESOURCE_PROVIDERS": "false",
		"GO_AZURE_SDK_SKIP_POLLING_DELAY":                     "true",
		"SSL_CERT_FILE":                                       s.certFile,
		"HTTPS_PROXY":                                         s.URL(),
		"HTTP_PROXY":                                          s.URL(),
		"NO_PROXY":                                            "127.0.0.1",
	}
}

// GroupLocation is the region of the clusters' resource group.
const GroupLocation = "swedencentral"

const exampleGroup = "rg-example"

// ClusterID names a cluster. Every cluster, like their resource group, exists until Remove is called on it.
func ClusterID(name string) string {
	return "/subscriptions/" + SubscriptionID + "/resourceGroups/" + exampleGroup + "/providers/Microsoft.ContainerService/managedClusters/" + name
}

// ExtensionID names an extension on a cluster.
func ExtensionID(clusterID, name string) string { return clusterID + extensionsPath + name }

// TakeRequests returns the calls made since they were last taken, in order.
func (s *Server) TakeRequests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.requests
	s.requests = nil
	return taken
}

// TakeWrites is TakeRequests without the calls that only read.
func (s *Server) TakeWrites() []Request {
	return slices.DeleteFunc(s.TakeRequests(), func(r Request) bool {
		return r.Method == http.MethodGet || r.Method == http.MethodPost
	})
}

// Escapes lists the other hosts that a client tried to reach.
func (s *Server) Escapes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.escapes)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	answer := s.route(r, Request{Method: r.Method, Path: path.Clean(r.URL.Path), Body: body, API: r.URL.Query().Get("api-version")})
	time.Sleep(answer.delay)

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "0") // without it each poll waits ten seconds
	for name, value := range answer.headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // the client may have timed out, as some tests intend
}

func (s *Server) route(r *http.Request, call Request) reply {
	s.mu.Lock()
	defer s.mu.Unlock()

	if r.Method == http.MethodConnect || r.URL.IsAbs() {
		s.escapes = append(s.escapes, r.Host)
		return refuse(http.StatusForbidden, "NotLoopback", "the stand-in is not a proxy")
	}
	if answer, ok := s.signIn(call); ok {
		return answer
	}
	return s.manage(call, r.URL.Query(), r.UserAgent())
}

// manage serves a call to Resource Manager, whether from a client or from a deployment.
func (s *Server) manage(call Request, query url.Values, userAgent string) reply {
	s.requests = append(s.requests, call)
	if userAgent == "" && call.Method == http.MethodPut { // only a deployment has no user agent
		s.deployed = append(s.deployed, Deployed{What: strings.ToLower(call.Path) + "?api-version=" + call.API, Body: call.Body})
	}

	fault := s.takeFault(call, userAgent)
	id := strings.ToLower(call.Path)
	switch {
	case fault.Status != 0:
		return fault.refusal()
	case s.options.Permits != nil && !s.options.Permits(call):
		return refuse(http.StatusForbidden, "AuthorizationFailed", "no right to "+call.Method+" "+call.Path)
	case strings.Contains(id, operationResultsPath):
		return reply{status: http.StatusNoContent}
	case strings.Contains(id, "/operations/"):
		return s.poll(id)
	case call.Method == http.MethodPut && s.hasRemovedParent(id):
		return refuse(http.StatusNotFound, "ParentResourceNotFound", "the parent of "+call.Path+" was not found")
	case strings.Contains(id, strings.ToLower(extensionsPath)):
		return s.serveExtension(call, fault)
	case call.Method == http.MethodPut && strings.Contains(id, strings.ToLower(configurationsPath)):
		return s.putConfiguration(call, fault)
	case call.Method == http.MethodPatch && strings.Contains(id, strings.ToLower(configurationsPath)):
		return s.patchConfiguration(call)
	case call.Method == http.MethodPut && strings.Contains(id, instancesPath):
		return s.putInstance(call, fault)
	case call.Method == http.MethodPost && path.Base(id) == "undelete":
		return s.undeleteInstance(path.Dir(id))
	case call.Method == http.MethodPut && path.Base(path.Dir(id)) == "secrets":
		return s.putSecret(call)
	case strings.Contains(id, deploymentsPath):
		return s.serveDeployment(call)
	}
	if answer, ok := s.serveSpecial(call, query); ok {
		return answer
	}
	return s.serveResource(call)
}
