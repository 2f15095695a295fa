# Copy this to .gitlab-ci.yml in the repository that holds your contracts, or include it from there.
#
# It expects a Foundry project whose package.json and package-lock.json have Lockstep as a development dependency,
# from a committed tarball or a git URL. The name "lockstep" on the npm registry is not this tool, so every call below
# is `npx --no`, which fails rather than download it.
.lockstep:
  image: node:22
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  variables:
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    key:
      files: [package-lock.json]
    paths: [.npm]
  before_script:
    - npm ci --cache .npm --prefer-offline

lockstep-build:
  extends: .lockstep
  stage: build
  timeout: 30 minutes
  script:
    - npm install --no-save --cache .npm @foundry-rs/forge@1.7.1
    # The package's own `forge` command exits with 0 even if the build fails.
    - node_modules/@foundry-rs/forge-linux-*/bin/forge build
  artifacts:
    paths: [out]
    expire_in: 1 week

# Unpack a job's artifacts into the project, and the replay commands in its reports work as printed.
lockstep-search:
  extends: .lockstep
  stage: test
  needs: [lockstep-build]
  timeout: 20 minutes
  # Raise it, up to 99, to search more.
  parallel: 4
  script:
    # Each shard of each pipeline has a seed of its own. Running a job again repeats its seed.
    - seed=$((CI_PIPELINE_ID * 100 + ${CI_NODE_INDEX:-1}))
    - results="lockstep-results/seed-$seed"
    - mkdir -p "$results"
    - >-
      npx --no -- lockstep run --artifacts out --seed "$seed" --time 300 --keep-going
      --out "$results/failures" --html "$results/report.html"
      --junit "$results/junit.xml" --cobertura "$results/coverage.xml"
  coverage: '/Coverage: \d+(?:\.\d+)?% of lines/'
  artifacts:
    when: always
    paths: [lockstep-results]
    reports:
      junit: lockstep-results/*/junit.xml
      coverage_report:
        coverage_format: cobertura
        path: lockstep-results/*/coverage.xml
