.%name:
  image: python:3.12
  variables:
    SPECC_BRANCH: %branch
    SPECC_DIRECTORY: %directory
    GIT_DEPTH: "0" # the plan compares with the main branch%submodules
    GIT_AUTHOR_NAME: specc
    GIT_AUTHOR_EMAIL: specc@noreply.$CI_SERVER_HOST
    GIT_COMMITTER_NAME: specc
    GIT_COMMITTER_EMAIL: specc@noreply.$CI_SERVER_HOST
  before_script:
    - |
      source=$(mktemp -d)
      git clone --quiet %url "$source"
      git -C "$source" checkout --quiet %revision
      pip install --quiet "$source"

# It runs on the main branch too, since a merge request shows only the findings that the main branch lacks.
%name-check:
  extends: .%name
  rules:
    - if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $SPECC_BRANCH
    - if: $CI_COMMIT_BRANCH == $SPECC_BRANCH
  script:
    - |
      cd "./$SPECC_DIRECTORY"
      git fetch --quiet origin "+refs/heads/$SPECC_BRANCH:refs/remotes/origin/$SPECC_BRANCH"
      status=0
      specc validate . --format gitlab >"$CI_PROJECT_DIR/%name-findings.json" || status=$?
      # The plan is exact only on the result of the merge.
      git merge --quiet --no-edit "origin/$SPECC_BRANCH"
      git submodule update --quiet --recursive
      specc plan >"$CI_PROJECT_DIR/%name-plan.txt" || status=$?
      cat "$CI_PROJECT_DIR/%name-plan.txt"
      exit "$status"
  artifacts:
    when: always
    expose_as: %name plan
    paths: [%name-plan.txt]
    reports:
      codequality: %name-findings.json

%name-compile:
  extends: .%name
  rules:
    - if: $CI_COMMIT_BRANCH == $SPECC_BRANCH
  resource_group: %name
  script:
    - |
      cd "./$SPECC_DIRECTORY"
      # A job's own token may not push by default. SPECC_PUSH_TOKEN holds one that may, also to a protected branch.
      push() {
        if [ -z "${SPECC_PUSH_TOKEN:-}" ]; then
          git push --quiet origin "HEAD:refs/heads/$SPECC_BRANCH"
        else
          git -c credential.helper= -c "credential.helper=!printf 'password=%%s\n' \"\$SPECC_PUSH_TOKEN\"; :" \
            push --quiet "$CI_SERVER_PROTOCOL://specc@${CI_PROJECT_URL#*://}.git" "HEAD:refs/heads/$SPECC_BRANCH"
        fi
      }
      # Always from the branch's tip, and never forced: if another merge gets in first, compile again on top of it.
      tried=
      for _ in 1 2 3 4 5; do
        git fetch --quiet origin "+refs/heads/$SPECC_BRANCH:refs/remotes/origin/$SPECC_BRANCH"
        tip=$(git rev-parse "origin/$SPECC_BRANCH")
        if [ "$tip" = "$tried" ]; then
          echo "The push was refused, so no new job starts. Put an access token with the Maintainer role and the" \
            "scope write_repository into the protected variable SPECC_PUSH_TOKEN, and let it push to $SPECC_BRANCH."
          exit 1
        fi
        tried=$tip
        git reset --quiet --hard "$tip"
        git submodule update --quiet --recursive
        specc compile
        mkdir -p generated
        git add --all -- generated
        if git diff --cached --quiet; then
          exit 0
        fi
        git commit --quiet --message "Compile the specs"
        if push; then
          exit 0
        fi
      done
      echo "Other merges got in first five times, and the last one's pipeline compiles them all."
      exit 1
