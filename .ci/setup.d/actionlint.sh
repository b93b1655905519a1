# actionlint checks the example workflow. This version builds with the Go 1.19 of Debian 12.
if [ ! -x .cache/actionlint/bin/actionlint ]; then
  command -v go >/dev/null || .ci/apt golang-go
  GOBIN=$PWD/.cache/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
fi
