use navtile_build::ReadOptions;
use navtile_core::{Area, DVec2};
use serde_json::{Value, json};

use super::*;

/// Two levels of 40 by 32 pixels that adjoin. Each has half a cell too many in its rows.
const WHOLE: f64 = 2.0 * 40.0 * 32.0;

fn layer(name: &str, kind: &str, mut content: Value) -> Value {
    let common = json!({
        "__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 2, "__gridSize": 16, "__tilesetDefUid": 9,
    });
    content.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    content
}

fn project() -> Value {
    let level = |name: &str, x: i32, layers: Vec<Value>| json!({ "identifier": name, "worldX": x, "worldY": -8, "pxWid": 40, "pxHei": 32, "layerInstances": layers });
    let shadow = json!([{ "px": [0, 16], "t": 1 }]);
    let door = json!({ "__identifier": "Door", "__pivot": [0.5, 1], "px": [10, 20], "width": 4, "height": 6 });
    let west = vec![
        layer(
            "Grid",
            "IntGrid",
            json!({ "intGridCsv": [0, 2, 1, 0, 0, 0], "autoLayerTiles": shadow }),
        ),
        layer("Things", "Entities", json!({ "entityInstances": [door] })),
    ];
    let trees =
        json!({ "__pxTotalOffsetY": -3, "gridTiles": [{ "px": [16, 16], "t": 5, "f": 3 }] });
    let values =
        json!([{ "value": 1, "identifier": "rock" }, { "value": 2, "identifier": "water" }]);
    json!({
        "jsonVersion": "1.5.3",
        "worldLayout": "Free",
        "defs": { "layers": [{ "identifier": "Grid", "intGridValues": values }] },
        "levels": [level("West", -40, west), level("East", 0, vec![layer("Trees", "Tiles", trees)])],
    })
}

fn bake_project(project: &Value, options: &ReadOptions) -> Baked {
    bake(&[("a.ldtk", &project.to_string())], options)
}

#[test]
fn values_tiles_and_entities_block_within_levels_that_join() {
    for (name, size, blocked) in [
        ("Grid", 256.0 + 128.0, [[-23.9, -7.9], [-0.1, 7.9]]),
        ("Grid/rock", 128.0, [[-7.9, -7.9], [-0.1, 7.9]]),
        ("Trees", 256.0, [[16.1, 5.1], [31.9, 20.9]]),
        ("Things", 24.0, [[-31.9, 6.1], [-28.1, 11.9]]),
        ("Things/Door", 24.0, [[-31.9, 6.1], [-28.1, 11.9]]),
    ] {
        let baked = bake_project(&project(), &walls(&[name]));
        assert_floor(&baked, WHOLE - size, &blocked);
        assert!(baked.joins(DVec2::new(-39.0, 1.0), DVec2::new(39.0, 1.0)));
    }
    let options = with_areas(walls(&["Grid/rock"]), &[("Grid/water", 3), ("Trees", 1)]);
    let baked = bake_project(&project(), &options);
    assert_eq!([3, 1].map(|id| baked.size_of(Area(id))), [256.0; 2]);
}

#[test]
fn without_named_walls_tags_custom_data_and_fields_block() {
    let text = project().to_string();
    assert_refused(&[("a.ldtk", &text)], &walls(&[]), "the level has \"Grid\", \"Grid/rock\"");
    for set in [
        json!({ "uid": 9, "enumTags": [{ "enumValueId": "Solid", "tileIds": [5] }] }),
        json!({ "uid": 9, "customData": [{ "tileId": 5, "data": "{\"collides\": true}" }, { "tileId": 1, "data": "x" }] }),
    ] {
        let mut project = project();
        project["defs"]["tilesets"] = json!([set]);
        let door = &mut project["levels"][0]["layerInstances"][1]["entityInstances"][0];
        door["fieldInstances"] = json!([{ "__identifier": "solid", "__value": true }]);
        assert_floor(&bake_project(&project, &walls(&[])), WHOLE - 256.0 - 24.0, &[[20.0, 9.0]]);
    }
}

#[test]
fn levels_in_files_of_their_own_or_in_a_world_read_the_same() {
    let options = walls(&["Grid", "Trees"]);
    let first = read(&[("a.ldtk", &project().to_string())], &options).unwrap();
    let mut split = project();
    let own_file = split["levels"][0].to_string();
    split["levels"][0]["layerInstances"] = Value::Null;
    split["levels"][0]["externalRelPath"] = "a/West.ldtkl".into();
    let files = [("maps/a.ldtk", &*split.to_string()), ("maps/a/West.ldtkl", &own_file)];
    assert!(read(&files, &options).unwrap() == first);
    assert_refused(&files[..1], &options, "West.ldtkl");

    let mut in_world = project();
    let levels = std::mem::replace(&mut in_world["levels"], json!([]));
    in_world["worlds"] =
        json!([{ "identifier": "Earth", "worldLayout": "Free", "levels": levels }]);
    assert!(read(&[("a.json", &in_world.to_string())], &options).unwrap() == first);
}

#[test]
fn linear_levels_stand_end_to_end() {
    for (layout, tree) in [("LinearHorizontal", [60.0, 20.0]), ("LinearVertical", [20.0, 52.0])] {
        let mut project = project();
        project["worldLayout"] = layout.into();
        assert_floor(&bake_project(&project, &walls(&["Trees"])), WHOLE - 256.0, &[tree]);
    }
}

#[test]
fn stacked_levels_and_several_worlds_are_refused_until_some_are_chosen() {
    let (mut stacked, mut worlds) = (project(), project());
    stacked["levels"][1]["worldX"] = (-30).into();
    stacked["levels"][1]["worldDepth"] = 1.into();
    worlds["worlds"] = json!([{ "identifier": "Moon", "levels": [worlds["levels"][1]] }]);
    for (project, cause, name) in [(stacked, "stacked", "East"), (worlds, "several worlds", "Moon")]
    {
        assert_refused(&[("a.ldtk", &project.to_string())], &walls(&["Trees"]), cause);
        let options = ReadOptions { only: vec![name.into()], ..walls(&["Trees"]) };
        assert_floor(&bake_project(&project, &options), WHOLE / 2.0 - 256.0, &[]);
    }
    let options = ReadOptions { only: vec!["North".into()], ..walls(&["Trees"]) };
    assert_refused(&[("a.ldtk", &project().to_string())], &options, "no part is named \"North\"");
    let short = project().to_string().replace("[0,2,1,", "[");
    assert_refused(&[("a.ldtk", &short)], &walls(&["Grid"]), "3 by 2 cells, but has 3 values");
}
