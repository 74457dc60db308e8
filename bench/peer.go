package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// peer returns the engine that peers/NAME.mjs describes.
func peer(name string) engine {
	return engine{name: name, isPeer: true, run: func(j job) ([]result, error) { return runPeer(name, j) }}
}

func runPeer(name string, j job) ([]result, error) {
	dir, err := installPeers()
	if err != nil {
		return nil, err
	}
	request, err := json.Marshal(struct {
		job
		Budget              float64
		MinRounds, Patience int
		FirstEdit           string
	}{j, time.Duration(j.budget).Seconds(), minRounds, patience, firstEdit})
	if err != nil {
		return nil, err
	}
	// Without its baseline compiler, V8 runs only optimised WebAssembly.
	node := exec.Command("node", "--no-liftoff", filepath.Join(dir, "run.mjs"), name)
	node.Stdin = bytes.NewReader(request)
	reply, err := output(node)
	if err != nil {
		return nil, err
	}
	var results []result
	err = json.Unmarshal(reply, &results)
	return results, err
}

// installPeers returns the peers' folder, with the pinned packages in it.
var installPeers = sync.OnceValues(func() (string, error) {
	root, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return "", err
	}
	dir := filepath.Join(strings.TrimSpace(string(root)), "bench", "peers")
	if exec.Command("npm", "ls", "--prefix", dir).Run() != nil {
		_, err = output(exec.Command("npm", "ci", "--ignore-scripts", "--prefix", dir))
	}
	return dir, err
})
