package gopls

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Settings returns what to tell VS Code and Neovim so that they start program.
func Settings(program string) string {
	asJSON, _ := json.Marshal(program) // a string always encodes
	asLua := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(program)
	return fmt.Sprintf(`VS Code, in settings.json:

	"go.alternateTools": { "gopls": %s }

Neovim 0.11 or later, in init.lua:

	vim.lsp.config('gopls', {
	  cmd = { '%s' },
	  filetypes = { 'go', 'gomod', 'gowork' },
	  root_markers = { 'go.work', 'go.mod' },
	})
	vim.lsp.enable('gopls')
`, asJSON, asLua)
}
