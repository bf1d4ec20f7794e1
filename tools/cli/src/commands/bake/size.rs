//! One size of agent, as `--agent` gives it.

use navtile::BakeOptions;

#[derive(Clone, Copy)]
pub struct AgentSize {
    radius: f64,
    height: Option<f64>,
    climb: Option<f64>,
}

impl AgentSize {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let advice = "give a radius, and perhaps a height and a climb, as in 0.4 or 1.2,3,0.8";
        let numbers = text.split(',').map(|part| part.trim().parse().map_err(|_| advice));
        match numbers.collect::<Result<Vec<f64>, _>>()?[..] {
            [radius, ref rest @ ..] if rest.len() <= 2 => {
                Ok(Self { radius, height: rest.first().copied(), climb: rest.get(1).copied() })
            }
            _ => Err(advice),
        }
    }

    /// The options of this size, which takes what it leaves out from the `common` ones.
    pub fn over(self, common: &BakeOptions) -> BakeOptions {
        BakeOptions {
            radius: Some(self.radius),
            height: self.height.or(common.height),
            climb: self.climb.or(common.climb),
            ..*common
        }
    }
}
