package test

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// stateFormats holds one commit for each format that a release has written.
var stateFormats = map[string]string{
	"1": "97a6780a739e8c2796f37ad32c963719cd5de62d",
	"2": "7d663a5968ff37904143f3a47a4bbeb0624aa646",
	"3": "889d9815618f14aaf8315558af62a1c45d8b46ab",
	"4": "99845876b5de0709a9dd44e17bd70bbc898d77f3",
	"5": "bfc6c46116227a9ed006460053c348561b8baf2d",
	"6": "0bb15596dc7850d0e89e666e1d5df071660b3524",
	"7": "357aeb1dbf4fd3e1ea85bb0dfe647ef6139fea13",
}

// applyReleased applies calls with the modules of a commit. The next call switches to the working tree.
func (s *stack) applyReleased(commit string, all calls) {
	s.t.Helper()
	if matches, _ := filepath.Glob(filepath.Join(s.Dir, "released")); matches == nil {
		extract := exec.CommandContext(s.t.Context(), "sh", "-ec", `git -C .. archive --prefix=released/ -o "$2/released.tar" "$1"; tar -C "$2" -xf "$2/released.tar"`, "sh", commit, s.Dir)
		printed, err := extract.CombinedOutput()
		require.NoError(s.t, err, "this test needs the repository's history (git fetch --unshallow): %s", printed)
	}
	released := calls{}
	for name, call := range all {
		call = call.completed(name)
		released[name] = call.with(args{"source": strings.Replace(call["source"], "../", "./released/", 1)})
	}
	s.call(released)
	s.apply()
	s.azure.TakeRequests()
}
