package handler

import (
	"embed"
	"net/http"

	"github.com/descant-text/descant/cms/internal/problem"
)

//go:embed client/*.js
var client embed.FS

// serveScript serves the browser's side of live editing, which holds no secret.
func serveScript(w http.ResponseWriter, name string) error {
	script, err := client.ReadFile("client/" + name)
	if err != nil {
		return problem.New(http.StatusNotFound, "there is no script %.40q; the live editor is in live.js", name)
	}
	return write(w, http.StatusOK, "text/javascript; charset=utf-8", script)
}
