package directive

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"example.com/govet-escape/internal/rule"
)

const tool = "escape"

func kinds() []Kind { return []Kind{Ignore, NoAlloc, Stack, NoLeak} }

// parseComment returns nil for an ordinary comment.
func parseComment(text string) *Directive {
	body := text[2:]
	if text[1] == '*' {
		body = strings.TrimSuffix(body, "*/")
	}
	if kind, ok := strayContract(body); ok {
		return invalid("this comment has no effect: a directive is written exactly //escape:%s, in a comment of its own", kind)
	}
	colon := strings.IndexByte(body[:min(len(body), len(tool)+6)], ':')
	if colon < 0 {
		return nil
	}
	prefix, rest := body[:colon], body[colon+1:]
	word, arguments := cutWord(rest)
	kind := Kind(word)
	known := slices.Contains(kinds(), kind)
	spaced := !strings.HasPrefix(rest, word)

	if prefix == tool && text[1] == '/' {
		switch {
		case known && !spaced:
			return parseArguments(kind, arguments)
		case !known && (!spaced || arguments == ""):
			return invalid("unknown directive %q%s", "//escape:"+word,
				suggest(word, kinds(), "; the directives are ignore, noalloc, stack and noleak"))
		}
	}

	// Tell "// escape:noalloc" from prose such as "// escape: ignore the quote".
	if _, ok := nearest(strings.TrimSpace(prefix), []string{tool}); !ok || strings.Contains(prefix, "/") {
		return nil
	}
	meant, ok := nearest(word, kinds())
	if !ok || spaced && (!known || !fitsArguments(kind, arguments)) {
		return nil
	}
	return invalid("this comment has no effect: a directive is written exactly //escape:%s, with no space", meant)
}

// strayContract recognises a contract that has no colon, or that ends another
// comment. An indented one is an example in a doc comment, and one straight after
// "// " is commented out.
//
//	//escape noalloc
//	///escape:noalloc
//	//nolint:errcheck //escape:stack
func strayContract(body string) (Kind, bool) {
	// This runs on every comment of every package, and Contains is the fast search.
	if !strings.Contains(body, tool) {
		return "", false
	}
	at := strings.LastIndex(body, tool)
	if len(body) <= at+len(tool) {
		return "", false
	}
	before, separator, rest := body[:at], body[at+len(tool)], body[at+len(tool)+1:]
	word, arguments := cutWord(rest)
	kind := Kind(word)
	if complete := (kind == NoAlloc || kind == Stack) && arguments == "" || kind == NoLeak && token.IsIdentifier(arguments); !complete {
		return "", false
	}
	if separator != ':' {
		return kind, before == ""
	}
	text, isComment := strings.CutSuffix(before, "//")
	return kind, before == "/" || isComment && strings.TrimSpace(text) != "" && !strings.HasPrefix(text, "\t")
}

func fitsArguments(kind Kind, arguments string) bool {
	return kind == NoAlloc || kind == NoLeak || parseArguments(kind, arguments).Kind != Invalid
}

func parseArguments(kind Kind, arguments string) *Directive {
	if kind == Ignore {
		return parseIgnore(arguments)
	}
	arguments, _, _ = strings.Cut(arguments, "//")
	names := strings.FieldsFunc(arguments, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	switch {
	case kind == NoLeak && len(names) == 0:
		return invalid("//escape:noleak needs the names of the parameters that must not leak")
	case kind == NoLeak:
		return &Directive{Kind: kind, Names: names}
	case len(names) > 0:
		return invalid("//escape:%s takes no arguments; start a remark with //", kind)
	}
	return &Directive{Kind: kind}
}

func parseIgnore(arguments string) *Directive {
	ignorable := slices.DeleteFunc(slices.Concat(rule.Escapes(), rule.Contracts(), rule.Loops()),
		func(name rule.Name) bool { return name == rule.Directive })
	list, reason := cutWord(arguments)
	for strings.HasSuffix(list, ",") && reason != "" {
		var next string
		next, reason = cutWord(reason)
		list += next
	}
	if list == "" || strings.HasPrefix(list, "//") {
		return invalid("//escape:ignore needs a rule and a reason: //escape:ignore RULE reason")
	}
	d := &Directive{Kind: Ignore, Reason: strings.TrimLeft(reason, "/-: \t")}
	for word := range strings.SplitSeq(strings.TrimRight(list, ":,"), ",") {
		// Findings are printed with "(analyzer/rule)", which users copy.
		name := rule.Name(strings.TrimPrefix(strings.TrimPrefix(word, "heapescape/"), "yieldloop/"))
		switch {
		case name == rule.Directive || name == rule.Internal:
			return invalid("findings of the rule %s cannot be ignored", name)
		case !slices.Contains(ignorable, name):
			return invalid("//escape:ignore names the unknown rule %q%s", word,
				suggest(string(name), ignorable, "; `govet-escape help` lists the rules"))
		case !slices.Contains(d.Rules, name):
			d.Rules = append(d.Rules, name)
		}
	}
	return d
}

func invalid(format string, args ...any) *Directive {
	return &Directive{Problem: fmt.Sprintf(format, args...)}
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

func suggest[S ~string](word string, choices []S, otherwise string) string {
	if meant, ok := nearest(word, choices); ok {
		return fmt.Sprintf("; did you mean %s?", meant)
	}
	return otherwise
}

// nearest returns the choice that word is most likely a misspelling of.
func nearest[S ~string](word string, choices []S) (best S, ok bool) {
	limit := 3
	for _, choice := range choices {
		if len(word) >= len(choice)+limit {
			continue
		}
		if d := distance(strings.ToLower(word), string(choice)); d < limit {
			best, ok, limit = choice, true, d
		}
	}
	return best, ok
}

// distance counts the insertions, deletions and substitutions from a to b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
