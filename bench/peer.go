package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/store"
)

// peer starts bench/peers/serve.py on a piece of work. It prints its answer, and then the seconds of a round for each line that it reads.
func peer(framework, work string, arrays nets.Weights, settings map[string]any) contender {
	path := filepath.Join(newFolder(), "arrays.safetensors")
	check(store.Write(path, &store.Run{Weights: arrays}))
	settings["cuda"] = *deviceName == device.CUDA
	command := exec.Command(*python, "-B", "bench/peers/serve.py", framework, work, path, string(must(json.Marshal(settings))))
	command.Stderr = os.Stderr
	requests, replies := must(command.StdinPipe()), json.NewDecoder(must(command.StdoutPipe()))
	check(command.Start())
	read := func(into any) {
		if err := replies.Decode(into); err != nil {
			panic(fmt.Errorf("the %s peer failed: %w", framework, err))
		}
	}
	c := contender{name: framework, close: func() { _, _ = requests.Close(), command.Wait() }}
	read(&c.answer)
	c.round = func() (seconds float64) {
		must(fmt.Fprintln(requests))
		read(&seconds)
		return seconds
	}
	return c
}
