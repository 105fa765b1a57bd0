package fakearm

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// environment is what a template's expressions can read.
type environment struct {
	server     *Server
	parameters map[string]parameter
}

// evaluate replaces each expression in a part of a template. A parameter's
// value is never evaluated, and a nested template is left for its own scope.
func (e environment) evaluate(value json.RawMessage) (json.RawMessage, error) {
	var (
		text    string
		members document
		err     error
	)
	switch {
	case json.Unmarshal(value, &text) == nil && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		result, rest, err := e.expression(text[1:])
		if err != nil || rest != "]" {
			return nil, errors.Join(fmt.Errorf("the stand-in cannot evaluate %s", text), err)
		}
		return result, nil
	case json.Unmarshal(value, &members) == nil:
		for name, member := range members {
			if name == "template" {
				continue
			}
			if members[name], err = e.evaluate(member); err != nil {
				return nil, err
			}
		}
		return encode(members), nil
	case value[0] == '[':
		return nil, errors.New("the stand-in cannot evaluate a list")
	}
	return value, nil
}

var (
	literalOrCall = regexp.MustCompile(`^(?:'([^']*)'|(\w+)\()`)
	callEnd       = regexp.MustCompile(`^\)(?:\.(\w+))?`)
)

// expression evaluates the string literal or the call that text starts with, and returns what follows it.
func (e environment) expression(text string) (value json.RawMessage, rest string, err error) {
	start := literalOrCall.FindStringSubmatch(text)
	if start == nil {
		return nil, "", fmt.Errorf("no expression at %q", text)
	}
	rest = text[len(start[0]):]
	if start[2] == "" {
		return encode(start[1]), rest, nil
	}
	var arguments []json.RawMessage
	for more := true; more; rest, more = strings.CutPrefix(rest, ", ") {
		if value, rest, err = e.expression(rest); err != nil {
			return nil, "", err
		}
		arguments = append(arguments, value)
	}
	end := callEnd.FindStringSubmatch(rest)
	if end == nil {
		return nil, "", fmt.Errorf("no closing bracket at %q", rest)
	}
	if value = e.call(start[2], arguments); end[1] != "" {
		value = decode[document](value)[end[1]]
	}
	if value == nil {
		return nil, "", fmt.Errorf("%s gives no value", start[2])
	}
	return value, rest[len(end[0]):], nil
}

// call has the functions that the modules' templates use. It gives nil for any other.
func (e environment) call(function string, arguments []json.RawMessage) json.RawMessage {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = decode[string](argument)
	}
	switch {
	case function == "parameters":
		return e.parameters[texts[0]].Value
	case function == "concat":
		return encode(strings.Join(texts, ""))
	case function == "base64":
		return encode(base64.StdEncoding.EncodeToString([]byte(texts[0])))
	case function == "endsWith" && len(texts) == 2:
		return encode(strings.HasSuffix(texts[0], texts[1]))
	case function == "if" && len(texts) == 3:
		return map[bool]json.RawMessage{true: arguments[1], false: arguments[2]}[decode[bool](arguments[0])]
	case function == "createObject" && len(texts) == 2:
		return encode(document{texts[0]: arguments[1]})
	case function == "union" && len(texts) == 2:
		merged := document{}
		for _, argument := range arguments {
			maps.Copy(merged, decode[document](argument))
		}
		return encode(merged)
	case function == "reference" && e.server.extensions[strings.ToLower(texts[0])] != nil:
		return encode(e.server.view(e.server.extensions[strings.ToLower(texts[0])]).Properties)
	}
	return nil
}
