package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// exact is an input of type any, with the file under modules and the variable that declare its type.
type exact struct{ input, file, variable string }

var (
	checks         = exact{"checks", "internal/report/variables.tf", "checks"}
	identity       = exact{"workload_identity", "internal/workload-identity/variables.tf", "identity"}
	configurations = exact{"configurations", "internal/flux-types/variables.tf", "configurations"}
)

func argo(input string) exact { return exact{input, "argocd/types/variables.tf", input} }

// typesOf lists those inputs by the folder of their public module.
var typesOf = map[string][]exact{
	".":                          {checks},
	"modules/argocd":             {identity, argo("sso"), argo("target_clusters"), argo("this_cluster"), argo("root_application"), checks},
	"modules/azureml":            {checks},
	"modules/backup":             {{"schedule", "backup/schedule/variables.tf", "schedule"}, {"contents", "backup/contents/variables.tf", "contents"}, checks},
	"modules/dapr":               {checks},
	"modules/flux":               {configurations, identity, checks},
	"modules/flux-configuration": {{"git, oci, key_vault_credentials, kustomizations", configurations.file, configurations.variable}, checks},
	"modules/multi-cluster":      {{"clusters", "multi-cluster/types/variables.tf", "clusters"}, checks},
}

// withTypes returns a README with the types after all that terraform-docs writes.
func withTypes(readme string, inputs []exact) ([]byte, error) {
	const marker = "<!-- END_TF_DOCS -->"
	text, err := os.ReadFile(readme)
	if err != nil {
		return nil, err
	}
	text, _, _ = bytes.Cut(text, []byte(marker))
	text = append(text, marker+"\n\n## Exact types\n"...)
	for _, e := range inputs {
		file, err := parse(filepath.Join("modules", e.file))
		if err != nil {
			return nil, err
		}
		variable := file.Body().FirstMatchingBlock("variable", []string{e.variable})
		if variable == nil {
			return nil, fmt.Errorf("%s has no variable %s", e.file, e.variable)
		}
		written := bytes.TrimSpace(hclwrite.Format(variable.Body().GetAttribute("type").Expr().BuildTokens(nil).Bytes()))
		text = fmt.Appendf(text, "\n<details><summary><code>%s</code></summary>\n\n```text\n%s\n```\n\n</details>\n", e.input, written)
	}
	return text, nil
}
