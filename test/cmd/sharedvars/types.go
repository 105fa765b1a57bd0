package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// typesOf names the internal files that declare a public module's exact types.
var typesOf = map[string][]string{
	"backup": {"types/variables_backup.tf"},
	"flux":   {"flux-types/variables.tf"},
}

// withTypes returns a README with the types after all that terraform-docs writes.
func withTypes(readme string, sources []string) ([]byte, error) {
	const marker = "<!-- END_TF_DOCS -->"
	text, err := os.ReadFile(readme)
	if err != nil {
		return nil, err
	}
	text, _, _ = bytes.Cut(text, []byte(marker))
	text = append(text, marker+"\n\n## Exact types\n"...)
	for _, source := range sources {
		file, err := parse(filepath.Join("modules", "internal", source))
		if err != nil {
			return nil, err
		}
		for _, variable := range file.Body().Blocks() {
			exact := hclwrite.Format(variable.Body().GetAttribute("type").Expr().BuildTokens(nil).Bytes())
			text = fmt.Appendf(text, "\n<details><summary><code>%s</code></summary>\n\n```text\n%s\n```\n\n</details>\n", variable.Labels()[0], exact)
		}
	}
	return text, nil
}
