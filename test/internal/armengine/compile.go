package armengine

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

//go:embed *.cs host.runtimeconfig.json
var sources embed.FS

// compile builds the host into .tools with the SDK's own compiler, since a project file would need NuGet.
func compile() (dotnet, program string, err error) {
	prefix, err := toolchain.Package("PIN_BICEP")
	if err != nil {
		return "", "", err
	}
	glob := func(pattern string) []string {
		found, _ := filepath.Glob(filepath.Join(prefix, pattern)) // the patterns are well formed
		return found
	}
	dotnet = filepath.Join(prefix, "lib/dotnet/dotnet")

	digest := sha256.New()
	err = fs.WalkDir(sources, ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := sources.ReadFile(name) // the folder itself has none
		digest.Write(text)
		return err
	})
	if err != nil {
		return "", "", err
	}

	dir, err := toolchain.Build(fmt.Sprintf("%s-host-%x", filepath.Base(prefix), digest.Sum(nil)[:6]), func(dir string) error {
		if err := os.CopyFS(dir, sources); err != nil {
			return err
		}
		for _, library := range glob("libexec/bicep/*.dll") {
			if err := os.Link(library, filepath.Join(dir, filepath.Base(library))); err != nil {
				return err
			}
		}
		arguments := append(glob("lib/dotnet/sdk/*/Roslyn/bincore/csc.dll"), "-nologo", "-out:host.dll", "*.cs")
		for _, pattern := range []string{"lib/dotnet/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll", "libexec/bicep/[AMN]*.dll"} {
			for _, library := range glob(pattern) {
				arguments = append(arguments, "-reference:"+library)
			}
		}
		compiler := exec.Command(dotnet, arguments...)
		compiler.Dir = dir
		return toolchain.Run(compiler)
	})
	return dotnet, filepath.Join(dir, "host.dll"), err
}
