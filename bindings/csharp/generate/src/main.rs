//! Writes the C# declarations of the C API: `navtile-csharp C_SOURCE_FOLDER OUTPUT`.
//!
//! csbindgen translates the Rust source, with everything internal and named as in C. This program
//! then gives functions their safe handles, and makes plain values and options public with C#'s
//! names, so that no layout, default or comment is written a second time by hand.

mod structs;

use std::collections::BTreeSet;
use std::error::Error;
use std::{env, fs};

use regex::{Captures, Regex};

use crate::structs::Struct;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, source, output] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: navtile-csharp C_SOURCE_FOLDER OUTPUT".into());
    };
    let mut builder = csbindgen::Builder::default();
    for file in glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(source)))? {
        builder = builder.input_extern_file(file?);
    }
    builder
        .csharp_namespace("Navtile")
        .csharp_class_name("Native")
        .csharp_file_header("#pragma warning disable CS0649 // Only C writes some of the fields.")
        .csharp_dll_name("navtile_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_generate_const_filter(|name| name.starts_with("NT_"))
        .generate_csharp_file(output)?;
    let text = adapt(&fs::read_to_string(output)?);
    Ok(fs::write(output, text)?)
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are valid")
}

fn adapt(text: &str) -> String {
    let block = pattern(
        r"(?m)((?:^    ///.*\n)*)    \[StructLayout.*\n.* struct (\w+)\n    \{\n((?s:.*?))^    \}\n",
    );
    let structs = Vec::from_iter(
        block.captures_iter(text).map(|found| Struct::parse(&found[1], &found[2], &found[3])),
    );
    let mut each = structs.iter();
    let mut text = block
        .replace_all(text, |_: &Captures| each.next().map_or(String::new(), |it| it.emit(&structs)))
        .replace("internal enum", "public enum")
        .replace("byte* path,", "byte[] path,")
        .replace("byte* path)", "byte[] path)");

    // These calls are so short that the runtime's handling of two safe handles would show.
    for name in ["nt_query_path", "nt_query_raycast"] {
        text = text.replace(
            &format!("{name}(NtQuery* query, NtMesh* mesh"),
            &format!("{name}(IntPtr query, IntPtr mesh"),
        );
    }

    let mut public = BTreeSet::new();
    for item in &structs {
        if item.is_handle() {
            text = pass_safe_handle(&text, &item.name);
        }
        if item.is_handle() || item.is_plain(&structs) {
            public.insert(item.name.clone());
        }
    }
    public.extend(pattern(r"enum (Nt\w+)").captures_iter(&text).map(|found| found[1].to_owned()));
    let text = pattern(r"\bNt[A-Z]\w+").replace_all(&text, |found: &Captures| {
        if public.contains(&found[0]) { public_name(&found[0]) } else { &found[0] }.to_owned()
    });
    pattern(r"\n\s*\n").replace_all(text.trim_end(), "\n\n").into_owned() + "\n"
}

/// A handle that is being made or destroyed has no `SafeHandle` to stand for it.
fn pass_safe_handle(text: &str, name: &str) -> String {
    text.replace(&format!("{name}**"), "IntPtr*")
        .replace(&format!("_destroy({name}*"), "_destroy(IntPtr")
        .replace(&format!("public {name}*"), "public IntPtr")
        .replace(&format!("{name}*"), name)
}

/// Drops the prefix, and avoids the names that `System` and `UnityEngine` have taken.
fn public_name(name: &str) -> &str {
    match &name["Nt".len()..] {
        "Action" => "FollowerAction",
        "Agent" => "CrowdAgent",
        "Event" => "CrowdEvent",
        "Field" => "DistanceField",
        "Import" => "DetourImport",
        "Mesh" => "NavMesh",
        other => other,
    }
}
