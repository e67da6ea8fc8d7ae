package jsonevents

import (
	"encoding/json"
	"io"
)

func Events(r io.Reader, out chan<- map[string]any) {
	dec := json.NewDecoder(r)
	for { // want "^sticky-error"
		var m map[string]any
		if err := dec.Decode(&m); err != nil {
			if err == io.EOF {
				return
			}
			continue
		}
		out <- m
	}
}
