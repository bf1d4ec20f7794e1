//! A temporary directory to run the program in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A room of 30 cells round a pillar that covers (3, 1) to (5, 2), and a closet of 4 cells.
pub const ROOMS: &[&str] = &["........@.", "...@@...@.", "........@.", "........@."];

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Holds [`ROOMS`] as `level.map`, and as `world.nav` in three tiles of four cells.
    pub fn with_rooms() -> Self {
        let sandbox = Self::new();
        sandbox.write_map(ROOMS);
        sandbox.succeed("bake level.map -o world.nav --tile-size 4");
        sandbox
    }

    /// Holds `world.nav`: a square of floor from `(low, low)` to `(high, high)`, in tiles of 10.
    pub fn with_square(low: f64, high: f64) -> Self {
        let sandbox = Self::new();
        let ring = [[low, low], [high, low], [high, high], [low, high], [low, low]];
        let level = serde_json::json!({ "type": "Polygon", "coordinates": [ring] });
        sandbox.write("level.geojson", level.to_string());
        sandbox.succeed("bake level.geojson -o world.nav --tile-size 10");
        sandbox
    }

    pub fn write_map(&self, rows: &[&str]) {
        let (height, width, rows) = (rows.len(), rows[0].len(), rows.join("\n"));
        let text = format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}\n");
        self.write("level.map", text);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// The program with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_navtile"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn exit_with(&self, code: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "navtile {arguments}: {stderr}");
        output
    }

    /// Standard output.
    pub fn succeed(&self, arguments: &str) -> String {
        let output = self.exit_with(0, arguments);
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(arguments)).unwrap()
    }

    /// Asserts exit code 1, no result, and a message that holds each of `words`.
    pub fn fail(&self, arguments: &str, words: &[&str]) {
        let output = self.exit_with(1, arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.stdout.is_empty());
        assert!(words.iter().all(|word| message.contains(word)), "{words:?} in {message}");
    }
}

pub fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-6, "{value} is not {expected}");
}

/// A search over unequal costs comes only near to the cheapest path.
pub fn assert_nearly_cheapest(cost: &Value, cheapest: f64) {
    let excess = cost.as_f64().unwrap() - cheapest;
    assert!((-1e-6..1e-3).contains(&excess), "{cost} is not near {cheapest}");
}
