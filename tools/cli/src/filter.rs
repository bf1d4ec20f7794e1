//! A query's filter, from a line of `run` or from the options of `path`.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use navtile::{Area, DoorState, Filter};
use serde::Deserialize;
use serde_json::Value;

/// The fields that every query takes. They are checked here, since serde's errors name no field.
#[derive(Deserialize)]
pub struct FilterFields {
    exclude: Option<Value>,
    costs: Option<Value>,
    keys: Option<Value>,
    /// The size of agent, which chooses the mesh that the filter applies to.
    pub size: Option<Value>,
}

impl FilterFields {
    pub fn to_filter(&self) -> Result<Filter> {
        let mut options = FilterOptions::default();
        if let Some(exclude) = &self.exclude {
            options.exclude = excluded_areas(exclude).context(r#"bad "exclude""#)?;
        }
        if let Some(costs) = &self.costs {
            options.costs = area_costs(costs).context(r#"bad "costs""#)?;
        }
        if let Some(keys) = &self.keys {
            options.keys = held_keys(keys).context(r#"bad "keys""#)?;
        }
        options.to_filter()
    }
}

fn excluded_areas(list: &Value) -> Result<Vec<Area>> {
    let list = list.as_array().context("it must be a list of area ids, such as [2,7]")?;
    list.iter().map(|id| parse_area(&id.to_string())).collect()
}

fn held_keys(list: &Value) -> Result<Vec<u16>> {
    let list = list.as_array().context("it must be a list of keys, such as [2,7]")?;
    list.iter().map(|key| parse_key(&key.to_string())).collect()
}

fn area_costs(table: &Value) -> Result<Vec<AreaCost>> {
    let table = table.as_object().context(r#"it must map area ids to costs, as {"1":3.0} does"#)?;
    table.iter().map(|(id, cost)| AreaCost::new(id, &cost.to_string())).collect()
}

/// The filter's options on the command line.
#[derive(Default, clap::Args)]
pub struct FilterOptions {
    /// Treat an area as a wall; may be repeated
    #[arg(long, value_name = "AREA", value_delimiter = ',', value_parser = parse_area)]
    exclude: Vec<Area>,
    /// What a unit of length costs in an area, in place of 1; may be repeated
    #[arg(long = "cost", value_name = "AREA=COST", value_parser = AreaCost::parse)]
    costs: Vec<AreaCost>,
    /// Pass the doors and links that are locked with this key; may be repeated
    #[arg(long = "key", value_name = "KEY", value_delimiter = ',', value_parser = parse_key)]
    keys: Vec<u16>,
}

impl FilterOptions {
    pub fn to_filter(&self) -> Result<Filter> {
        let filter = self.exclude.iter().copied().fold(Filter::new(), Filter::excluding);
        let filter = self.keys.iter().copied().try_fold(filter, Filter::with_key)?;
        self.costs.iter().try_fold(filter, |filter, &AreaCost { area, cost }| {
            filter.costing(area, cost).with_context(|| format!("bad cost for area {}", area.0))
        })
    }
}

#[derive(Clone)]
struct AreaCost {
    area: Area,
    cost: f64,
}

impl AreaCost {
    fn new(id: &str, cost: &str) -> Result<Self> {
        let not_a_number = |_| anyhow!("the cost of area {id} is {cost}, which is not a number");
        Ok(Self { area: parse_area(id)?, cost: cost.parse().map_err(not_a_number)? })
    }

    fn parse(text: &str) -> Result<Self> {
        let (id, cost) = text.split_once('=').context("give an area and its cost, as in 1=3.5")?;
        Self::new(id, cost)
    }
}

/// Reads a whole number. It may be written `2.0`, as some JSON writers do with every number.
pub fn parse_whole<T: FromStr>(text: &str) -> Option<T> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

pub fn parse_area(text: &str) -> Result<Area> {
    let area = parse_whole(text).map(Area);
    area.with_context(|| format!("{text} is not an area id: a whole number from 0 to 255"))
}

/// The size of agent that a line's `size` names, or else the first.
pub fn size_field(size: Option<&Value>) -> Result<usize> {
    let Some(size) = size else { return Ok(0) };
    parse_whole(&size.to_string())
        .with_context(|| format!(r#"bad "size": {size} is not a size: a whole number, from 0"#))
}

pub fn parse_key(text: &str) -> Result<u16> {
    let last = DoorState::KEYS - 1;
    let key = parse_whole(text).filter(|&key| key <= last);
    key.with_context(|| format!("{text} is not a key: a whole number from 0 to {last}"))
}
