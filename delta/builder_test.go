package delta_test

import (
	"slices"
	"testing"

	"github.com/descant-text/descant/delta"
)

func TestResetForgetsWhatWasAddedAndOutgrowsItsRoom(t *testing.T) {
	var b delta.Builder
	b.Insert("old ", delta.Attributes{})
	b.Insert("text", delta.Attributes{})
	b.Delete(3)

	room := make(delta.Delta, 1)
	b.Reset(room)
	b.Insert("new", delta.Attributes{})
	if room[0].Insert != "new" {
		t.Errorf("the room holds %v, want the first op", room)
	}
	b.Delete(1)
	if got, want := b.Delta(), (delta.Delta{{Insert: "new"}, {Delete: 1}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
