package repl_test

import (
	"log"

	"github.com/causalnb/causalnb/kernel/repl"
)

func ExampleRun() {
	if err := repl.Run("plots"); err != nil {
		log.Fatal(err)
	}
}
