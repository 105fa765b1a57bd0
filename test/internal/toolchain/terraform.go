package toolchain

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Terraform is a binary and the providers that it can use without a network.
type Terraform struct {
	Binary    string
	Mirror    string            // a folder for -plugin-dir
	Registry  string            // the host that the binary expects providers from
	Providers map[string]string // version by provider type
}

// Resolve returns the binary named by TERRAFORM_BINARY, or else the pinned one,
// with the azurerm version of the given line of tools.env.
func Resolve(azurermPin string) (Terraform, error) {
	binary, err := findBinary()
	if err != nil {
		return Terraform{}, err
	}
	banner, err := exec.Command(binary, "-version").Output()
	if err != nil {
		return Terraform{}, fmt.Errorf("%s -version: %w", binary, err)
	}
	tf := Terraform{Binary: binary, Registry: "registry.terraform.io", Providers: map[string]string{}}
	if strings.HasPrefix(string(banner), "OpenTofu") {
		tf.Registry = "registry.opentofu.org"
	}

	var pins []Pin
	name := "mirror-" + tf.Registry
	for _, pinName := range []string{azurermPin, "PIN_TIME"} {
		pin, err := ReadPin(pinName)
		if err != nil {
			return Terraform{}, err
		}
		pins = append(pins, pin)
		tf.Providers[pin.provider()] = pin.Version
		name += "-" + pin.Version
	}
	tf.Mirror, err = Build(name, func(mirror string) error { return tf.fillMirror(mirror, pins) })
	return tf, err
}

func findBinary() (string, error) {
	chosen := os.Getenv("TERRAFORM_BINARY")
	if chosen == "" {
		return Program("PIN_TERRAFORM")
	}
	found, err := exec.LookPath(chosen)
	if err != nil {
		return "", fmt.Errorf("TERRAFORM_BINARY: %w", err)
	}
	return filepath.Abs(found)
}

func (tf Terraform) fillMirror(mirror string, pins []Pin) error {
	for _, pin := range pins {
		source, err := tf.fetchProvider(pin)
		if err != nil {
			return err
		}
		below := filepath.Join("hashicorp", pin.provider(), pin.Version)
		if err := linkTree(filepath.Join(source, below), filepath.Join(mirror, tf.Registry, below)); err != nil {
			return err
		}
	}
	return nil
}

// fetchProvider returns a folder that holds hashicorp/<type>/<version>.
func (tf Terraform) fetchProvider(pin Pin) (string, error) {
	if hasMicromamba() {
		prefix, err := install(pin)
		return filepath.Join(prefix, "plugins", "registry.terraform.io"), err
	}

	cache, err := Build("plugin-cache", func(dir string) error { return os.Mkdir(dir, 0o755) })
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "provider-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover only takes space

	config := fmt.Appendf(nil, "terraform {\n  required_providers {\n    %s = { version = %q }\n  }\n}\n", pin.provider(), pin.Version)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), config, 0o600); err != nil {
		return "", err
	}
	download := exec.Command(tf.Binary, "-chdir="+dir, "init", "-input=false", "-no-color")
	download.Env = append(os.Environ(), "TF_PLUGIN_CACHE_DIR="+cache)
	if err := Run(download); err != nil {
		return "", fmt.Errorf("without micromamba on PATH, providers come from the binary's registry: %w", err)
	}
	return filepath.Join(cache, tf.Registry), nil
}

// linkTree uses hard links because OpenTofu does not follow a linked folder in a mirror.
func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, path), 0o755)
		}
		return os.Link(filepath.Join(from, path), filepath.Join(to, path))
	})
}
