package test

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// publicModules lists the folders that users call.
func publicModules(t *testing.T) []string {
	t.Helper()
	folders, err := workspace.Modules()
	require.NoError(t, err)
	return slices.DeleteFunc(folders, func(folder string) bool { return folder != "." && filepath.Dir(folder) != "modules" })
}

// variableBlocks returns every variable of every module and example.
func variableBlocks(t *testing.T) []*hclsyntax.Block {
	t.Helper()
	files, err := workspace.ProductFiles()
	require.NoError(t, err)
	var variables []*hclsyntax.Block
	for _, file := range files {
		if filepath.Ext(file) == ".tf" {
			variables = append(variables, blocks(parse(t, file), "variable")...)
		}
	}
	require.NotEmpty(t, variables)
	return variables
}

const multiClusterModule = "modules/multi-cluster"

func numberedSettings(prefix string, count int) map[string]string {
	settings := map[string]string{}
	for i := range count {
		settings[prefix+strconv.Itoa(i)] = "value"
	}
	return settings
}
