- id: effective-context
  name: Effective Context
  description: Checks Claude Code's instruction files and token budgets.
  entry: effective-context check --quiet
  language: node
  # Renaming or deleting any file can break a rule's `paths` or an import.
  always_run: true
  pass_filenames: false
