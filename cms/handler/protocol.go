package handler

import (
	"encoding/json"
	"net/http"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// An editorMessage is what a live editor sends: an "edit" with a Delta, or a
// "cursor" with a selection. Both refer to the content at Version.
type editorMessage struct {
	Type    string        `json:"type"`
	Version *text.Version `json:"version"`
	Delta   delta.Delta   `json:"delta"`
	selection
}

func parseMessage(data []byte) (editorMessage, error) {
	var m editorMessage
	fault := ""
	switch err := json.Unmarshal(data, &m); {
	case err != nil:
		fault = err.Error()
	case m.Type != "edit" && m.Type != "cursor":
		fault = `its type must be "edit" or "cursor"`
	case m.Version == nil:
		fault = "it has no version"
	case m.Index < 0 || m.Length < 0 || m.Index > 1<<30-m.Length:
		fault = "its index or length is out of range"
	default:
		return m, nil
	}
	return m, problem.New(http.StatusBadRequest, "the message is malformed: %s", fault)
}

// A serverMessage is what a live editor is sent.
type serverMessage struct {
	// Type is one of:
	//   - "welcome": the ID of the editor's own cursor
	//   - "change": Delta takes the content at the version last sent to that at Version
	//   - "ack": the edit is committed, and Delta takes its result to Version
	//   - "leave": the editor with this ID has gone
	//   - "error": the connection ends for this Problem
	Type    string           `json:"type"`
	Version *text.Version    `json:"version,omitempty"`
	Delta   delta.Delta      `json:"delta,omitempty"`
	Cursors []cursor         `json:"cursors,omitempty"` // those that moved, at Version
	ID      int              `json:"id,omitempty"`
	Problem *problem.Details `json:"problem,omitempty"`
}

func (m serverMessage) encode() []byte {
	data, _ := json.Marshal(m) // a Delta from a document always marshals
	return data
}

// A selection counts UTF-16 units, as Quill does.
type selection struct {
	Index  int32 `json:"index"`
	Length int32 `json:"length"`
}

// A cursor is an editor's selection as others see it.
type cursor struct {
	ID     int    `json:"id"`
	Author string `json:"author"`
	selection
}
