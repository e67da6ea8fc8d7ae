// Package hosts tests the product in the real programs that host it: go vet,
// gopls, Neovim, golangci-lint, pre-commit and the go command's installers.
//
// It has only tests, which carry the build tag slow. They download Go modules,
// and need nvim and pre-commit on PATH; .ci/run installs those.
//
//	go test -tags slow ./internal/hosts
package hosts
