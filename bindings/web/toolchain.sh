# shellcheck shell=bash
# Puts a Rust for WebAssembly and wasm-bindgen on the path, and installs the packages of npm.
# What the machine lacks goes under `target/tools`, once.
web=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
root=$(realpath "$web/../..")
target=$(cd "$root" && realpath -m "${CARGO_TARGET_DIR:-target}")
host_path=$PATH

if [[ ! -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]; then
    if [[ ! -d $target/tools/rust-wasm/conda-meta ]]; then
        command -v micromamba >/dev/null || {
            echo "error: run 'rustup target add wasm32-unknown-unknown', or install micromamba" >&2
            exit 1
        }
        micromamba create --quiet --yes --prefix "$target/tools/rust-wasm" -c conda-forge \
            rust=1.96 rust-std-wasm32-unknown-unknown=1.96
    fi
    PATH=$target/tools/rust-wasm/bin:$PATH
fi

bindgen=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' "$web/Cargo.toml")
if [[ ! -x $target/tools/wasm-bindgen-$bindgen/bin/wasm-bindgen ]]; then
    PATH=$host_path cargo install --quiet --locked --debug wasm-bindgen-cli --version "$bindgen" \
        --bin wasm-bindgen --root "$target/tools/wasm-bindgen-$bindgen"
fi
PATH=$web/node_modules/.bin:$target/tools/wasm-bindgen-$bindgen/bin:$PATH

[[ $web/node_modules/.package-lock.json -nt $web/package-lock.json ]] || (cd "$web" && npm ci --silent)
