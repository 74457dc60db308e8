// Package render writes content as HTML, Markdown or plain text.
//
// Every Delta renders, however it was merged and whatever its values are: what
// makes no sense is left out, and the text stays. The only errors are the
// writer's. HTML is safe to put in a page with no option set. docs/content.md
// lists the attributes that each format holds.
package render

import "github.com/descant-text/descant/delta"

// An Option adjusts a renderer. All but [WithURLs] apply to HTML alone.
type Option func(*options)

type options struct {
	headingIDs, comments, unsafe bool
	page                         bool
	title                        string
	rewrite                      func(string) string
	marks, lines, embeds         hooks
}

// WithHeadingIDs gives each heading an id made from its text, such as
// "getting-started". A repeated one gets a number.
func WithHeadingIDs() Option { return func(o *options) { o.headingIDs = true } }

// WithComments shows commented text as <mark data-comment="ID">, for the key
// "comment:ID". The comment's value is never written.
func WithComments() Option { return func(o *options) { o.comments = true } }

// WithURLs passes the URL of each link and image through rewrite. In HTML the
// result must still have an allowed scheme.
func WithURLs(rewrite func(url string) string) Option {
	return func(o *options) { o.rewrite = rewrite }
}

// WithPage writes a whole page instead of a fragment. An empty title stands
// for the text of the first heading.
func WithPage(title string) Option { return func(o *options) { o.page, o.title = true, title } }

// WithUnsafe writes raw HTML as it is, and allows every URL scheme. Anyone who
// can edit the content can then run scripts in the page.
func WithUnsafe() Option { return func(o *options) { o.unsafe = true } }

// A Hook says how to show one of a program's own attributes or embeds. The
// value came from whoever edited the document, and may be of any type.
type Hook func(key string, value delta.Value) Element

// An Element is the HTML that a [Hook] asks for. The renderer escapes its text
// and its attributes' values, and checks URLs as it does a link's. An Element
// without a valid name writes no tags.
type Element struct {
	Name       string
	Attributes map[string]string
	Text       string // the content of an embed
}

// WithMark wraps text that has the attribute key in the hook's element. A key
// such as "mention:7" goes to the hook for "mention".
func WithMark(key string, hook Hook) Option { return func(o *options) { o.marks.set(key, hook) } }

// WithLine uses the hook's element in place of <p> for a paragraph that has
// the attribute key, and puts it around any other block whose first line does.
func WithLine(key string, hook Hook) Option { return func(o *options) { o.lines.set(key, hook) } }

// WithEmbed shows embeds of a type as the hook's element. Unknown embeds that
// have no hook are left out.
func WithEmbed(kind string, hook Hook) Option { return func(o *options) { o.embeds.set(kind, hook) } }
