// Package vetcache keeps Go 1.26's vet cache from hiding findings.
//
// That release runs a vet tool on a dependency for its facts alone, and caches
// the run under the same key as a full one. Vetting the dependency later then
// prints nothing; in the other order, its findings appear unasked. Go 1.27 puts
// the kind of run into the key.
//
// The only part of the key that a tool controls is its answer to -V=full. On
// Go 1.26 ours also identifies the packages that were asked for, so runs share
// results only if they agree on which packages are mere dependencies. The
// answer holds no path of the checkout, which a shared cache could not match.
package vetcache

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// ToolID returns this program's part of the cache key for the go command of the
// given version, which must be the parent process.
func ToolID(goversion string) (string, error) {
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(name)
	return fmt.Sprintf("%x%s", sha256.Sum256(program), salt(goversion)), err
}

func salt(goversion string) string {
	if release, _, _ := strings.Cut(goversion, " "); version.Compare(version.Lang(release), "go1.27") >= 0 {
		return ""
	}
	dir, err := os.Getwd()
	request, known := request(commandLine(os.Getppid()))
	if err != nil || !known {
		return rand.Text() // shares with no other run: slower, but right
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", place(dir), request)))
}

// commandLine returns the arguments of a process, or nil if the system hides them.
func commandLine(pid int) []string {
	if text, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); err == nil {
		return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
	}
	text, err := exec.Command("ps", "-ww", "-o", "args=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return nil
	}
	return strings.Fields(string(text))
}

// request returns the arguments of a go vet or go fix command, less those that
// only locate the tool and the folder. It fails for any other command, such as
// a wrapper, whose arguments say nothing of the packages.
func request(command []string) (args []string, ok bool) {
	for i := 1; i < len(command); i++ {
		name, _, hasValue := strings.Cut(command[i], "=")
		switch name {
		case "-C", "--C", "-vettool", "--vettool", "-fixtool", "--fixtool":
			if !hasValue {
				i++
			}
		default:
			args = append(args, command[i])
		}
	}
	return args, len(args) > 0 && slices.Contains([]string{"vet", "fix"}, args[0])
}

// place names the folder that patterns are relative to: by its import path if
// it has one.
func place(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if text, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
			return modfile.ModulePath(text) + filepath.ToSlash(strings.TrimPrefix(dir, root))
		}
	}
	return dir
}
