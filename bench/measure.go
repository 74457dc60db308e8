package main

import (
	"slices"
	"time"
)

// A budget is how long to repeat one measurement.
type budget time.Duration

// Slow work may take patience times its budget to reach minRounds.
const (
	minRounds = 5
	patience  = 5
)

// repeat calls round at least once, and until the budget is spent or it fails.
func (b budget) repeat(round func() error) error {
	start := time.Now()
	for n := 1; ; n++ {
		if err := round(); err != nil {
			return err
		}
		limit := time.Duration(b)
		if n < minRounds {
			limit *= patience
		}
		if time.Since(start) >= limit {
			return nil
		}
	}
}

// samples are the measurements of one thing, in seconds or bytes.
type samples []float64

// time adds the time that work takes. No collection is forced beforehand, so
// work pays for its garbage as it would in a server.
func (s *samples) time(work func() error) error {
	start := time.Now()
	err := work()
	*s = append(*s, time.Since(start).Seconds())
	return err
}

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}
