package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

// ProductFiles lists the files that users get, relative to the repository. It
// leaves out what a user's own runs may have put beside them.
func ProductFiles() ([]string, error) {
	repository, err := toolchain.Repository()
	if err != nil {
		return nil, err
	}
	var files []string
	err = fs.WalkDir(os.DirFS(repository), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == "test" || (path != "." && strings.HasPrefix(entry.Name(), "."))):
			return fs.SkipDir
		case slices.Contains([]string{".tf", ".md", ".yaml", ".kql", ".rego"}, filepath.Ext(path)), filepath.Dir(path) == filepath.Join("modules", "catalog", "types"),
			strings.HasSuffix(path, ".tftest.hcl"), strings.HasSuffix(path, ".tfmock.hcl"):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// Modules lists every folder that holds HCL, relative to the repository.
func Modules() ([]string, error) {
	files, err := ProductFiles()
	var folders []string
	for _, file := range files {
		if filepath.Ext(file) == ".tf" {
			folders = append(folders, filepath.Dir(file))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), err
}

// Examples lists the names of the examples.
func Examples() ([]string, error) {
	folders, err := Modules()
	var names []string
	for _, folder := range folders {
		if filepath.Dir(folder) == "examples" {
			names = append(names, filepath.Base(folder))
		}
	}
	return names, err
}

// CopyProduct copies the files that users get into target.
func CopyProduct(target string) error {
	repository, err := toolchain.Repository()
	if err != nil {
		return err
	}
	files, err := ProductFiles()
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(repository, file))
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(target, filepath.Dir(file)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(target, file), text, 0o600); err != nil {
			return err
		}
	}
	return nil
}
