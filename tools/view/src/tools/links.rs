//! Places and removes off-mesh links.

use anyhow::Result;
use eframe::egui::Ui;
use navtile::{DVec3, OffMeshLink, OffMeshState, debug};

use super::context::{Bench, Input, Overlay};
use crate::document::Document;
use crate::gpu::Shapes;
use crate::palette;

#[derive(Default)]
pub struct Links {
    is_one_way: bool,
    /// From the first click to the mouse.
    draft: Option<[DVec3; 2]>,
}

impl Links {
    pub fn controls(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.is_one_way, "One way");
    }

    pub fn handle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let draft = self.draft.filter(|_| !input.escape);
        self.draft = draft.map(|[from, to]| [from, input.floor.unwrap_or(to)]);
        if let Some(floor) = input.click() {
            match self.draft.take() {
                None => {
                    self.draft = Some([floor; 2]);
                    bench.say("Click the other end");
                }
                Some([from, to]) => {
                    let link =
                        OffMeshLink { two_way: !self.is_one_way, ..OffMeshLink::new(from, to) };
                    bench.document.mesh.add_off_mesh_link(&link)?;
                    bench.document.is_world_unsaved = true;
                    bench.say(format!("Added a link of length {:.1}", from.distance(to)));
                }
            }
        }
        let is_chosen = |link: &OffMeshLink| {
            input.delete && [link.from, link.to].iter().any(|&end| bench.is_near(input, end))
        };
        let chosen = bench.document.mesh.off_mesh_links().filter(|(_, link)| is_chosen(link));
        let chosen = Vec::from_iter(chosen.map(|(id, link)| (id, bench.document.is_baked(link))));
        if let Some(&(id, _)) = chosen.iter().find(|(_, is_baked)| !is_baked) {
            bench.document.mesh.remove_off_mesh_link(id)?;
            bench.document.is_world_unsaved = true;
            bench.say("Removed a link");
        } else if !chosen.is_empty() {
            bench.say(
                "The bake makes this link: change Drop or Jump, or save the world and open that",
            );
        }
        Ok(())
    }

    pub fn draw(
        &self,
        document: &Document,
        overlay: &Overlay,
        shapes: &mut Shapes,
        is_active: bool,
    ) {
        for (id, link) in document.mesh.off_mesh_links() {
            let is_usable = matches!(document.mesh.off_mesh_state(id), Ok(OffMeshState::Attached));
            let colour = if is_usable { palette::link(link.area) } else { palette::IDLE_LINK };
            debug::off_mesh_link(link).into_iter().for_each(|line| shapes.line(line, 2.5, colour));
            if is_active {
                [link.from, link.to].into_iter().for_each(|end| overlay.dot(end, 4.5, colour));
            }
        }
        if let Some(ends) = self.draft.filter(|_| is_active) {
            overlay.line(&ends, 1.5, palette::LINK);
            overlay.dot(ends[0], 4.5, palette::LINK);
        }
    }
}
