package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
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
		case filepath.Ext(path) == ".tf", filepath.Ext(path) == ".md", filepath.Dir(path) == filepath.Join("modules", "catalog", "types"):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

func copyProduct(target string) error {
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
