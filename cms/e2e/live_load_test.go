package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/delta"
)

// BenchmarkLiveEditors has 200 editors type about twice a second each. It
// reports the time from a keystroke to its ack, and to its showing up for
// someone who watches the same document.
func BenchmarkLiveEditors(b *testing.B) {
	const editors, duration = 200, 5 * time.Second
	body := article(b)
	for _, documents := range []int{1, 20} {
		b.Run(fmt.Sprint("documents=", documents), func(b *testing.B) {
			testenv.Each(b, func(b *testing.B, db testenv.Database) {
				root, keys := serve(b, db), &keystrokes{}
				ctx, cancel := context.WithTimeout(b.Context(), duration)
				defer cancel()
				var group errgroup.Group
				for i := range documents + editors {
					page := fmt.Sprint(root, "/docs/", i%documents)
					act := keys.typeInto
					if i < documents {
						expect(b, 201, "PUT", page, body, "Content-Type", "text/markdown")
						act = keys.watch
					}
					editor, err := testenv.Dial(b.Context(), fmt.Sprint(page, "/live?session=", i))
					check(b, err)
					group.Go(func() error {
						defer editor.CloseNow() //nolint:errcheck // the run is over
						if err := act(ctx, editor); ctx.Err() == nil {
							return err
						}
						return nil
					})
				}
				check(b, group.Wait())
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(len(keys.acked))/duration.Seconds(), "edits/s")
				for name, delays := range map[string][]time.Duration{"ack": keys.acked, "seen": keys.seen} {
					slices.Sort(delays)
					for _, p := range []int{50, 99} {
						b.ReportMetric(delays[len(delays)*p/100].Seconds()*1000, fmt.Sprintf("%s-p%d-ms", name, p))
					}
				}
			})
		})
	}
}

// keystrokes times edits. Each types a different ideograph, by which it is known.
type keystrokes struct {
	mu          sync.Mutex
	typed       []time.Time
	acked, seen []time.Duration
}

const firstKey = '一'

func (k *keystrokes) press() rune {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.typed = append(k.typed, time.Now())
	return firstKey + rune(len(k.typed)-1)
}

func (k *keystrokes) note(delays *[]time.Duration, key rune) {
	k.mu.Lock()
	defer k.mu.Unlock()
	*delays = append(*delays, time.Since(k.typed[key-firstKey]))
}

func (k *keystrokes) watch(ctx context.Context, editor testenv.Editor) error {
	for {
		m, err := editor.Next(ctx, "change")
		if err != nil {
			return err
		}
		for _, key := range m.Delta.Text() {
			if key >= firstKey && key < firstKey+20_000 {
				k.note(&k.seen, key)
			}
		}
	}
}

func (k *keystrokes) typeInto(ctx context.Context, editor testenv.Editor) error {
	var latest atomic.Value // the version last received
	acks := make(chan error, 2)
	go func() { acks <- follow(ctx, editor, &latest, acks) }()
	for at := 1 + rand.IntN(5000); ctx.Err() == nil; {
		time.Sleep(rand.N(time.Second))
		version, ready := latest.Load().(string)
		if !ready {
			continue
		}
		key := k.press()
		if err := editor.Send(ctx, testenv.Message{Type: "edit", Version: version, Delta: delta.Delta{{Retain: at}, {Insert: string(key)}}}); err != nil {
			return err
		}
		if err := <-acks; err != nil {
			return err
		}
		k.note(&k.acked, key)
		if err := editor.Send(ctx, testenv.Message{Type: "cursor", Version: latest.Load().(string), Index: at + 1}); err != nil {
			return err
		}
	}
	return nil
}

// follow reads an editor's messages. It decodes no more than it must, since
// these editors share the server's processors.
func follow(ctx context.Context, editor testenv.Editor, latest *atomic.Value, acks chan<- error) error {
	for {
		_, data, err := editor.Read(ctx)
		if err != nil {
			return err
		}
		// {"type":"ack","version":"v…
		switch fields := bytes.SplitN(data, []byte(`"`), 9); string(fields[3]) {
		case "error":
			return errors.New(string(data))
		case "change":
			latest.Store(string(fields[7]))
		case "ack":
			latest.Store(string(fields[7]))
			acks <- nil
		}
	}
}
