//! Finds the merged mesh of Aurora that the polyanya crate ships with.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let metadata = cargo_metadata::MetadataCommand::new()
        .other_options(["--filter-platform".into(), std::env::var("TARGET")?])
        .exec()?;
    let polyanya = metadata.packages.iter().find(|package| package.name == "polyanya");
    let manifest = &polyanya.ok_or("polyanya is not a dependency")?.manifest_path;
    let mesh = manifest.with_file_name("meshes/v2/aurora-merged.mesh");
    println!("cargo::rustc-env=POLYANYA_AURORA_MESH={mesh}");
    println!("cargo::rerun-if-changed=Cargo.lock");
    Ok(())
}
