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
		parsed, rest, err := parse(text[1:])
		if err != nil || rest != "]" {
			return nil, errors.Join(fmt.Errorf("the stand-in cannot parse %s", text), err)
		}
		return e.value(parsed)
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

// expression is a string literal, or a call and the properties that are read from its result.
type expression struct {
	literal, function string
	arguments         []expression
	properties        []string
}

var (
	literalOrCall = regexp.MustCompile(`^(?:'([^']*)'|(\w+)\()`)
	callEnd       = regexp.MustCompile(`^\)((?:\.\w+)*)`)
)

// parse reads the expression that text starts with, and returns what follows it.
func parse(text string) (parsed expression, rest string, err error) {
	start := literalOrCall.FindStringSubmatch(text)
	if start == nil {
		return parsed, "", fmt.Errorf("no expression at %q", text)
	}
	parsed.literal, parsed.function, rest = start[1], start[2], text[len(start[0]):]
	if parsed.function == "" {
		return parsed, rest, nil
	}
	for more := !strings.HasPrefix(rest, ")"); more; rest, more = strings.CutPrefix(rest, ", ") {
		var argument expression
		if argument, rest, err = parse(rest); err != nil {
			return parsed, "", err
		}
		parsed.arguments = append(parsed.arguments, argument)
	}
	end := callEnd.FindStringSubmatch(rest)
	if end == nil {
		return parsed, "", fmt.Errorf("no closing bracket at %q", rest)
	}
	parsed.properties = strings.Split(end[1], ".")[1:]
	return parsed, rest[len(end[0]):], nil
}

func (e environment) value(x expression) (json.RawMessage, error) {
	if x.function == "" {
		return encode(x.literal), nil
	}
	var arguments []json.RawMessage
	for _, argument := range x.arguments {
		value, err := e.value(argument)
		if err != nil {
			return nil, err
		}
		if x.function == "if" && len(x.arguments) == 3 { // only the chosen branch is evaluated
			return e.value(x.arguments[map[bool]int{true: 1, false: 2}[decode[bool](value)]])
		}
		arguments = append(arguments, value)
	}
	if x.function == "fail" && len(arguments) == 1 {
		return nil, errors.New(decode[string](arguments[0]))
	}
	value := e.call(x.function, arguments)
	for _, property := range x.properties {
		value = decode[document](value)[property]
	}
	if value == nil {
		return nil, fmt.Errorf("the stand-in cannot evaluate %s(…)%v", x.function, x.properties)
	}
	return value, nil
}

// call has the functions that the modules' templates use. It gives nil for any other.
func (e environment) call(function string, arguments []json.RawMessage) json.RawMessage {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = decode[string](argument)
	}
	if function == "concat" {
		return encode(strings.Join(texts, ""))
	}
	switch fmt.Sprint(function, "/", len(arguments)) {
	case "parameters/1":
		return e.parameters[texts[0]].Value
	case "base64/1":
		return encode(base64.StdEncoding.EncodeToString([]byte(texts[0])))
	case "endsWith/2":
		return encode(strings.HasSuffix(texts[0], texts[1]))
	case "equals/2":
		return encode(string(arguments[0]) == string(arguments[1]))
	case "length/1":
		return encode(len(decode[document](arguments[0])))
	case "empty/1":
		return encode(len(decode[document](arguments[0])) == 0)
	case "coalesce/2":
		return arguments[map[bool]int{true: 1}[string(arguments[0]) == "null"]]
	case "tryGet/2":
		return encode(decode[document](arguments[0])[texts[1]])
	case "createObject/0":
		return encode(document{})
	case "createObject/2":
		return encode(document{texts[0]: arguments[1]})
	case "union/2":
		merged := document{}
		for _, argument := range arguments {
			maps.Copy(merged, decode[document](argument))
		}
		return encode(merged)
	case "reference/2":
		return e.server.properties(strings.ToLower(texts[0]))
	}
	return nil
}

// properties gives what a reader sees of an extension, a deployment or another resource, or nil.
func (s *Server) properties(id string) json.RawMessage {
	if extension, ok := s.extensions[id]; ok {
		return encode(s.view(extension).Properties)
	}
	if entry, ok := s.deployments[id]; ok {
		return entry["properties"]
	}
	return s.resources[id]["properties"]
}
