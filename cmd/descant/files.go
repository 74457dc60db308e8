package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// stored is Descant's own file format, which holds a document's history too.
const stored format.Format = "descant"

const formatNames = "html, markdown, delta, text or descant"

// formatOf returns the named format, or else the one for the path's extension.
// It is empty if there is neither.
func formatOf(name, path string) (format.Format, error) {
	if name == "" {
		if strings.EqualFold(filepath.Ext(path), "."+string(stored)) {
			return stored, nil
		}
		f, _ := format.ByExtension(filepath.Ext(path))
		return f, nil
	}
	f, ok := format.ByName(name)
	if !ok && f != stored {
		return "", fmt.Errorf("unknown format %q: use %s", name, formatNames)
	}
	return f, nil
}

// An input is a file that has been read.
type input struct {
	name   string
	data   []byte
	format format.Format
	limits parse.Limits
}

// inputFlags are the flags of commands that read documents.
type inputFlags struct {
	From         string `placeholder:"FORMAT" help:"Read as html, markdown, delta, text or descant. The default follows the file's extension."`
	MaxSize      int    `placeholder:"BYTES" default:"67108864" help:"Refuse larger input (default ${default})."`
	MaxNesting   int    `placeholder:"DEPTH" default:"64" help:"Refuse quotes and lists that nest deeper (default ${default})."`
	MaxExpansion int    `placeholder:"TIMES" default:"16" help:"Refuse input that grows to more than this many times its size when read (default ${default})."`
}

// read reads a file, or standard input if path is "-".
func (f inputFlags) read(std streams, path string) (input, error) {
	in := input{name: path, limits: parse.Limits{Size: f.MaxSize, Nesting: f.MaxNesting, Expansion: f.MaxExpansion}}
	var err error
	if in.format, err = formatOf(f.From, path); err != nil {
		return input{}, err
	}
	source := std.in
	if path == "-" {
		in.name = "standard input"
	} else {
		file, err := os.Open(path)
		if err != nil {
			return input{}, err
		}
		defer file.Close()
		source = file
	}
	if in.format == "" {
		return input{}, fmt.Errorf("%s: cannot tell the format: give --from with %s", in.name, formatNames)
	}
	if in.data, err = io.ReadAll(io.LimitReader(source, max(int64(f.MaxSize), int64(f.MaxSize)+1))); err != nil {
		return input{}, err
	}
	if len(in.data) > f.MaxSize {
		return input{}, fmt.Errorf("%s: larger than the size limit of %d bytes: raise --max-size", in.name, f.MaxSize)
	}
	return in, nil
}

// content returns what the input says now.
func (in input) content() (content delta.Delta, err error) {
	if in.format == stored {
		content, err = text.Content(in.data)
	} else {
		content, err = in.format.Parse(in.data, parse.WithLimits(in.limits))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	return content, nil
}

// document returns the input with its history, which for a format that has
// none is one import.
func (in input) document() (*text.Doc, error) {
	if in.format != stored {
		content, err := in.content()
		if err != nil {
			return nil, err
		}
		return text.From(content)
	}
	doc, err := text.Load(in.data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	return doc, nil
}

// outputFlags are the flags of commands that write a document.
type outputFlags struct {
	To         string `placeholder:"FORMAT" help:"Write html, markdown, delta, text or descant. The default follows the extension of -o, and is html on standard output."`
	Output     string `short:"o" placeholder:"FILE" help:"Write to this file, whole or not at all. It may be one of the inputs."`
	Standalone bool   `help:"Write a whole HTML page, not a fragment."`
	HeadingIDs bool   `name:"heading-ids" help:"Give HTML headings ids."`
	Comments   bool   `help:"Show commented text in HTML."`
}

func (f outputFlags) toFile() bool { return f.Output != "" && f.Output != "-" }

// format returns the format to write.
func (f outputFlags) format() (format.Format, error) {
	to, err := formatOf(f.To, f.Output)
	if err == nil && to == "" && f.toFile() {
		err = fmt.Errorf("%s: cannot tell the format: give --to with %s", f.Output, formatNames)
	}
	return cmp.Or(to, format.HTML), err
}

// write writes a document.
func (f outputFlags) write(std streams, doc *text.Doc) error {
	if to, _ := f.format(); to != stored {
		return f.writeContent(std, doc.Delta())
	}
	file, err := doc.MarshalBinary()
	if err != nil {
		return err
	}
	return f.writeBytes(std, file)
}

// writeContent writes content in a format that holds no history.
func (f outputFlags) writeContent(std streams, content delta.Delta) error {
	to, err := f.format()
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := to.Render(&out, content, f.options()...); err != nil {
		return err
	}
	if to == format.Markdown {
		if omitted := render.MarkdownOmits(content); len(omitted) > 0 {
			fmt.Fprintf(std.err, "descant: left out what Markdown cannot hold: %q\n", omitted)
		}
	}
	return f.writeBytes(std, out.Bytes())
}

func (f outputFlags) options() (opts []render.Option) {
	if f.Standalone {
		opts = append(opts, render.WithPage(""))
	}
	if f.HeadingIDs {
		opts = append(opts, render.WithHeadingIDs())
	}
	if f.Comments {
		opts = append(opts, render.WithComments())
	}
	return opts
}

func (f outputFlags) writeBytes(std streams, data []byte) error {
	if !f.toFile() {
		_, err := std.out.Write(data)
		return err
	}
	return writeFile(f.Output, data)
}

// writeFile replaces a file in one step, so that a failure leaves the old one.
func writeFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return createFile(path, data)
	case err != nil:
		return err
	case !info.Mode().IsRegular(): // a device or a pipe must not be replaced
		return os.WriteFile(path, data, 0o666)
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// createFile makes a new file in one step. Unlike atomic.WriteFile, it gives
// it the permissions that the umask asks for.
func createFile(path string, data []byte) error {
	temporary := filepath.Join(filepath.Dir(path), ".descant-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("create %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(temporary)
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary, path)
}
