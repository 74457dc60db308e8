package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// print writes a summary over the traces, and then every figure.
func (c *comparison) print(out io.Writer) {
	printHeader(out, "Work", "Descant", "Best peer", "Peer ÷ Descant", "Worst trace", "Target", "Met")
	for _, r := range c.rows {
		if s := c.summarise(r); len(s.own) > 0 {
			printLine(out, s.cells()...)
		}
	}
	fmt.Fprint(out, "\nFigures above are geometric means over the traces; those below are medians, each by the engine's best way.\n\n")

	printHeader(out, append([]string{"Work", "Trace"}, names(c.engines)...)...)
	for _, r := range c.rows {
		for _, trace := range c.traces {
			cells := make([]string, len(c.engines))
			for i, e := range c.engines {
				if f, ok := c.figures[place{r.name, trace, e.name}]; ok {
					cells[i] = f.describe(r)
				}
			}
			if strings.Join(cells, "") != "" {
				printLine(out, append([]string{r.title, trace}, cells...)...)
			}
		}
	}
}

func (f figure) describe(r row) string {
	switch {
	case f.atLeast:
		return "stopped after " + r.show(f.value)
	case f.way == "":
		return r.show(f.value)
	}
	return r.show(f.value) + " (" + f.way + ")"
}

// A summary sets Descant against the best peer on each trace, for one row.
type summary struct {
	row
	own, best, ratios []float64
	winners           []string // the peers that were best on some trace
}

func (c *comparison) summarise(r row) summary {
	s := summary{row: r}
	for _, trace := range c.traces {
		own, ok := c.figures[place{r.name, trace, descant}]
		if !ok {
			continue
		}
		s.own = append(s.own, own.value)
		best, winner := math.Inf(1), ""
		for _, e := range c.engines {
			if f, ok := c.figures[place{r.name, trace, e.name}]; ok && e.isPeer && f.value < best {
				best, winner = f.value, e.name
			}
		}
		if winner == "" {
			continue
		}
		s.best, s.ratios = append(s.best, best), append(s.ratios, best/own.value)
		if !slices.Contains(s.winners, winner) {
			s.winners = append(s.winners, winner)
		}
	}
	return s
}

func (s summary) cells() []string {
	var best, ratio, worst, target, met string
	if len(s.ratios) > 0 {
		best = s.show(geometricMean(s.best)) + ", " + strings.Join(s.winners, " or ")
		ratio, worst = showRatio(geometricMean(s.ratios)), showRatio(slices.Min(s.ratios))
	}
	switch {
	case s.limit > 0:
		worst = s.show(slices.Max(s.own))
		target, met = "at most "+s.show(s.limit), showMet(slices.Max(s.own) <= s.limit)
	case s.ratio > 0:
		target = showRatio(s.ratio)
		if len(s.ratios) > 0 {
			met = showMet(geometricMean(s.ratios) >= s.ratio)
		}
	}
	return []string{s.title, s.show(geometricMean(s.own)), best, ratio, worst, target, met}
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

func printHeader(out io.Writer, titles ...string) {
	printLine(out, titles...)
	fmt.Fprintln(out, strings.Repeat("|---", len(titles))+"|")
}

func printLine(out io.Writer, cells ...string) {
	fmt.Fprintln(out, "|", strings.Join(cells, " | "), "|")
}

func showTime(seconds float64) string { return showScaled(seconds*1e9, "ns", "µs", "ms", "s") }

func showSize(bytes float64) string { return showScaled(bytes, "B", "KB", "MB", "GB") }

func showRatio(ratio float64) string { return threeDigits(ratio) + "×" }

func showMet(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

// showScaled picks among units that are each a thousand times the one before.
func showScaled(value float64, units ...string) string {
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	return threeDigits(value) + " " + units[0]
}

func threeDigits(value float64) string {
	if value >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}
