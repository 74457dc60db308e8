package text

// saveSettings holds the options that only Submit reads.
type saveSettings struct{}
