formatter: markdown table

# Inputs are not a table, because an object's description is a list of its fields.
content: |-
  {{- define "input" }}

  ### `{{ .Name }}`

  {{ trim "\n" (tostring .Description) }}
  {{ if contains "\n" (tostring .Type) }}
  <details><summary>Type{{ if not .Required }}; default <code>{{ .GetValue }}</code>{{ end }}</summary>

  ```text
  {{ .Type }}
  ```

  </details>
  {{- else if eq "any" (tostring .Type) }}
  See [its exact type](#exact-types).{{ if not .Required }} Default `{{ .GetValue }}`.{{ end }}
  {{- else }}
  Type `{{ .Type }}`{{ if not .Required }}, default `{{ .GetValue | replace "\n" "" }}`{{ end }}.
  {{- end }}
  {{- end -}}

  {{ .Requirements }}

  ## Required inputs
  {{- range .Module.RequiredInputs }}{{ template "input" . }}{{ end }}
  {{- if .Module.OptionalInputs }}

  ## Optional inputs
  {{- range .Module.OptionalInputs }}{{ template "input" . }}{{ end }}
  {{- end }}

  {{ .Outputs }}

sort:
  enabled: false

settings:
  anchor: false
  escape: false
  lockfile: false

output:
  file: README.md
  mode: inject
