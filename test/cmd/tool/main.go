// Command tool prints the path of a program pinned in tools.env, and installs
// it first if need be.
package main

import (
	"fmt"
	"log"
	"os"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: tool PIN_NAME")
	}
	path, err := toolchain.Program(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path)
}
