//go:build unix

package apply

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps a fix made as root, as in a container, from taking the file
// away from its owner. Other users may lack the right, and lose nothing by it.
func copyOwner(to *os.File, from fs.FileInfo) {
	stat := from.Sys().(*syscall.Stat_t)
	_ = to.Chown(int(stat.Uid), int(stat.Gid))
}
