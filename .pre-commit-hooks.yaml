- id: ctxline
  name: ctxline
  description: Fails when an AI agent would lose lines of its instruction files.
  entry: ctxline check
  language: python
  pass_filenames: false
  # A deleted file, or an imported one of any type, can cause a loss too.
  always_run: true
