package fakearm

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// call has the functions that the modules' templates use. It gives nil for any other.
func (e environment) call(function string, arguments []json.RawMessage) json.RawMessage {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = decode[string](argument)
	}
	switch function {
	case "concat":
		return encode(strings.Join(texts, ""))
	case "createArray":
		return encode(append([]json.RawMessage{}, arguments...))
	case "createObject":
		object := document{}
		for i := 0; i+1 < len(arguments); i += 2 {
			object[texts[i]] = arguments[i+1]
		}
		return encode(object)
	}
	switch fmt.Sprint(function, "/", len(arguments)) {
	case "parameters/1":
		return e.parameters[texts[0]].Value
	case "lambdaVariables/1":
		return e.variables[texts[0]]
	case "base64/1":
		return encode(base64.StdEncoding.EncodeToString([]byte(texts[0])))
	case "endsWith/2":
		return encode(strings.HasSuffix(texts[0], texts[1]))
	case "equals/2":
		return encode(string(arguments[0]) == string(arguments[1]))
	case "null/0":
		return json.RawMessage("null")
	case "or/2":
		return encode(decode[bool](arguments[0]) || decode[bool](arguments[1]))
	case "not/1":
		return encode(!decode[bool](arguments[0]))
	case "coalesce/2":
		return arguments[map[bool]int{true: 1}[string(arguments[0]) == "null"]]
	case "length/1":
		return encode(len(decode[[]json.RawMessage](arguments[0])))
	case "first/1":
		return append(decode[[]json.RawMessage](arguments[0]), json.RawMessage("null"))[0]
	}
	if len(arguments) == 0 {
		return nil
	}
	last := arguments[len(arguments)-1]
	if list := decode[[]string](arguments[0]); list != nil {
		return map[string]json.RawMessage{"empty": encode(len(list) == 0), "contains": encode(slices.Contains(list, decode[string](last)))}[function]
	}
	return callOnObject(function, decode[document](arguments[0]), last)
}

// callOnObject has the functions whose first argument is an object.
func callOnObject(function string, object document, last json.RawMessage) json.RawMessage {
	keys := append([]string{}, slices.Sorted(maps.Keys(object))...)
	switch function {
	case "empty":
		return encode(len(object) == 0)
	case "tryGet":
		return encode(object[decode[string](last)])
	case "contains":
		return encode(slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, decode[string](last)) }))
	case "objectKeys":
		return encode(keys)
	case "items":
		items := []document{}
		for _, key := range keys {
			items = append(items, document{"key": encode(key), "value": object[key]})
		}
		return encode(items)
	case "union":
		return encode(union(object, decode[document](last)))
	}
	return nil
}

// union merges objects at every depth. Any other value replaces what was there. Names that differ only in letter case are one name.
func union(under, over document) document {
	merged := document{}
	for _, members := range []document{under, over} {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			value := members[name]
			for known := range merged {
				if strings.EqualFold(known, name) {
					name = known
				}
			}
			if inner := decode[document](value); inner != nil && merged[name] != nil {
				value = encode(union(merged.child(name), inner))
			}
			merged[name] = value
		}
	}
	return merged
}
