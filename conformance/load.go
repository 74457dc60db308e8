package conformance

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNoCases reports a run with nothing to run, which must not pass for a success.
var ErrNoCases = errors.New("no cases found")

//go:embed cases/*.json
var builtin embed.FS

// Load reads case files, and the .json files in and under folders. With no
// paths it returns the built-in cases.
func Load(paths ...string) ([]Case, error) {
	if len(paths) == 0 {
		return loadFolder(builtin, "")
	}
	var cases []Case
	for _, path := range paths {
		found, err := loadPath(path)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: %w", path, ErrNoCases)
		}
		cases = append(cases, found...)
	}
	return cases, nil
}

func loadPath(path string) ([]Case, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return loadFolder(os.DirFS(path), path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

func loadFolder(folder fs.FS, name string) (cases []Case, err error) {
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case path != "." && strings.HasPrefix(entry.Name(), "."): // an editor's or a system's own files
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir() || !strings.EqualFold(filepath.Ext(path), ".json"):
			return nil
		}
		data, err := fs.ReadFile(folder, path)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		found, err := Parse(filepath.Join(name, path), data)
		cases = append(cases, found...)
		return err
	})
	return cases, err
}

// Parse reads a case file: a JSON array of cases. Its error names the file, the
// case and the field.
func Parse(file string, data []byte) ([]Case, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var list []json.RawMessage
	if err := json.Unmarshal(data, &list); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("%s: line %d: %w", file, 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("%s: a case file holds a JSON array of cases", file)
	}
	cases := make([]Case, len(list))
	for i, raw := range list {
		if err := cases[i].UnmarshalJSON(raw); err != nil {
			return nil, fmt.Errorf("%s: case %d %q: %w", file, i+1, cases[i].Name, err)
		}
	}
	return cases, nil
}
