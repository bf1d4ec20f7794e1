# shellcheck shell=bash
# What the test and the benchmark share. Both work on a copy of this folder in $work, outside the
# checkout, where the package is the only one that NuGet can find.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Installs a package of conda-forge once, under the name of its program.
install_tool() {
    [[ -d $target/tools/$1/conda-meta ]] ||
        micromamba create --quiet --yes --prefix "$target/tools/$1" -c conda-forge "$2"
}

# Version 8 of the SDK holds the reference assemblies of .NET Standard 2.1, and needs no download.
if [[ $(dotnet --version 2>/dev/null) != 8.* ]]; then
    install_tool dotnet dotnet-sdk=8
    export DOTNET_ROOT=$target/tools/dotnet/lib/dotnet
    PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
export NUGET_PACKAGES=$work/packages RestoreSources=$work/feed

# Packs the library that Cargo has built, and moves into the copy.
pack() {
    local native=$work/runtimes/linux-x64/native
    [[ $(uname -m) != aarch64 ]] || native=$work/runtimes/linux-arm64/native
    mkdir -p "$native" "$work/feed"
    cp "$target/release/libnavtile_c.so" "$native"
    (cd "$root" && cp -r --parents bindings/csharp docs/csharp.md "$work")
    cd "$work/bindings/csharp" || exit
    dotnet pack Navtile -v quiet -p:Runtimes="$work/runtimes" -o "$work/feed"
}

build() { dotnet build -c Release -v quiet -clp:NoSummary "$@"; }
