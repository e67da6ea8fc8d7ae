// Cacheprog is a minimal GOCACHEPROG, which keeps the go command's cache in the
// folder that its argument names.
package main

import (
	"encoding/hex"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"time"
)

type request struct {
	ID, BodySize       int64
	Command            string
	ActionID, OutputID []byte
}

type response struct {
	ID, Size      int64
	KnownCommands []string
	Miss          bool
	OutputID      []byte
	Time          time.Time
	DiskPath      string
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	check(out.Encode(response{KnownCommands: []string{"get", "put"}}))
	for in.More() {
		var req request
		check(in.Decode(&req))
		entry := filepath.Join(os.Args[1], hex.EncodeToString(req.ActionID))
		if req.Command == "put" {
			var body []byte
			if req.BodySize > 0 {
				check(in.Decode(&body))
			}
			if _, err := os.Stat(object(req.OutputID)); err != nil { // it may be being read
				check(os.WriteFile(object(req.OutputID), body, 0o666))
			}
			check(os.WriteFile(entry, req.OutputID, 0o666))
		}
		res := response{ID: req.ID, Miss: true}
		if id, err := os.ReadFile(entry); err == nil {
			info, err := os.Stat(object(id))
			check(err)
			res = response{ID: req.ID, Size: info.Size(), OutputID: id, Time: info.ModTime(), DiskPath: object(id)}
		}
		check(out.Encode(res))
	}
}

func object(id []byte) string { return filepath.Join(os.Args[1], hex.EncodeToString(id)+".object") }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
