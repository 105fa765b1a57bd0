package test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func body[T any](t testing.TB, request fakearm.Request) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(request.Body, &value))
	return value
}

// summary gives each request as its method and the last two segments of its path.
func summary(requests []fakearm.Request) []string {
	lines := []string{}
	for _, request := range requests {
		lines = append(lines, request.Method+" "+filepath.Base(filepath.Dir(request.Path))+"/"+filepath.Base(request.Path))
	}
	return lines
}

// touched gives each write as its method and the name of its cluster.
func touched(requests []fakearm.Request) []string {
	lines := []string{}
	for _, request := range requests {
		lines = append(lines, request.Method+" "+strings.Split(request.Path, "/")[8])
	}
	return lines
}

// deletes gives the summary of the DELETEs, without those of a deployment's entry in the history.
func deletes(requests []fakearm.Request) []string {
	return slices.DeleteFunc(summary(requests), func(line string) bool {
		return !strings.HasPrefix(line, "DELETE") || strings.HasPrefix(line, "DELETE deployments/")
	})
}

// matching returns the requests whose path holds part, in order.
func matching(requests []fakearm.Request, part string) []fakearm.Request {
	return slices.DeleteFunc(slices.Clone(requests), func(r fakearm.Request) bool { return !strings.Contains(r.Path, part) })
}

func only(t *testing.T, requests []fakearm.Request, part string) fakearm.Request {
	t.Helper()
	found := matching(requests, part)
	require.Len(t, found, 1, "requests for %s among %v", part, summary(requests))
	return found[0]
}

// assertOrder asserts that all requests for each part of a path come before any for the next.
func assertOrder(t *testing.T, requests []fakearm.Request, parts ...string) {
	t.Helper()
	var seen []string
	for _, request := range requests {
		if i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(request.Path, part) }); i >= 0 {
			seen = append(seen, parts[i])
		}
	}
	assert.Equal(t, parts, slices.Compact(seen))
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

type properties[T any] struct {
	Properties T `json:"properties"`
}

type roleAssignment struct {
	Principal string `json:"principalId"`
	Role      string `json:"roleDefinitionId"`
}

type grant struct{ principal, role, scope string }

func grants(t *testing.T, requests []fakearm.Request) []grant {
	t.Helper()
	var all []grant
	for _, request := range matching(requests, "/roleAssignments/") {
		sent := body[properties[roleAssignment]](t, request).Properties
		scope, _, _ := strings.Cut(request.Path, "/providers/Microsoft.Authorization/")
		all = append(all, grant{sent.Principal, sent.Role, scope})
	}
	return all
}

// sent takes the writes, and gives those to extensions by method and cluster.
func (s *stack) sent() []string { return touched(matching(s.azure.TakeWrites(), "/extensions/")) }

// readsNoDeploymentOrGroup takes the requests, asserts that none needs rights beyond the cluster, and gives the writes.
func (s *stack) readsNoDeploymentOrGroup() (writes []string) {
	s.t.Helper()
	for _, line := range summary(s.azure.TakeRequests()) {
		assert.NotRegexp(s.t, `(?i) (deployments|resourcegroups)/`, line)
		if !strings.HasPrefix(line, "GET ") {
			writes = append(writes, line)
		}
	}
	return writes
}

// holds asserts the state and the pin of extensions.
func (s *stack) holds(want string, ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		held := s.azure.Extension(id).Properties
		assert.Equal(s.t, want, held.State+" "+held.Version, id)
	}
}

// askStandIn calls the stand-in as another client would.
func askStandIn(t testing.TB, azure *fakearm.Server, method, path, body string) (status int, answer string) {
	t.Helper()
	call, err := http.NewRequestWithContext(t.Context(), method, azure.URL()+path, strings.NewReader(body))
	require.NoError(t, err)
	response, err := azure.Client().Do(call)
	require.NoError(t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(text)
}

// sendsByHand makes a request that must succeed, and forgets it.
func (s *stack) sendsByHand(method, path, body string) (answer string) {
	s.t.Helper()
	status, answer := askStandIn(s.t, s.azure, method, path, body)
	require.Less(s.t, status, http.StatusBadRequest, answer)
	s.azure.TakeRequests()
	return answer
}

// canonical sorts the members of every object.
func canonical(t testing.TB, text json.RawMessage) string {
	t.Helper()
	var value any
	require.NoError(t, json.Unmarshal(text, &value))
	return jsonText(t, value)
}
