package driver

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/cache"
)

// DefaultCacheDir returns $GOVET_ESCAPE_CACHE, or else a folder in the user's
// cache. It returns "", for no cache, if the variable is "off".
func DefaultCacheDir() string {
	switch dir := os.Getenv("GOVET_ESCAPE_CACHE"); dir {
	case "off":
		return ""
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		return filepath.Join(base, "govet-escape")
	default:
		return dir
	}
}

// A store is the cache on disk, in the format of the go command's own: entries
// carry checksums, and processes may share it. It only saves time, so whatever
// goes wrong with it is a miss. The zero store holds nothing.
type store struct {
	cache   *cache.Cache
	program digest // of the running executable, which holds the analyzers
}

func openStore(dir string) store {
	if dir == "" || os.MkdirAll(dir, 0o777) != nil {
		return store{}
	}
	program, err := hashExecutable()
	if err != nil {
		return store{}
	}
	c, err := cache.Open(dir)
	if err != nil {
		return store{}
	}
	return store{c, program}
}

func hashExecutable() (digest, error) {
	name, err := os.Executable()
	if err != nil {
		return digest{}, err
	}
	file, err := os.Open(name)
	if err != nil {
		return digest{}, err
	}
	defer func() { _ = file.Close() }()
	h := sha256.New()
	_, err = io.Copy(h, file)
	return digest(h.Sum(nil)), err
}

func (s store) get(key digest) ([]byte, bool) {
	if s.cache == nil {
		return nil, false
	}
	data, _, err := s.cache.GetBytes(key)
	return data, err == nil
}

func (s store) put(key digest, data []byte) {
	if s.cache != nil {
		_ = s.cache.PutBytes(key, data)
	}
}

// trim deletes, at most once a day, the entries unused for five days.
func (s store) trim() {
	if s.cache != nil {
		_ = s.cache.Trim()
	}
}
