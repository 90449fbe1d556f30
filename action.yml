name: git codegraph changes
description: Fails if a change breaks a reference, and annotates each broken line.

inputs:
  base:
    description: The commit to compare HEAD with. By default that of the pull request's base, or the one before the push.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}

runs:
  using: composite
  steps:
    - id: program
      name: Look for the program
      shell: bash
      run: |
        command -v git-codegraph && exit
        cd "$GITHUB_ACTION_PATH"
        echo "source=$(find Cargo.* build.rs git-hooks src -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/codegraph/bin" >>"$GITHUB_PATH"
    - id: restored
      if: steps.program.outputs.source
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/codegraph
        key: codegraph-${{ runner.os }}-${{ runner.arch }}-${{ steps.program.outputs.source }}
    - name: Build the program
      if: steps.program.outputs.source && steps.restored.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/codegraph"
    # Saved at once, since a job that fails saves nothing at its end.
    - if: steps.program.outputs.source && steps.restored.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/codegraph
        key: ${{ steps.restored.outputs.cache-primary-key }}
    - name: Annotate what broke
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: python3 "$GITHUB_ACTION_PATH/.github/annotate" "$BASE"
