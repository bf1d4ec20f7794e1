//! Rewrites the structs that csbindgen emits. Each stays blittable, so that no call copies it.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::{pattern, public_name};

pub struct Struct {
    docs: String,
    pub name: String,
    fields: Vec<Field>,
}

struct Field {
    docs: String,
    kind: String,
    name: String,
}

impl Struct {
    pub fn parse(docs: &str, name: &str, body: &str) -> Self {
        let field = pattern(r"(?m)((?:^ +///.*\n)*).*public (.+) @?(\w+);\n");
        let fields = field.captures_iter(body).map(|found| {
            let kind = match (&found[2], &found[3]) {
                ("uint", "state") => "DoorState",
                ("uint", "movement") => "Movement",
                (kind, _) => kind,
            };
            Field { docs: reword(&found[1]), kind: kind.to_owned(), name: found[3].to_owned() }
        });
        Self { docs: reword(docs), name: name.to_owned(), fields: fields.collect() }
    }

    pub fn is_handle(&self) -> bool {
        self.fields.is_empty()
    }

    fn is_options(&self) -> bool {
        self.name.ends_with("Options")
    }

    /// Whether users can have the struct as it is: it holds no pointer and needs no defaults.
    pub fn is_plain(&self, all: &[Self]) -> bool {
        !self.is_options() && self.fields.iter().all(|field| field.is_plain(all))
    }

    pub fn emit(&self, all: &[Self]) -> String {
        if self.is_handle() {
            String::new()
        } else if self.is_plain(all) {
            self.public_struct()
        } else if self.is_options() {
            self.internal_struct() + "\n" + &self.options_class(all)
        } else {
            self.internal_struct()
        }
    }

    fn internal_struct(&self) -> String {
        let fields =
            self.fields.iter().map(|it| format!("        public {} @{};\n", it.stored(), it.name));
        declare("", &format!("internal unsafe struct {}", self.name), fields)
    }

    fn public_struct(&self) -> String {
        // Its hidden fields must agree with the others, so such a struct is only ever copied.
        let access = if self.fields.iter().any(Field::is_hidden) { "readonly " } else { "" };
        let fields = self.fields.iter().map(|field| {
            let Field { docs, kind, name } = field;
            let mut shown = name.to_upper_camel_case();
            if shown == public_name(&self.name) {
                // C# forbids a member the name of its type.
                shown.insert_str(0, "Original");
            }
            if field.is_hidden() {
                format!("        private readonly {} {name};\n", field.stored())
            } else if kind == "bool" || kind == "nuint" {
                format!("        private {} {name};\n{}", field.stored(), field.property(name))
            } else {
                format!("{docs}        public {access}{kind} {shown};\n")
            }
        });
        let name = &self.name;
        let is_key = name.ends_with("Id") || name.ends_with("Coord") || name.contains("Vec");
        let base = if is_key { format!(" : IEquatable<{name}>") } else { String::new() };
        declare(
            &format!("{}    [StructLayout(LayoutKind.Sequential)]\n", self.docs),
            &format!("public partial struct {name}{base}"),
            fields.chain(is_key.then(|| self.equality())),
        )
    }

    /// The equality that C# derives by itself would box both sides.
    fn equality(&self) -> String {
        let name = &self.name;
        let shown = self.fields.iter().filter(|field| !field.is_hidden());
        let fields = Vec::from_iter(shown.map(|field| field.name.to_upper_camel_case()));
        let tests = Vec::from_iter(fields.iter().map(|it| format!("{it}.Equals(other.{it})")));
        let (tests, fields) = (tests.join(" && "), fields.join(", "));
        [
            format!("readonly bool Equals({name} other) => {tests}"),
            format!("readonly override bool Equals(object obj) => obj is {name} it && Equals(it)"),
            format!("readonly override int GetHashCode() => HashCode.Combine({fields})"),
            format!("static bool operator ==({name} left, {name} right) => left.Equals(right)"),
            format!("static bool operator !=({name} left, {name} right) => !left.Equals(right)"),
        ]
        .map(|member| format!("        /// <inheritdoc/>\n        public {member};\n"))
        .concat()
    }

    /// Options are a class, because a new struct of C# 9 holds zeros and not the defaults.
    fn options_class(&self, all: &[Self]) -> String {
        let name = public_name(&self.name);
        let default = format!("Native.nt_default_{}()", name.to_snake_case());
        let raw = format!("        internal {} Raw = {default};\n", self.name);
        let shown =
            self.fields.iter().filter(|it| it.is_plain(all) && !it.name.ends_with("_count"));
        let properties = shown.map(|field| field.property(&format!("Raw.@{}", field.name)));
        let head = format!("public sealed partial class {name}");
        declare(&self.docs, &head, [raw].into_iter().chain(properties))
    }
}

impl Field {
    fn is_plain(&self, all: &[Struct]) -> bool {
        !self.kind.contains('*') && all.iter().all(|it| it.name != self.kind || it.is_plain(all))
    }

    fn is_hidden(&self) -> bool {
        self.docs.contains("For navtile's own use")
    }

    /// A `bool` field would make its struct one that the runtime marshals.
    fn stored(&self) -> &str {
        if self.kind == "bool" { "byte" } else { &self.kind }
    }

    /// A property with the type that C# expects, whose value is kept in `place`.
    fn property(&self, place: &str) -> String {
        let name = self.name.to_upper_camel_case();
        let size = format!("Native.Size(value, nameof({name}))");
        let (kind, get, set) = match self.kind.as_str() {
            "bool" => ("bool", format!("{place} != 0"), "Convert.ToByte(value)"),
            "nuint" if name == "Memory" => ("long", format!("(long){place}"), size.as_str()),
            "nuint" => ("int", format!("(int){place}"), size.as_str()),
            kind => (kind, place.to_owned(), "value"),
        };
        let docs = &self.docs;
        format!("{docs}        public {kind} {name} {{ get => {get}; set => {place} = {set}; }}\n")
    }
}

fn declare(preamble: &str, head: &str, members: impl Iterator<Item = String>) -> String {
    format!("{preamble}    {head}\n    {{\n{}    }}\n", String::from_iter(members))
}

/// Takes out of a comment what holds only in C.
fn reword(docs: &str) -> String {
    let docs = pattern(r" Start from `nt_default_[^.]*\.").replace_all(docs, "");
    let docs = pattern(r"One of `NT_DOOR_\*`").replace_all(&docs, "Open, shut or locked");
    docs.replace("One of `NT_MOVEMENT_*`", "Who moves it")
        .replace("`NT_AUTO`", "<see cref=\"Library.Auto\"/>")
}
