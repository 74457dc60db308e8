package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
)

// The chart's layout, in pixels.
const (
	chartWidth = 760
	plotLeft   = 250
	plotRight  = 690
	plotTop    = 56
	rowHeight  = 26
)

// chart draws each row's ratio as a bar from 1× on a logarithmic scale, so that
// a row that Descant loses points left.
func (c *comparison) chart() []byte {
	var bars []summary
	low, high := -1.0, 1.0 // powers of two
	for _, r := range c.rows {
		if s := c.summarise(r); len(s.ratios) > 0 {
			bars = append(bars, s)
			ratio := geometricMean(s.ratios)
			low, high = min(low, math.Floor(math.Log2(ratio))), max(high, math.Ceil(math.Log2(max(ratio, r.ratio))))
		}
	}
	x := func(ratio float64) float64 { return plotLeft + (plotRight-plotLeft)*(math.Log2(ratio)-low)/(high-low) }
	bottom := plotTop + rowHeight*len(bars)

	var svg bytes.Buffer
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">`, chartWidth, bottom+30)
	draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	draw(`<text x="16" y="22" font-weight="bold">How many times as fast, or as small, as the best peer</text>`)
	draw(`<text x="16" y="41" fill="#555">Geometric mean over the traces. A black tick is the target. An orange bar misses it, or loses to a peer.</text>`)
	for power := low; power <= high; power++ {
		ratio := math.Exp2(power)
		draw(`<path d="M%.1f %dV%d" stroke="#ddd"/>`, x(ratio), plotTop, bottom)
		draw(`<text x="%.1f" y="%d" text-anchor="middle" fill="#555">%s</text>`, x(ratio), bottom+18, showRatio(ratio))
	}
	for i, s := range bars {
		y, ratio, colour := plotTop+rowHeight*i, geometricMean(s.ratios), "#2b6cb0"
		if ratio < max(s.ratio, 1) {
			colour = "#dd6b20"
		}
		draw(`<text x="16" y="%d">%s</text>`, y+17, html.EscapeString(s.title))
		draw(`<path d="M%.1f %dH%.1f" stroke="%s" stroke-width="16"/>`, x(1), y+rowHeight/2, x(ratio), colour)
		if s.ratio > 0 {
			draw(`<path d="M%.1f %dv22" stroke="black" stroke-width="2"/>`, x(s.ratio), y+2)
		}
		draw(`<text x="%d" y="%d" text-anchor="end">%s</text>`, chartWidth-12, y+17, showRatio(ratio))
	}
	draw(`</svg>`)
	return svg.Bytes()
}
