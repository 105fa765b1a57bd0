package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Program returns the pinned build where micromamba can install it, and
// otherwise the program of that name on PATH.
func Program(pinName string) (string, error) {
	pin, err := ReadPin(pinName)
	if err != nil {
		return "", err
	}
	if !hasMicromamba() {
		found, err := exec.LookPath(pin.program())
		if err != nil {
			return "", fmt.Errorf("neither micromamba nor %[1]s is on PATH: install micromamba to get the pinned tools, or install %[1]s %[2]s", pin.program(), pin.Version)
		}
		return found, nil
	}
	prefix, err := install(pin)
	return filepath.Join(prefix, "bin", pin.program()), err
}

// Package returns the folder of a pinned package that no program on PATH can stand in for.
func Package(pinName string) (string, error) {
	pin, err := ReadPin(pinName)
	if err != nil {
		return "", err
	}
	if !hasMicromamba() {
		return "", fmt.Errorf("micromamba is not on PATH: install it to get %s %s from conda-forge", pin.Package, pin.Version)
	}
	return install(pin)
}

func hasMicromamba() bool {
	_, err := exec.LookPath("micromamba")
	return err == nil
}

func install(pin Pin) (string, error) {
	return Build(pin.Package+"-"+pin.Version, func(dir string) error {
		fmt.Fprintf(os.Stderr, "Installing %s %s from conda-forge into .tools\n", pin.Package, pin.Version)
		return Run(exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", dir,
			"--override-channels", "--channel", "conda-forge", pin.Package+"=="+pin.Version))
	})
}

// Build makes .tools/name unless it is there. The folder appears whole or not
// at all, so an interrupted or concurrent run leaves nothing half made.
func Build(name string, fill func(dir string) error) (string, error) {
	repository, err := Repository()
	if err != nil {
		return "", err
	}
	target := filepath.Join(repository, ".tools", name)
	if exists(target) {
		return target, nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(target), "partial-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // a leftover only takes space

	draft := filepath.Join(scratch, name)
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, target); err != nil && !exists(target) {
		return "", err
	}
	return target, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Run runs a command, and puts what it printed into its error.
func Run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
