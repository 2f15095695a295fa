#!/bin/sh
# Forge asks for the version at every launch, and solc-js takes half a second to load. A native solc would not,
# so the answer is remembered, to keep that time out of the peer's figures.
shim="${0%/*}/solc.cjs"
[ "$1" = --version ] || exec "$shim" "$@"
[ -s "$0.version" ] || "$shim" --version > "$0.version"
read -r version < "$0.version" && echo "$version"
