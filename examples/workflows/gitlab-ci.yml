# The three stages on GitLab CI, with the CLI. Keep OPENAI_API_KEY as a masked CI/CD variable.
.tiergate:
  image: node:24
  before_script:
    - npm install --allow-git=all --prefix /tmp/tiergate "github:OWNER/tiergate#v1"
    - export PATH="/tmp/tiergate/node_modules/.bin:$PATH"
  cache:
    key: tiergate
    paths: [.tiergate/cache]
    when: always
  artifacts:
    when: always
    paths: [.tiergate/run]
    reports:
      junit: .tiergate/run/junit.xml

tiergate-push:
  extends: .tiergate
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null
  script:
    - tiergate run --stage push

tiergate-pr:
  extends: .tiergate
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # The target branch's baseline, recordings and labels apply, unless the request has the approval label.
    # Only a first baseline needs no approval.
    - git fetch --depth=1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - |
      case ",$CI_MERGE_REQUEST_LABELS," in
        *,tiergate:approve,*) ;;
        *) rm -rf tiergate.labels
           for path in tiergate.baseline.jsonl tiergate.recordings tiergate.labels; do
             if git cat-file -e "FETCH_HEAD:$path"; then git checkout FETCH_HEAD -- "$path"; fi
           done ;;
      esac
    - tiergate run --stage pr

tiergate-release:
  extends: .tiergate
  rules:
    - if: $CI_COMMIT_TAG
  script:
    - tiergate run --stage release
