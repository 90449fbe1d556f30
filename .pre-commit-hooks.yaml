- id: codegraph-changes
  name: git codegraph changes
  description: Refuses a commit that breaks a reference. Needs git-codegraph on the PATH.
  entry: git codegraph changes --staged --check
  language: system
  pass_filenames: false
  # A commit that only deletes files gives a hook no file, and breaks the most.
  always_run: true
