//! The colours.

use eframe::egui::Color32;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const BACKGROUND: Color32 = rgb(0x111820);
pub const ERROR: Color32 = rgb(0x7a1f2e);
pub const LEVEL: Color32 = rgb(0x77808c);
pub const FLAT_LEVEL: Color32 = rgb(0x3a424d);
pub const EDGE: Color32 = rgb(0x23506e);
pub const WALL: Color32 = rgb(0x0a1622);
pub const DIAGONAL: Color32 = rgb(0x6fe0c8);
pub const BORDER: Color32 = rgb(0x44566a);
pub const SEAM: Color32 = rgb(0x7fb0cf);
pub const PORTAL: Color32 = rgb(0xff6b4a);
pub const OVERLAP: Color32 = rgb(0xffd166);
pub const OBSTACLE: Color32 = rgb(0xef476f);
pub const SELECTED: Color32 = rgb(0xff9db4);
pub const LINK: Color32 = rgb(0xd9a7ff);
const DROP: Color32 = rgb(0xff5fd2);
const JUMP: Color32 = rgb(0xb6ff3c);
pub const IDLE_LINK: Color32 = rgb(0x80788a);
pub const START: Color32 = rgb(0x06d6a0);
pub const GOAL: Color32 = rgb(0xff9f1c);
pub const AGENT: Color32 = rgb(0xfff3b0);

const FLOORS: [u32; 8] =
    [0x3a7ca5, 0x5fad76, 0xc9845a, 0x9a7bc8, 0xc8698f, 0x4fb8b0, 0xa9b358, 0x9aa5b8];

const AREAS: [u32; 4] = [0x6b4f1d, 0xe8d9a0, 0x2f5d34, 0x8c2f39];

/// Unlike any island's.
pub fn area(area: navtile::Area) -> Color32 {
    rgb(AREAS[usize::from(crate::solids::MUD.0.wrapping_sub(area.0)) % AREAS.len()])
}

/// Generated links have a colour for each kind.
pub fn link(area: navtile::Area) -> Color32 {
    match area {
        navtile::Area::DROP => DROP,
        navtile::Area::JUMP => JUMP,
        _ => LINK,
    }
}

/// Number 0 has the first colour to itself; the others share the rest.
pub fn floor(number: usize) -> Color32 {
    rgb(FLOORS[number.checked_sub(1).map_or(0, |rest| 1 + rest % (FLOORS.len() - 1))])
}
