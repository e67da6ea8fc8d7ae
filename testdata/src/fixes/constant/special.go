//go:build special

package constant

func init() { inOtherBuild = 1 }
