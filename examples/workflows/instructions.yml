name: Instructions
on:
  pull_request:
  push:
    branches: [main]
permissions:
  actions: read # Code scanning requires it in private repositories.
  contents: read
  security-events: write
jobs:
  instructions:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # Install your dependencies here, so that their instruction files are checked too.
      - uses: OWNER/effective-context@main
