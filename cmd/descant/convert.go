package main

type convertCommand struct {
	File string `arg:"" help:"The file to read, or - for standard input."`
	inputFlags
	outputFlags
}

func (*convertCommand) Help() string {
	return `Examples:

  descant convert article.md
  descant convert article.md --standalone -o article.html
  descant convert pasted.html --to markdown
  descant convert article.md -o article.descant
  cat body.json | descant convert - --from delta --to text`
}

func (c *convertCommand) Run(std streams) error {
	to, err := c.format()
	if err != nil {
		return err
	}
	in, err := c.read(std, c.File)
	if err != nil {
		return err
	}
	if to == stored {
		doc, err := in.document()
		if err != nil {
			return err
		}
		return c.write(std, doc)
	}
	content, err := in.content()
	if err != nil {
		return err
	}
	return c.writeContent(std, content)
}
