name: frontend-observer gate
description: Passes only if the pages match baselines that were reviewed, and posts what it found
inputs:
  trust-root:
    description: The first admin's public key, such as `ssh-ed25519 AAAA...`. Leave it out if the project has no signers
    default: ""
  base:
    description: The branch to hold the lock file against, if not the pull request's base
    default: ""
  working-directory:
    description: The folder with frontend-observer.json, in which the npm package is installed
    default: .
  token:
    description: A token that may comment on the pull request. With an empty one, only the job's summary is written
    default: ${{ github.token }}
outputs:
  reports:
    description: The folder with check.html, summary.md and junit.xml, and with evidence.zip if the branch has a change
    value: ${{ steps.gate.outputs.reports }}
runs:
  using: composite
  steps:
    - id: gate
      name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TRUST_ROOT: ${{ inputs.trust-root }}
        BASE: ${{ inputs.base }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/frontend-observer.XXXXXX")
        echo "reports=$reports" >>"$GITHUB_OUTPUT"
        flags=(--html "$reports/check.html" --markdown "$reports/summary.md" --junit "$reports/junit.xml" --bundle "$reports/evidence.zip")
        if [ -n "$TRUST_ROOT" ]; then
          printf '%s\n' "$TRUST_ROOT" >"$reports.pub"
          flags+=(--trust-root "$reports.pub")
        fi
        if [ -n "$BASE" ]; then flags+=("--base=$BASE"); fi
        npx --no -- frontend-observer gate "${flags[@]}"
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.token != '' && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORTS: ${{ steps.gate.outputs.reports }}
      run: |
        # A pull request from a fork gets a token that cannot write.
        gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file "$REPORTS/summary.md" --edit-last --create-if-none ||
          echo "::notice::The result could not be posted as a comment. It is in the job's summary."
