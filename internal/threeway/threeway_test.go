package threeway

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
)

var markup = regexp.MustCompile(`<([^:<>]+):([^<>]*)>|\[(\w+)=(\w+)\]|[^<\[]+`)

// rich reads a test's notation: <bold,link=x:text> for text with attributes, and
// [image=cat] for an embed. A bar is a newline.
func rich(source string) delta.Delta {
	var b delta.Builder
	for _, m := range markup.FindAllStringSubmatch(strings.ReplaceAll(source, "|", "\n"), -1) {
		switch {
		case m[1] != "":
			var attributes delta.Attributes
			for pair := range strings.SplitSeq(m[1], ",") {
				if key, value, ok := strings.Cut(pair, "="); ok {
					attributes = attributes.With(key, delta.String(value))
				} else {
					attributes = attributes.With(key, delta.Bool(true))
				}
			}
			b.Insert(m[2], attributes)
		case m[3] != "":
			b.Add(delta.Op{Embed: delta.Embed{Type: m[3], Value: delta.String(m[4])}})
		default:
			b.Insert(m[0], delta.Attributes{})
		}
	}
	return b.Delta()
}

// row returns the notation for a table row.
func row(id string, cells ...string) string {
	end := "<table=" + id + ":|>"
	return strings.Join(cells, end) + end
}

func check(t *testing.T, got delta.Delta, want string) {
	t.Helper()
	if !slices.Equal(got, rich(want)) {
		t.Errorf("got  %v\nwant %v", got, rich(want))
	}
}

// describe gives each overlap as what was kept, and then its three texts.
func describe(r *Result) (overlaps []string) {
	text := []rune(r.Content().Text())
	for _, o := range r.Overlaps {
		overlap := fmt.Sprintf("%s = %s/%s/%s", string(text[o.From:o.To]), o.Base, o.Current, o.Saved)
		overlaps = append(overlaps, strings.ReplaceAll(overlap, "\n", "|"))
	}
	return overlaps
}

func TestCleanMergesInEitherOrder(t *testing.T) {
	const rest = "alpha|beta|gamma|"
	for _, c := range []struct{ name, base, a, b, want string }{
		{"neighbouring words", "red fox|", "grey fox|", "red dog|", "grey dog|"},
		{"same change", "helo|", "hello|", "hello|", "hello|"},
		{"same change and more", "helo|", "hello|", "hello there|", "hello there|"},
		{"same change among others", "a b c|", "x y c|", "a y z|", "x y z|"},
		{"same change, and more after it", "It is 10 now|", "It is 12 euros now|", "It is 10 euros now|", "It is 12 euros now|"},
		{"typing on from an old base", "one|", "one two|", "one two three|", "one two three|"},
		{"overlapping deletions", "a b c d e|", "a d e|", "a b e|", "a e|"},
		{"deletions at the end", "aa bb cc.|", "aa cc.|", "aa bb.|", "aa.|"},
		{"every line deleted", "one|two|", "one|", "two|", "|"},
		{"same word, different formatting", "a|", "a <bold:b>|", "a <italic:b>|", "a <bold,italic:b>|"},
		{"mark on a replaced word", "Monday noon|", "<link=x:Monday> noon|", "Friday noon|", "<link=x:Friday> noon|"},
		{"word inside a mark", "big dog|", "<bold:big dog>|", "big old dog|", "<bold:big old dog>|"},
		{"word after a mark", "big|", "<bold:big>|", "big dog|", "<bold:big> dog|"},
		{"longer link with a new address", "<link=a:17>|", "<link=b:17>|", "<link=a:Chapter 17>|", "<link=b:Chapter 17>|"},
		{"new line in a changed code block", "a<code-block=c:|>", "a<code-block=go:|>", "a<code-block=c:|>b<code-block=c:|>", "a<code-block=go:|>b<code-block=go:|>"},
		{"new item in a changed list", "a<list=u:|>b<list=u:|>", "a<list=o:|>b<list=o:|>", "a<list=u:|>b<list=u:|>c<list=u:|>", "a<list=o:|>b<list=o:|>c<list=o:|>"},
		{"new item after a changed one", "a<list=u:|>b<list=u:|>", "a<list=u:|>b<list=o:|>", "a<list=u:|>b<list=u:|>c<list=u:|>", "a<list=u:|>b<list=o:|>c<list=u:|>"},
		{"mark on deleted text", "one|two|", "one|<bold:two>|", "one|", "one|"},
		{"line type and words", "Plan|", "Plan<header:|>", "Goals|", "Goals<header:|>"},
		{"break in a replaced phrase", "a b, c|", "a b,<soft-break: >c|", "a x c|", "a x<soft-break: >c|"},
		{"rewrapped by newlines", "aa bb cc dd|ee ff gg|", "aa bb cc|dd ee ff gg|", "aa bb cc xx|ee ff gg|", "aa bb cc|xx ee ff gg|"},
		{"split", "We came by train. We left by boat.|", "We came by train.|We left by boat.|", "We came by bus. We left by air.|", "We came by bus.|We left by air.|"},
		{"words beside a new line", "one|two|", "one|new|two|", "one end|start two|", "one end|new|start two|"},
		{"same line and more", "a|", "a|new|", "a|new|more|", "a|new|more|"},
		{"same line beside a deleted one", "a|old text|z|", "a|new|more|z|", "a|old text|new|z|", "a|new|more|z|"},
		{"no final newline", "one", "zero one", "one|two", "zero one|two"},
		{"embeds", "[image=a][image=b]|", "[image=b]|", "[image=a][image=c]|", "[image=c]|"},
		{"ideographs", "我喜欢猫。|", "他喜欢猫。|", "我喜欢狗。|", "他喜欢狗。|"},
		{"word formed by two deletions", "a . b|", "a. b|", "a .b|", "a. b|"},

		{"edit in a moved line", "Buy milk|" + rest, rest + "Buy milk|", "Buy <bold:oat> milk|" + rest, rest + "Buy <bold:oat> milk|"},
		{"type of a moved line", "Milk|" + rest, rest + "Milk|", "Milk<header:|>" + rest, rest + "Milk<header:|>"},
		{
			"edit in a moved and edited line", "We left by the late boat.|" + rest, rest + "We left by the last boat.|",
			"They left by the late boat.|" + rest, rest + "They left by the last boat.|",
		},
		{"line added within a moved section", "x|y|" + rest, rest + "x|y|", "x|new|y|" + rest, rest + "x|new|y|"},
		{"same move", "x|" + rest, rest + "x|", rest + "x|", rest + "x|"},
		{"two moves", "x|" + rest + "y|m|n|o|", rest + "x|y|m|n|o|", "x|" + rest + "m|n|o|y|", rest + "x|m|n|o|y|"},

		{
			"new column and relabelled row", row("a", "a", "1") + row("b", "b", "2"),
			row("c", "c", "1") + row("b", "b", "2"), row("a", "a", "1", "x") + row("b", "b", "2", "y"),
			row("a", "c", "1", "x") + row("b", "b", "2", "y"),
		},
		{
			"new row and new last column", row("a", "a", "1"),
			row("a", "a", "1") + row("b", "b", "2"), row("a", "a", "1", "x"), row("a", "a", "1", "x") + row("b", "b", "2", ""),
		},
		{
			"new row and new first column", row("a", "a", "1"),
			row("b", "b", "2") + row("a", "a", "1"), row("a", "x", "a", "1"), row("b", "", "b", "2") + row("a", "x", "a", "1"),
		},
		{
			"new row and deleted column", row("a", "apple", "1", "red"), row("a", "apple", "1", "red") + row("b", "bean", "2", "green"),
			row("a", "apple", "red"), row("a", "apple", "red") + row("b", "bean", "green", "2"),
		},
		{
			"cells with repeated values", row("r", "a", "yes", "no", "no"),
			row("r", "a", "no", "no", "yes"), row("r", "a", "yes", "maybe", "no"), row("r", "a", "no", "maybe", "yes"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, sides := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
				result := Merge(rich(c.base), rich(sides[0]), rich(sides[1]), Both)
				check(t, result.Content(), c.want)
				if len(result.Overlaps) > 0 {
					t.Errorf("overlaps: %q", describe(result))
				}
			}
		})
	}
}

func TestMergesThatDependOnOrder(t *testing.T) {
	const rest = "alpha|beta|gamma|"
	for _, c := range []struct {
		name, base, current, saved, want string
		overlaps                         []string
	}{
		{"rival words", "🍎: 10|", "🍎: 12|", "🍎: 20|", "🍎: 12 20|", []string{"12 20 = 10/12/20"}},
		{"two places", "10 cats and 3 dogs|", "11 cats and 4 dogs|", "12 cats and 5 dogs|", "11 12 cats and 4 5 dogs|", []string{"11 12 = 10/11/12", "4 5 = 3/4/5"}},
		{"rival phrases", "a quick brown fox|", "a slow red fox|", "a fast brown fox|", "a slow red fast brown fox|", []string{"slow red fast brown = quick brown/slow red/fast brown"}},
		{"rival insertions", "Price: |", "Price: 12|", "Price: 20|", "Price: 12 20|", []string{"12 20 = /12/20"}},
		{
			"rival paragraphs", "Tickets are sold at the door.|", "Nobody pays for the concert.|", "Please book through the website.|",
			"Nobody pays for the concert.|Please book through the website.|",
			[]string{"Nobody pays for the concert.|Please book through the website.| = Tickets are sold at the door.|/Nobody pays for the concert.|/Please book through the website.|"},
		},
		{
			"rival sentences", "Hello. The committee will meet on Tuesday. Bye.|", "Hello. The board gathers on Friday. Bye.|", "Hello. The staff are due on Monday. Bye.|",
			"Hello. The board gathers on Friday. The staff are due on Monday. Bye.|",
			[]string{"The board gathers on Friday. The staff are due on Monday. = The committee will meet on Tuesday./The board gathers on Friday./The staff are due on Monday."},
		},
		{
			"new line sent again with a correction", "a|", "a|We leave on the first trian of the day, at six.|", "a|We leave on the first train of the day, at six.|",
			"a|We leave on the first trian train of the day, at six.|", []string{"trian train = /trian/train"},
		},
		{"rewritten and deleted", "a|old|z|", "a|b|c|z|", "a|z|", "a|b|c|z|", []string{"b|c| = old|/b|c|/"}},
		{"rival lines", "a|old|z|", "a|b|c|z|", "a|x|y|z|", "a|b|c|x|y|z|", []string{"b|c|x|y| = old|/b|c|/x|y|"}},
		{"edit in a deleted sentence", "Go. It is late.|", "Go.|", "Go. It is early.|", "Go. It is early.|", []string{" It is early. =  It is late.// It is early."}},
		{"edit among deleted lines", "a|b b|c c|d d|", "a|b b|c x|d d|", "a|", "a|c x|", []string{"c x| = c c|/c x|/"}},
		{"word before a deleted line", "a|b|", "a|", "a|x b|", "a|x b|", []string{"x b| = b|//x b|"}},
		{"edit in a deleted row", "a|" + row("r", "b", "c d"), "a|", "a|" + row("r", "b", "c x"), "a|" + row("r", "b", "c x"), []string{"b|c x| = b|c d|//b|c x|"}},
		{
			"new cell in a deleted row", row("a", "a", "1") + row("b", "b", "2"), row("a", "a", "1"), row("a", "a", "1", "x") + row("b", "b", "2", "y"),
			row("a", "a", "1", "x") + row("b", "b", "2", "y"), []string{"b|2|y| = b|2|//b|2|y|"},
		},
		{"rival embeds", "[image=a]|", "[image=b]|", "[image=c]|", "[image=b] [image=c]|", []string{"\uFFFC \uFFFC" + ` = {"image":"a"}/{"image":"b"}/{"image":"c"}`}},
		{"two addresses, one with new words", "<link=a:x>|", "<link=b:x>|", "<link=c:y>|", "<link=c:y>|", []string{"y = a/b/c"}},
		{"moved and deleted", "x|" + rest, rest + "x|", rest, rest + "x|", []string{"x| = x|/x|/"}},
		{"deleted and moved", "x|" + rest, rest, rest + "x|", rest + "x|", []string{"x| = x|//x|"}},
		{"two addresses", "<link=a:x y>|", "<link=b:x ><link=b,bold:y>|", "<link=c:x y>|", "<link=c:x ><link=c,bold:y>|", []string{"x y = a/b/c"}},

		{"moved to two places", "x|" + rest + "y|z|", rest + "x|y|z|", rest + "y|z|x|", rest + "y|z|x|", nil},
		{"wrapped two ways", "a b c<soft-break: >d|", "a b<soft-break: >c d|", "a<soft-break: >b c x|", "a b<soft-break: >c x|", nil},
		{"two line types", "a|", "a<header:|>", "a<list:|>", "a<list:|>", nil},
		{"two new sentences", "Go.|", "Go. Now.|", "Go. Run!|", "Go. Now. Run!|", nil},
		{"two new lines", "a|", "a|from one|", "a|from two|", "a|from one|from two|", nil},
		{"two new sections", "a|", "a|On cats|Notes|They purr loudly|", "a|On dogs|Notes|They bark|", "a|On cats|Notes|They purr loudly|On dogs|Notes|They bark|", nil},
		{
			"two new rows with one label", row("a", "a", "1"), row("a", "a", "1") + row("b", "b", "2"), row("a", "a", "1") + row("b", "b", "3"),
			row("a", "a", "1") + row("b", "b", "2") + row("b-2", "b", "3"), nil,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := Merge(rich(c.base), rich(c.current), rich(c.saved), Both)
			check(t, result.Content(), c.want)
			if got := describe(result); !slices.Equal(got, c.overlaps) {
				t.Errorf("overlaps:\ngot  %q\nwant %q", got, c.overlaps)
			}
		})
	}
}

func TestOneSideWinsOnlyTheOverlaps(t *testing.T) {
	base := rich("Price: 10|Old news here|<link=a:Site>|one two|")
	current := rich("Price: 12|<link=b:Site>|first two|")
	saved := rich("Price: 20|Good news here|<link=c:Site>|one second|")
	check(t, Merge(base, current, saved, Current).Content(), "Price: 12|<link=b:Site>|first second|")
	check(t, Merge(base, current, saved, Saved).Content(), "Price: 20|Good news here|<link=c:Site>|first second|")
}

func TestCarry(t *testing.T) {
	const rest = "alpha|beta|gamma|"
	expresses := func(key string) bool {
		return slices.Contains([]string{"bold", "image", "header", "list", "indent", "table", "code-block"}, key)
	}
	for _, c := range []struct{ name, base, body, want string }{
		{"mark on kept text", "Price is <comment,bold:40>|", "Cost is 40|", "Cost is <comment:40>|"},
		{"mark on a replaced word", "Price is <comment:40> euros|", "Price is 45 pounds|", "Price is <comment:45> pounds|"},
		{"word inside a mark", "<comment:big dog>|", "big old dog too|", "<comment:big old dog> too|"},
		{"mark on moved text", "Buy <comment:milk>|" + rest, rest + "Buy milk|", rest + "Buy <comment:milk>|"},
		{"embed in a line", "Ask [mention=x] now[image=a]|", "Ask  later|", "Ask [mention=x] later|"},
		{"embed in a moved line", "Ask [mention=x]|" + rest, rest + "Ask |", rest + "Ask [mention=x]|"},
		{"embed in a deleted line", "a|Ask [mention=x]|z|", "a|z|", "a|[mention=x]|z|"},
		{"embed as a line", "a|[video=x]|z|[video=y]|", "a|new|z|", "a|[video=x]|new|z|[video=y]|"},
		{"embed as a line that showed empty", "a|[video=x]|z|", "a||z|", "a|[video=x]|z|"},
		{"embed alone", "[video=x]|", "|", "[video=x]|"},
		{"embed that the body has after all", "[video=x] a|", "[video=x] b|", "[video=x] b|"},
		{"front matter", "title: x<front-matter:|>a|", "new|a|", "title: x<front-matter:|>new|a|"},
		{"layout", "a<indent:|>b<indent:|>c<list,indent:|>", "a|b<list:|>c<list:|>", "a<indent:|>b<list:|>c<list:|>"},
		{"line type", "a<blockquote:|>b<blockquote:|>", "a|b<header:|>", "a<blockquote:|>b<header:|>"},
		{"line break shown as a new line", "Mill Lane<hard-break: >Old Town|", "Mill Lane|Old Town 2|", "Mill Lane<hard-break: >Old Town 2|"},
		{"code renamed by Quill", "a<code-block:|>", "a<code-block=plain:|>b<code-block=plain:|>", "a<code-block:|>b<code-block:|>"},
		{"row ids", row("q1", "a", "b"), row("x", "x", "b", "c") + row("y", "y", "z", "w"), row("q1", "x", "b", "c") + row("y", "y", "z", "w")},
	} {
		t.Run(c.name, func(t *testing.T) { check(t, carry(t, rich(c.base), rich(c.body), expresses), c.want) })
	}
	for _, body := range []delta.Delta{{{Insert: "Price \xff\n"}}, {{Retain: 1}}} {
		if _, err := Carry(rich("<comment:Price>|"), body, expresses); !errors.Is(err, delta.ErrInvalid) {
			t.Errorf("%v: got %v, want ErrInvalid", body, err)
		}
	}
}

func carry(t *testing.T, base, body delta.Delta, expresses func(string) bool) delta.Delta {
	t.Helper()
	carried, err := Carry(base, body, expresses)
	if err != nil {
		t.Fatal(err)
	}
	return carried
}
