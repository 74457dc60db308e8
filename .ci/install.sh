#!/usr/bin/env bash
# Installs the committed HEAD as a user would, with an empty module cache: once
# from a git URL, and once from a module zip. Each time, a new program runs the
# README's example, and the installed command merges the example article.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
module=github.com/descant-text/descant
version=v0.0.1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Dependencies come from this machine's download cache where it has them.
upstream=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
export GOFLAGS='-modcacherw -trimpath' GONOSUMDB=$module GOWORK=off

expect() {
	grep -qF -- "$1" <<<"$2" || { printf 'expected %s in:\n%s\n' "$1" "$2" >&2; exit 1; }
}

try() (
	export GOMODCACHE=$work/$1/modules GOBIN=$work/$1/bin
	mkdir -p "$work/$1/program" && cd "$work/$1/program"
	awk '/^```go$/ { inside = 1; next } inside && /^```$/ { exit } inside' "$repo/README.md" >main.go
	go mod init example.com/program 2>/dev/null
	go get "$module@$version" 2>"$work/log" && go mod tidy 2>"$work/log" &&
		go install "$module/cmd/descant@$version" 2>"$work/log" || { cat "$work/log" >&2; exit 1; }

	expect '<p>Opens at 10. Entry is <strong>free</strong>.</p>' "$(go run .)"
	if go list -deps . | grep -E '^database/sql$|websocket'; then
		echo "the example links SQL or WebSocket code" >&2
		exit 1
	fi
	expect "descant $version" "$("$GOBIN/descant" --version)"
	expect '<em>Saturday</em>' "$("$GOBIN/descant" merge --base "$repo"/examples/{base,ours,theirs}.md)"
	echo "installed from $1"
)

git init -q --bare "$work/origin.git"
git -C "$work/origin.git" fetch -q --update-shallow "$repo" "HEAD:refs/tags/$version"
git -C "$work/origin.git" update-ref "$(git -C "$work/origin.git" symbolic-ref HEAD)" "$version"
GOPROXY=$upstream GONOPROXY=$module GIT_CONFIG_COUNT=1 \
	GIT_CONFIG_KEY_0="url.file://$work/origin.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module" try git

versions=$work/proxy/$module/@v
mkdir -p "$versions"
echo "$version" >"$versions/list"
echo "{\"Version\": \"$version\"}" >"$versions/$version.info"
git -C "$repo" show HEAD:go.mod >"$versions/$version.mod"
git -C "$repo" archive --prefix="$module@$version/" -o "$versions/$version.zip" HEAD
GOPROXY=file://$work/proxy,$upstream try zip
