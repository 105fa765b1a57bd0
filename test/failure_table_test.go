package test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	tableSample = flag.Int("table.sample", 4, "how many histories of the table to run besides those of alwaysSampled, or 0 for all")
	tableSeed   = flag.Uint64("table.seed", 1, "which histories those are")
)

func TestEveryEditAgainstEveryFault(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	rows := tableRows()
	rand.New(rand.NewPCG(*tableSeed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	var always []string
	byStart := map[string][]tableRow{}
	for i, row := range rows {
		if slices.Contains(alwaysSampled, row.String()) {
			always = append(always, row.String())
		} else if *tableSample > 0 && i >= *tableSample || *useEngine && !row.deploys() {
			continue
		}
		byStart[row.start()] = append(byStart[row.start()], row)
	}
	require.ElementsMatch(t, alwaysSampled, always)

	// Rows that start alike share the applies up to the fault.
	for start, rows := range byStart {
		parallel(t, start, func(t *testing.T) {
			needsProviderOf(t, rows[0].subject.folder)
			shared := tableHistory{stack: newStack(t, rows[0].world.options), t: t, tableRow: rows[0]}
			require.Empty(t, judgement(shared.begin))
			state, restore := shared.read("terraform.tfstate"), shared.azure.Snapshot()
			for _, row := range rows {
				t.Run(string(row.then), func(t *testing.T) {
					h := shared
					h.stack.t, h.t, h.tableRow, h.wish, h.before = t, t, row, shared.wish.after(), shared.before.after()
					h.write("terraform.tfstate", state)
					restore()
					verdict := judgement(h.goOn)
					if words, expected := row.limit(); words == "" {
						require.Empty(t, verdict)
					} else {
						require.Regexp(t, "^"+string(expected), verdict, "if this limit is closed, take it out of the table and docs/limits.md")
						require.Contains(t, unwrap(read(t, "docs/limits.md")), words)
					}
				})
			}
		})
	}
}
