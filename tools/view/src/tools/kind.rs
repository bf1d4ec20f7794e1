//! The tools that the user can choose from.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Path,
    Obstacles,
    Tiles,
    Stream,
    Links,
    Agents,
    Floors,
}

impl Tool {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Path, "Path"),
        (Self::Obstacles, "Obstacles"),
        (Self::Tiles, "Tiles"),
        (Self::Stream, "Stream"),
        (Self::Links, "Links"),
        (Self::Agents, "Agents"),
        (Self::Floors, "Floors"),
    ];

    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Path => {
                "Click for the start. The path follows the mouse until you click the goal."
            }
            Self::Obstacles => {
                "Click to place a box. Drag to move it. Q and E turn it, and Delete removes it."
            }
            Self::Tiles => "Click a tile to unload it, and again to load it.",
            Self::Stream => "Drag the point of interest. Tiles come and go round it.",
            Self::Links => {
                "Click both ends of a link. Delete removes the one whose end is under the mouse."
            }
            Self::Agents => "Click to add an agent. Shift-click to send them all there.",
            Self::Floors => {
                "Click corners, then the first again. Drag a corner, or the middle of a side. Delete removes the corner under the mouse."
            }
        }
    }
}
