package driver

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// An overlayIndex is the file that the go command's -overlay flag names.
type overlayIndex struct {
	Replace map[string]string // "" deletes the file
}

// useOverlay makes the go command and [goCommand.readFile] agree on the files:
// those of overlay, over those of an -overlay in GOFLAGS, over the disk's.
func (g *goCommand) useOverlay(overlay map[string][]byte) error {
	g.overlay = map[string][]byte{}
	for flag := range strings.FieldsSeq(g.env.GOFLAGS) {
		if index, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "overlay="); ok {
			if err := g.readOverlay(g.abs(index)); err != nil {
				return err
			}
		}
	}
	if len(overlay) == 0 {
		return nil
	}
	maps.Copy(g.overlay, overlay)
	return g.writeOverlay()
}

func (g *goCommand) readOverlay(name string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var index overlayIndex
	if err := json.Unmarshal(text, &index); err != nil {
		return err
	}
	for file, replacement := range index.Replace {
		var content []byte
		if replacement != "" {
			if content, err = os.ReadFile(g.abs(replacement)); err != nil {
				return err
			}
		}
		g.overlay[g.abs(file)] = content
	}
	return nil
}

func (g *goCommand) writeOverlay() (err error) {
	if g.scratch, err = os.MkdirTemp("", "govet-escape-overlay-"); err != nil {
		return err
	}
	index := overlayIndex{map[string]string{}}
	for file, content := range g.overlay {
		replacement := ""
		if content != nil {
			replacement = filepath.Join(g.scratch, strconv.Itoa(len(index.Replace))+"-"+filepath.Base(file))
			if err := os.WriteFile(replacement, content, 0o600); err != nil {
				return err
			}
		}
		index.Replace[file] = replacement
	}
	text, err := json.Marshal(index)
	if err != nil {
		return err
	}
	name := filepath.Join(g.scratch, "overlay.json")
	g.buildFlags = append(g.buildFlags, "-overlay="+name)
	return os.WriteFile(name, text, 0o600)
}

func (g *goCommand) readFile(name string) ([]byte, error) {
	if content := g.overlay[name]; content != nil {
		return content, nil
	}
	return os.ReadFile(name)
}
