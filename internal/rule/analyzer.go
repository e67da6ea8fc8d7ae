package rule

import "strings"

// AnalyzerHelp returns the part of a pass's doc.go that starts with the line
// "// NAME: summary", as plain text. That file is then the only copy.
func AnalyzerHelp(name, source string) string {
	_, comment, _ := strings.Cut(source, "// "+name+": ")
	comment, _, _ = strings.Cut(comment, "\npackage ")
	return strings.NewReplacer("\r", "", "\n// ", "\n", "\n//", "\n").Replace(comment)
}
