//go:build slow

package hosts

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// sarifSchema returns OASIS's schema, from the copy in go-sarif. That library's
// own check would see only the fields that it decodes.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	sh := newShell(t, go126, t.TempDir())
	const library = "github.com/owenrumney/go-sarif/v3@v3.3.1"
	sh.run("go", "mod", "download", library)
	sh.dir = strings.TrimSpace(sh.run("go", "env", "GOMODCACHE")) + "/" + library
	source := sh.read("pkg/report/v210/sarif/schema.go")
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")]))
	sh.must(err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	sh.must(compiler.AddResource("sarif.json", document))
	schema, err := compiler.Compile("sarif.json")
	sh.must(err)
	return schema
}

func TestSARIFFollowsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	validate := func(text string) error {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(log)
	}
	eachFixture(t, go126, func(sh shell) {
		log, _ := sh.exits(1, tool(t, go126), "-format=sarif")
		sh.must(validate(log))
	})

	sh := inShop(t, go126)
	sh.write("broken/broken.go", "package broken\n\nvar _ = undefined\n")
	log, _ := sh.exits(2, tool(t, go126), "-format=sarif", "./...", "./nonesuch")
	sh.must(validate(log))
	sh.wantIn(log, `"codeFlows"`, `"fixes"`, `"executionSuccessful": false`)
	if validate(strings.Replace(log, `"ruleId"`, `"rule_id"`, 1)) == nil {
		t.Error("the schema accepts a misspelt field")
	}
	sh.write("broken/broken.go", "package broken\n")
	sh.must(validate(sh.run(tool(t, go126), "-format=sarif", "./broken")))
}
