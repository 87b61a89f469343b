name: Effective Context
description: Checks Claude Code's instruction files and token budgets, and shows how a change affects context.
branding:
  icon: layers
  color: purple

inputs:
  directory:
    description: The directory to check, relative to the workspace.
    default: .
  base:
    description: >-
      The revision to compare with in the job summary, as for `effective-context diff`. The default is the base of the
      pull request, or the commit before the push. An empty value omits the comparison.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  upload-sarif:
    description: 'Whether to upload the findings to code scanning. This needs the permission `security-events: write`.'
    default: 'true'
  node-version:
    description: The Node.js version to install. An empty value uses the job's own, which must be 26 or later.
    default: '26'

outputs:
  sarif-file:
    description: The absolute path of the SARIF file.
    value: ${{ steps.sarif.outputs.file }}

# Inputs reach the scripts only through `env`, so that no value is run as shell code.
runs:
  using: composite
  steps:
    - name: Set up Node.js
      if: inputs.node-version != ''
      uses: actions/setup-node@v7
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false

    - name: Build Effective Context
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        node scripts/install.js
        node scripts/build.ts

    - name: Compare the context with the base
      id: diff
      if: inputs.base != ''
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
      run: |
        # The first push of a branch has no earlier commit.
        if [[ $BASE =~ ^0+$ ]]; then exit 0; fi
        cd -- "$DIRECTORY"
        if [[ $BASE =~ ^[0-9a-f]{40,64}$ ]] && ! git cat-file -e "$BASE" 2>/dev/null; then
          fetch=(git fetch --quiet --no-tags)
          if [[ $(git rev-parse --is-shallow-repository) == true ]]; then fetch+=(--depth=1); fi
          # If the fetch fails, diff reports the missing revision.
          "${fetch[@]}" origin "$BASE" || true
        fi
        # Exit code 1 means added findings, which the last step reports.
        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.js" diff --format markdown -- "$BASE" >> "$GITHUB_STEP_SUMMARY" || status=$?
        if ((status > 1)); then echo '::warning::Cannot compare the context with the base revision. The log has the cause.'; fi

    - name: Write the SARIF file
      id: sarif
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
      run: |
        file="$RUNNER_TEMP/effective-context.sarif"
        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.js" check --format sarif -- "$DIRECTORY" > "$file" || status=$?
        if ((status > 1)); then exit "$status"; fi
        echo "file=$file" >> "$GITHUB_OUTPUT"

    - name: Upload the SARIF file
      if: inputs.upload-sarif == 'true'
      # Not every repository has code scanning, and the check must still run.
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.sarif.outputs.file }}
        category: effective-context/${{ inputs.directory }}

    - name: Check the instructions
      id: check
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
      run: |
        # Findings quote the repository's text, which the runner must not read as workflow commands.
        token=$(node --print 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        trap 'echo "::$token::"' EXIT
        node "$GITHUB_ACTION_PATH/dist/cli.js" check -- "$DIRECTORY"
