package fakearm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// environment is what a template's expressions can read.
type environment struct {
	server     *Server
	validating bool
	parameters map[string]parameter
	variables  document // of the lambda that is being evaluated
}

// evaluate replaces each expression in a part of a template. A parameter's
// value is never evaluated, and a nested template is left for its own scope.
func (e environment) evaluate(value json.RawMessage) (json.RawMessage, error) {
	var (
		text     string
		members  document
		elements []json.RawMessage
		err      error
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
	case json.Unmarshal(value, &elements) == nil && elements != nil:
		for i, element := range elements {
			if elements[i], err = e.evaluate(element); err != nil {
				return nil, err
			}
		}
		return encode(elements), nil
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
	callEnd       = regexp.MustCompile(`^\)((?:\.\w+|\[\d+\])*)`)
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
	parsed.properties = strings.FieldsFunc(end[1], func(r rune) bool { return strings.ContainsRune(".[]", r) })
	return parsed, rest[len(end[0]):], nil
}

func (e environment) value(x expression) (json.RawMessage, error) {
	if x.function == "" {
		return encode(x.literal), nil
	}
	if len(x.arguments) > 1 && x.arguments[1].function == "lambda" {
		return e.overList(x)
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
	if x.function == "reference" {
		var err error
		if value, err = e.reference(decode[string](arguments[0]), decode[string](arguments[1]), len(arguments) == 3); err != nil {
			return nil, err
		}
	}
	for _, property := range x.properties {
		if i, err := strconv.Atoi(property); err == nil {
			value = decode[[]json.RawMessage](value)[i]
		} else {
			value = decode[document](value)[property]
		}
	}
	if value == nil {
		return nil, fmt.Errorf("the stand-in cannot evaluate %s(…)%v", x.function, x.properties)
	}
	return value, nil
}

// overList evaluates filter and toObject, which take a list and then lambdas.
func (e environment) overList(x expression) (json.RawMessage, error) {
	list, err := e.value(x.arguments[0])
	if err != nil {
		return nil, err
	}
	chosen, object := []json.RawMessage{}, document{}
	for _, element := range decode[[]json.RawMessage](list) {
		var results []json.RawMessage
		for _, lambda := range x.arguments[1:] {
			e.variables = document{lambda.arguments[0].literal: element}
			result, err := e.value(lambda.arguments[1])
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		if decode[bool](results[0]) {
			chosen = append(chosen, element)
		}
		object[decode[string](results[0])] = results[len(results)-1]
	}
	switch fmt.Sprint(x.function, "/", len(x.arguments)) {
	case "filter/2":
		return encode(chosen), nil
	case "toObject/3":
		return encode(object), nil
	}
	return nil, fmt.Errorf("the stand-in cannot evaluate %s with a lambda", x.function)
}
