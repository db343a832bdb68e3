- id: looseends
  name: looseends
  description: List the lines that still rely on something that this commit removes or renames.
  entry: looseends finding pre-commit
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
