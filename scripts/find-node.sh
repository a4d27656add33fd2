# shellcheck shell=bash
# Puts Node.js on the path, from conda-forge if the machine has none.

if ! type -P npm >/dev/null; then
    if ! type -P micromamba >/dev/null; then
        echo "error: the playground needs Node.js 20 or later, with npm: see https://nodejs.org" >&2
        exit 1
    fi
    node=${XDG_CACHE_HOME:-$HOME/.cache}/hlslc-tests/node
    [[ -x $node/bin/npm ]] || micromamba create --yes --quiet --prefix "$node" --channel conda-forge nodejs=22
    PATH=$node/bin:$PATH
fi
