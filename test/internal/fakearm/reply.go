package fakearm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

type reply struct {
	status  int
	headers map[string]string
	body    json.RawMessage
	delay   time.Duration
	started operation
}

// document is a JSON object whose members pass through unread.
type document map[string]json.RawMessage

// encode panics on failure: it only sees this package's own types.
func encode[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// decode gives the zero value for JSON of another type.
func decode[T any](text json.RawMessage) (value T) {
	_ = json.Unmarshal(text, &value)
	return value
}

// child returns the member that is an object, or an empty one.
func (d document) child(name string) document {
	var member document
	if json.Unmarshal(d[name], &member) != nil || member == nil {
		return document{}
	}
	return member
}

// set puts text into the member that is an object.
func (d document) set(member, name, text string) {
	child := d.child(member)
	child[name] = encode(text)
	d[member] = encode(child)
}

func found[T any](body T) reply { return reply{status: http.StatusOK, body: encode(body)} }

func problem(code, message string) json.RawMessage {
	return encode(map[string]string{"code": code, "message": message})
}

func refuse(status int, code, message string) reply {
	return reply{status: status, body: encode(document{"error": problem(code, message)})}
}

func notFound(id string) reply {
	return refuse(http.StatusNotFound, "ResourceNotFound", id+" was not found")
}

// guid derives a GUID from a seed, whatever its letter case.
func guid(seed string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(seed)))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
