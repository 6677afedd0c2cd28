name: specc
description: Check training specs on a pull request, or compile and commit them on the main branch.
inputs:
  command:
    description: >-
      `check` annotates findings and puts the plan into the summary; check out with `fetch-depth: 0` for it.
      `compile` commits generated/ to the branch, and needs `contents: write`. For a protected branch,
      check out with a deploy key that may bypass its rules.
    required: true
  directory:
    description: The project's folder in the repository.
    default: .
  base:
    description: The commit whose jobs count as pushed, or `none`. By default, the branch that Argo CD or Flux follows.
    default: ""
  paths:
    description: What `check` validates, with spaces between. `.` adds the hand-written jobs. By default, only the specs.
    default: ""
runs:
  using: composite
  steps:
    - name: Install specc
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
      run: |
        if [ "$COMMAND" != check ] && [ "$COMMAND" != compile ]; then
          echo "::error::command must be check or compile"
          exit 2
        fi
        python3 -m venv "$RUNNER_TEMP/specc"
        "$RUNNER_TEMP/specc/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Validate and plan
      if: inputs.command == 'check'
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        BASE: ${{ inputs.base }}
        PATHS: ${{ inputs.paths }}
      run: |
        read -ra checked <<<"${PATHS//$'\n'/ }"
        status=0
        "$RUNNER_TEMP/specc/bin/specc" validate ${BASE:+"--base=$BASE"} --format github -- "${checked[@]}" || status=$?
        "$RUNNER_TEMP/specc/bin/specc" plan ${BASE:+"--base=$BASE"} --format markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
        exit "$status"

    - name: Compile and commit
      if: inputs.command == 'compile'
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        if [[ $GITHUB_REF != refs/heads/* ]]; then
          echo "::error::compile commits to a branch, so run it on a push to one"
          exit 2
        fi
        tracking=refs/remotes/origin/${GITHUB_REF#refs/heads/}
        # Always from the branch's tip, and never forced: if another merge gets in first, compile again on top of it.
        for pause in 0 1 2 4 8; do
          sleep "$pause"
          git fetch --quiet origin "+$GITHUB_REF:$tracking"
          git reset --quiet --hard "$tracking"
          git submodule update --quiet --recursive
          "$RUNNER_TEMP/specc/bin/specc" compile ${BASE:+"--base=$BASE"}
          mkdir -p generated
          git add --all -- generated
          if git diff --cached --quiet; then
            exit 0
          fi
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message 'Compile the specs'
          if answer=$(git push --quiet origin "HEAD:$GITHUB_REF" 2>&1); then
            exit 0
          fi
          echo "$answer" >&2
          # GitHub's codes for a protected branch and for a ruleset. Another try would get the same answer.
          if [[ $answer == *GH006* || $answer == *GH013* ]]; then
            echo "::error::the rules of ${GITHUB_REF#refs/heads/} refuse this push, so no new job starts." \
              "Add a deploy key with write access, put its private half into the secret SPECC_DEPLOY_KEY," \
              "give that secret to actions/checkout as ssh-key, and add Deploy keys to the ruleset's bypass list."
            exit 1
          fi
        done
        echo "::error::could not push generated/ in five tries; git's reason is above"
        exit 1
