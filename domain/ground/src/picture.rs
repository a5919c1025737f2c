//! A battle as a picture: its map, or aboard ship the units of each side.

use umpire_kernel::picture::{Colour, Edge, Field, Picture, Shape, Symbol, Tie, Token, percentage};

use super::FULL_STRENGTH;
use super::charts::TerrainId;
use super::map::Map;
use super::view::{UnitStatus, UnitView, View};
use super::wording::{soldiers, spoken};

/// The standard chart's terrain. Any other has the last colour.
const COLOURS: [(&str, Colour); 13] = [
    ("clear", "#2b3626"),
    ("rough", "#544d33"),
    ("rubble", "#55504e"),
    ("light-woods", "#386038"),
    ("heavy-woods", "#174a2a"),
    ("buildings", "#6b7080"),
    ("trench", "#6b4a2f"),
    ("hill", "#7a6a3c"),
    ("mud", "#45352a"),
    ("shallows", "#2f6378"),
    ("deep-water", "#1b3f70"),
    ("cliff", "#4a3548"),
    ("", "#5d4a70"),
];

pub(crate) fn of(view: &View) -> Picture {
    let field =
        |map: &Map| Field { edge: Edge::Hexagon { radius: map.radius.into() }, colour: colour(map.terrain) };
    let tokens = view.units.iter().map(|unit| token(unit, view.map.is_some()));
    let mut picture = Picture::of(view.map.as_ref().map(field), tokens.collect());
    if let Some(map) = &view.map {
        for feature in &map.features {
            picture.paint(
                spoken(feature.terrain),
                colour(feature.terrain),
                Shape::Hexes(feature.hexes.clone()),
            );
        }
        if !map.objectives.is_empty() {
            picture.paint("objective", "#f2c14e", Shape::Marks(map.objectives.clone()));
        }
    } else {
        picture.caption = Some(match view.sabotage.len() {
            0 => "aboard ship".to_owned(),
            raids => format!("aboard ship; megaboxes raided: {raids}"),
        });
    }
    for shell in &view.shells {
        picture.paint("shell due", "#ff9ad0", Shape::Marks(vec![shell.hex]));
    }
    view.engagements.iter().for_each(|it| picture.link(it.unit, it.target, Tie::Holds));
    for (unit, target) in view.attacks.iter().filter_map(|it| Some((it.unit, it.target?))) {
        picture.link(unit, target, Tie::Aims);
    }
    picture
}

fn colour(terrain: TerrainId) -> Colour {
    let [known @ .., (_, other)] = COLOURS;
    known.iter().find(|(id, _)| *id == terrain.as_ref()).map_or(other, |(_, colour)| colour)
}

fn token(unit: &UnitView, is_on_a_map: bool) -> Token {
    let (symbol, left) = match unit.soldiers {
        Some(count) => (Symbol::Troops, soldiers(count)),
        None => (Symbol::Vehicle, format!("hull {}", unit.hull.unwrap_or(0))),
    };
    let (note, is_faint) = match unit.status {
        UnitStatus::Destroyed | UnitStatus::SelfDestructed => ("destroyed".to_owned(), true),
        UnitStatus::Withdrawn => ("withdrawn".to_owned(), true),
        UnitStatus::Waiting => (format!("{left}, yet to beam in"), true),
        UnitStatus::OnMap | UnitStatus::Carried | UnitStatus::Aboard => (left, false),
    };
    Token {
        id: Some(unit.id),
        // On a map the bar under a unit of troops says as much, in less room.
        note: if is_on_a_map && symbol == Symbol::Troops { String::new() } else { note },
        strength: unit.soldiers.map(|count| percentage(count.into(), FULL_STRENGTH.into())),
        is_faint,
        ..Token::new(unit.side, symbol, &unit.name, unit.hex)
    }
}
