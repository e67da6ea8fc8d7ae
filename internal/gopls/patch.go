package gopls

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// analyzersFile joins gopls' package internal/settings. Its verb takes Config.Flags.
const analyzersFile = `package settings

import (
	"golang.org/x/tools/gopls/internal/protocol"

	"` + ownModule + `/analyzer/gopls"
)

func init() {
	hints, warnings := gopls.Start(%#v)
	for _, a := range hints {
		AllAnalyzers = append(AllAnalyzers, &Analyzer{analyzer: a, severity: protocol.SeverityHint})
	}
	for _, a := range warnings {
		AllAnalyzers = append(AllAnalyzers, &Analyzer{analyzer: a, severity: protocol.SeverityWarning})
	}
}
`

// gopls asks for Go's release with toolchain switching off. If go.mod or
// GOTOOLCHAIN selects a newer one, the library then fails to type-check and no
// analyzer runs. releaseFile joins its package internal/cache to mend that.
const (
	viewFile        = "internal/cache/view.go"
	launcherRelease = "return v.folder.Env.GoVersion\n"
	selectedRelease = "return selectedRelease(v)\n"
	releaseFile     = `package cache

import "` + ownModule + `/analyzer/gopls"

func selectedRelease(v *View) int {
	return max(v.folder.Env.GoVersion, gopls.Release(v.GoVersionString()))
}
`
)

// patch makes all our changes to the source in the folder work.
func patch(work string, flags map[string]string) error {
	view, err := os.ReadFile(filepath.Join(work, viewFile))
	if err != nil {
		return err
	}
	if strings.Count(string(view), launcherRelease) != 1 {
		return fmt.Errorf("%s of gopls is not as expected", viewFile)
	}
	for name, text := range map[string]string{
		ownFolder + "/go.mod":              "module " + ownModule + "\n\ngo 1.26.0\n",
		"internal/settings/govetescape.go": fmt.Sprintf(analyzersFile, flags),
		"internal/cache/govetescape.go":    releaseFile,
		viewFile:                           strings.Replace(string(view), launcherRelease, selectedRelease, 1),
	} {
		if err := os.WriteFile(filepath.Join(work, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
