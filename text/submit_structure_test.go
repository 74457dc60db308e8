package text_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// A mergeCase is two Markdown saves from one base, where ¶ is a blank line.
type mergeCase struct {
	name, base, a, b string
	want, reversed   string // reversed is set if the order of the saves shows
	overlaps         int
}

func checkMerges(t *testing.T, cases []mergeCase) {
	t.Helper()
	source := strings.NewReplacer("¶", "\n\n").Replace
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for _, order := range [][3]string{{c.a, c.b, c.want}, {c.b, c.a, cmp.Or(c.reversed, c.want)}} {
				doc, base := imported(source(c.base))
				got(doc.Submit(base, markdown(source(order[0]))))
				saved := got(doc.Submit(base, markdown(source(order[1]))))
				var merged, want strings.Builder
				do(render.Markdown(&merged, doc.Delta()), render.Markdown(&want, markdown(source(order[2]))))
				equal(t, "content", merged.String(), want.String())
				equal(t, "overlaps", len(saved.Overlaps), c.overlaps)
			}
		})
	}
}

func TestSavesFormNoValueThatNobodyTyped(t *testing.T) {
	checkMerges(t, []mergeCase{
		{"time", "At 9:30.", "At 10:30.", "At 9:45.", "At 10:30 9:45.", "At 9:45 10:30.", 1},
		{"date", "2024-01-31", "2025-02-31", "2024-01-30", "2025-02-31 2024-01-30", "2024-01-30 2025-02-31", 1},
		{"sign", "It is 10 out.", "It is -10 out.", "It is 20 out.", "It is -10 20 out.", "It is 20 -10 out.", 1},
		{"currency", "Only $10.", "Only €10.", "Only $12.", "Only €10 $12.", "Only $12 €10.", 1},
		{"whole rivals", "Only $10.", "Only $12.", "Only $20.", "Only $12 $20.", "Only $20 $12.", 1},
		{"hyphen", "well-known", "little-known", "well-liked", "little-known well-liked", "well-liked little-known", 1},
		{"operator", "a < b", "a <= b", "a > b", "a <= > b", "a > <= b", 1},
		{"ideographs that touch", "去北京。", "去南京。", "去北海。", "去南京 北海。", "去北海 南京。", 1},
		{"ideographs apart", "明天去北京。", "后天去北京。", "明天去上海。", "后天去上海。", "", 0},
		{"punctuation after a word", "Go today.", "Go tomorrow.", "Go today!", "Go tomorrow!", "", 0},
		{"quotes around a word", "Go today.", "Go tomorrow.", "Go “today”.", "Go “tomorrow”.", "", 0},
		{"a part changed by both", "At 9:30.", "At 10:30.", "At 10:45.", "At 10:45.", "", 0},
	})
}

func TestSavesReportWhatIsInDispute(t *testing.T) {
	checkMerges(t, []mergeCase{
		{"two stops", "Go", "Go.", "Go!", "Go. !", "Go! .", 1},
		{"two clauses", "Hi.", "Hi, you.", "Hi, all.", "Hi, you, all.", "Hi, all, you.", 1},
		{"drafts of a sentence", "Hi.", "Hi. We are open.", "Hi. We are open now.", "Hi. We are open. We are open now.", "Hi. We are open now. We are open.", 1},
		{"link removed and changed", "[docs](/a)", "docs", "[docs](/c)", "[docs](/c)", "docs", 1},
		{
			"one field twice", "---\na: 1\n---\nText", "---\na: 1\nb: 2\n---\nText", "---\na: 1\nb: 3\n---\nText",
			"---\na: 1\nb: 2\nb: 3\n---\nText", "---\na: 1\nb: 3\nb: 2\n---\nText", 1,
		},
	})
}

func TestSavesKeepBlocksInOnePiece(t *testing.T) {
	const (
		table = "|a|b|\n|-|-|\n|x|1|"
		prose = "One here.¶Two here.¶Three here.¶"
	)
	code := func(lines string) string { return "```\n" + lines + "\n```" }
	checkMerges(t, []mergeCase{
		{"item and paragraph", "- a", "- a¶End.", "- a\n- b", "- a\n- b¶End.", "", 0},
		{"paragraph and first item", "Hi¶- b", "Hi¶Read:¶- b", "Hi¶- a\n- b", "Hi¶Read:¶- a\n- b", "", 0},
		{"row and paragraph", table, table + "¶End.", table + "\n|y|2|", table + "\n|y|2|¶End.", "", 0},
		{"code and paragraph", code("x"), code("x") + "¶End.", code("x\ny"), code("x\ny") + "¶End.", "", 0},
		{"child and sibling", "- a\n- z", "- a\n- b\n- z", "- a\n  - c\n- z", "- a\n  - c\n- b\n- z", "", 0},
		{"paragraph and section", "# A¶one", "# A¶one¶# B¶new", "# A¶one¶more", "# A¶one¶more¶# B¶new", "", 0},
		{"between joined paragraphs", "One is here.¶Two is there.", "One is here. Two is there.", "One is here.¶# New¶Two is there.", "One is here.¶# New¶Two is there.", "", 0},
		{"new task", "- [ ] a\n- [ ] b", "- [x] a\n- [x] b", "- [ ] a\n- [ ] b\n- [ ] c", "- [x] a\n- [x] b\n- [ ] c", "", 0},

		{"moved sections", "# A¶one¶# B¶two", "# B¶two¶# A¶one", "# A¶one¶more¶# B¶two¶extra", "# B¶two¶extra¶# A¶one¶more", "", 0},
		{"moved parent", "- a\n  - b\n- c\n  - d", "- c\n  - d\n- a\n  - b", "- a\n  - b\n  - e\n- c\n  - d", "- c\n  - d\n- a\n  - b\n  - e", "", 0},
		{"moved item", "- a\n- b\n- c", "- c\n- a\n- b", "- a\n- b\n- c\n- d", "- c\n- a\n- b\n- d", "", 0},
		{"moved list", prose + "- b\n- c", "- b\n- c¶" + prose, prose + "- a\n- b\n- c\n- d", "- a\n- b\n- c\n- d¶" + prose, "", 0},
		{"moved table", prose + table, table + "¶" + prose, prose + table + "\n|y|2|", table + "\n|y|2|¶" + prose, "", 0},
		{"moved past a list", "Hi.¶- a\n- b", "- a\n- b¶Hi.", "Hi.¶- a\n- b\n- c", "- a\n- b\n- c¶Hi.", "", 0},

		{"edit in a deleted table", table + "¶End", "End", "|a|b|\n|-|-|\n|x|5|¶End", "|a|b|\n|-|-|\n|x|5|¶End", "", 1},
		{"row after a deleted table", table + "¶End", "End", table + "\n|y|2|¶End", table + "\n|y|2|¶End", "", 1},
		{"line before deleted code", "Hi¶" + code("y\nz"), "Hi", "Hi¶" + code("x\ny\nz"), "Hi¶" + code("x\ny\nz"), "", 1},
		{"line after a deleted line", code("x\ny"), code("x"), code("x\ny\nz"), code("x\nz"), "", 0},
		{"edit in a deleted column", "|a|b|c|\n|-|-|-|\n|x|1|p|", "|a|c|\n|-|-|\n|x|p|", "|a|b|c|\n|-|-|-|\n|x|9|p|", "|a|c||\n|-|-|-|\n|x|p|9|", "", 1},
		{"edit in deleted front matter", "---\na: 1\n---\nText", "Text", "---\na: 2\n---\nText", "---\na: 2\n---\nText", "", 1},
		{"edit in deleted HTML", "Hi¶<div>\nx y\n</div>", "Hi", "Hi¶<div>\nx z\n</div>", "Hi¶<div>\nx z\n</div>", "", 1},
		{
			"two front matters", "Text", "---\ntitle: A fairly long title\n---\nText", "---\ntags: [b, c, d, e, f, g]\n---\nText",
			"---\ntitle: A fairly long title\ntags: [b, c, d, e, f, g]\n---\nText", "---\ntags: [b, c, d, e, f, g]\ntitle: A fairly long title\n---\nText", 0,
		},
	})
}

func TestSavesLeaveNoStraySpace(t *testing.T) {
	checkMerges(t, []mergeCase{
		{"joined to a deleted paragraph", "One is here.¶Two is there.¶End.", "One is here. Two is there.¶End.", "One is here.¶End.", "One is here.¶End.", "", 0},
		{"added to an emptied line", "Only text.", "", "Only text. More.", "More.", "", 0},
	})
}

func TestCommentFollowsAMovedSentence(t *testing.T) {
	for _, body := range []string{
		"The second part stays right here. Price is 40 euros.\n\nEnd.",
		"The second part stays right here.\n\nEnd. Price is 40 euros.",
	} {
		doc, _ := imported("Price is 40 euros. The second part stays right here.\n\nEnd.")
		do(doc.Mark(9, 11, "comment:a", true))
		base, content := doc.Version(), markdown(body)
		saved, err := doc.Submit(base, content, text.WithExpressible(render.MarkdownHolds))
		do(err)
		equal(t, "overlaps", len(saved.Overlaps), 0)
		want, _ := imported(body)
		at := strings.Index(want.String(), "40")
		do(want.Mark(at, at+2, "comment:a", true))
		same(t, "content", doc.Delta(), want.Delta())
	}
}

func TestHistoryTellsARepairFromItsSave(t *testing.T) {
	doc, base := imported("Price: 10")
	got(doc.Submit(base, markdown("Price: 12")))
	got(doc.Submit(base, markdown("Price: 20"), text.WithAuthor("editor"), text.WithMessage("Raise")))
	var messages []string
	for _, change := range doc.History() {
		if change.Author == "editor" {
			messages = append(messages, change.Message)
		}
	}
	equal(t, "messages", messages, []string{"Raise", "Merge with changes made meanwhile"})
}
