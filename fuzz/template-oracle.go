// An oracle for templates: Go's own parser, called as KWOK calls it. It needs Go 1.26 and no modules.
//
//	npm run fuzz -- template --oracle 'go run fuzz/template-oracle.go "$(npx tsx fuzz/template-functions.ts)"'
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"strings"
	"text/template"
)

func main() {
	var names map[string][]string
	if len(os.Args) != 2 || json.Unmarshal([]byte(os.Args[1]), &names) != nil {
		log.Fatal("give one argument: the output of fuzz/template-functions.ts")
	}
	// Parsing only asks whether a function exists, so any body will do.
	functions := map[string]template.FuncMap{}
	for kind, list := range names {
		functions[kind] = template.FuncMap{}
		for _, name := range list {
			functions[kind][name] = func() string { return "" }
		}
	}

	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var input struct{ Text, Kind string }
		if err := in.Decode(&input); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		message := ""
		if _, err := template.New("_").Funcs(functions[input.Kind]).Parse(strings.TrimSpace(input.Text)); err != nil {
			message = err.Error()
		}
		if err := out.Encode(map[string]string{"error": message}); err != nil {
			log.Fatal(err)
		}
	}
}
