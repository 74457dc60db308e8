// Package corpus reads the public data that tests and benchmarks run on. None
// of it is in the repository: the variable DESCANT_DATA names a folder with
//
//	traces/*.json.gz      recorded editing sessions
//	merges.jsonl.gz       Markdown files that two branches changed at once
//	articles/*.md         long Markdown documents
//	commonmark-spec.json  the examples of the CommonMark specification
//
// Functions that take a [testing.TB] skip the test when the variable is unset,
// and fail it when the folder is named but cannot be read.
package corpus

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// ErrNoData reports that DESCANT_DATA is unset, and says where the data is published.
var ErrNoData = errors.New("DESCANT_DATA is not set: it names a folder with " +
	"traces/*.json.gz from github.com/josephg/editing-traces, " +
	"merges.jsonl.gz and articles/*.md from the history of github.com/rust-lang/book, and " +
	"commonmark-spec.json from spec.commonmark.org/0.31.2/spec.json")

// Find returns the files in the data folder that match a pattern such as
// "traces/*.json.gz", in order of name. It is an error if none does.
func Find(pattern string) ([]string, error) {
	dir := os.Getenv("DESCANT_DATA")
	if dir == "" {
		return nil, ErrNoData
	}
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("no %s in %s", pattern, dir)
	}
	return paths, err
}

// A Merge is a file that two branches changed at once.
type Merge struct {
	Name               string
	Base, Ours, Theirs string
	// Committed is the result in the project's history. Where GitConflicts is
	// set it is one person's resolution, and may hold further edits.
	Committed    string
	GitConflicts bool
}

// Merges returns the recorded merges.
func Merges(tb testing.TB) []Merge {
	tb.Helper()
	merges, err := decodeGzip[Merge](find(tb, "merges.jsonl.gz")[0])
	check(tb, err)
	return merges
}

// An Article is a Markdown document.
type Article struct {
	Name     string // the file's base name
	Markdown []byte
}

// Articles returns the articles, in order of name.
func Articles(tb testing.TB) []Article {
	tb.Helper()
	var articles []Article
	for _, path := range find(tb, "articles/*.md") {
		src, err := os.ReadFile(path)
		check(tb, err)
		articles = append(articles, Article{Name: filepath.Base(path), Markdown: src})
	}
	return articles
}

// An Example is Markdown with the HTML that the CommonMark specification gives for it.
type Example struct {
	Number         int `json:"example"`
	Section        string
	Markdown, HTML string
}

// CommonMark returns the examples of the CommonMark specification.
func CommonMark(tb testing.TB) []Example {
	tb.Helper()
	src, err := os.ReadFile(find(tb, "commonmark-spec.json")[0])
	check(tb, err)
	var examples []Example
	check(tb, json.Unmarshal(src, &examples))
	return examples
}

func find(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, err := Find(pattern)
	check(tb, err)
	return paths
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, ErrNoData) {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// decodeGzip decodes every JSON value in a compressed file.
func decodeGzip[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var values []T
	for decoder := json.NewDecoder(unzipped); ; {
		var value T
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		values = append(values, value)
	}
}
