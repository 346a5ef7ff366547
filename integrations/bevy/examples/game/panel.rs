//! The plugin's controls. A click on a row, or its number key, takes its next choice.

use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::Clock;
use crate::house::Ember;

#[derive(Clone, Copy)]
struct Control {
    name: &'static str,
    /// The game starts with the first.
    choices: &'static [&'static str],
    apply: fn(&mut World, usize),
}

const CONTROLS: [(KeyCode, Control); 9] = [
    (
        KeyCode::Digit1,
        Control {
            name: "Lighting",
            choices: &["on", "off"],
            apply: |world, choice| set(world, (choice == 0).then(Voxlight::default)),
        },
    ),
    (
        KeyCode::Digit2,
        Control {
            name: "Quality",
            choices: &["balanced", "high", "low"],
            apply: |world, choice| {
                let quality = [Quality::Balanced, Quality::High, Quality::Low][choice];
                world.insert_resource(VoxlightSettings::from(quality));
            },
        },
    ),
    (
        KeyCode::Digit3,
        Control {
            name: "Strength",
            choices: &["1", "2", "0.5"],
            apply: |world, choice| {
                world.resource_mut::<VoxlightControls>().strength = [1.0, 2.0, 0.5][choice]
            },
        },
    ),
    (
        KeyCode::Digit4,
        Control {
            name: "Ambient floor",
            choices: &["0", "1", "5"],
            apply: |world, choice| {
                world.resource_mut::<VoxlightControls>().floor_brightness = [0.0, 1.0, 5.0][choice]
            },
        },
    ),
    (
        KeyCode::Digit5,
        Control {
            name: "Torch's bounce",
            choices: &["1", "3", "0"],
            apply: |world, choice| {
                put::<PointLight, _>(world, Some(VoxlightStrength([1.0, 3.0, 0.0][choice])))
            },
        },
    ),
    (
        KeyCode::Digit6,
        Control {
            name: "Fog",
            choices: &["off", "on"],
            apply: |world, choice| set(world, (choice == 1).then(VoxlightFog::default)),
        },
    ),
    (
        KeyCode::Digit7,
        Control {
            name: "Occlusion",
            choices: &["off", "on"],
            apply: |world, choice| set(world, (choice == 1).then(VoxlightOcclusion::default)),
        },
    ),
    (
        KeyCode::Digit8,
        Control {
            name: "View",
            choices: &["picture", "diffuse", "specular", "voxels", "levels", "radiance"],
            apply: |world, choice| {
                use VoxlightDebug::*;
                set(world, Some([Off, Diffuse, Specular, Voxels, Levels, Radiance][choice]));
            },
        },
    ),
    (
        KeyCode::Digit9,
        Control {
            name: "Skip to",
            choices: &["morning", "sunset", "night"],
            apply: |world, choice| world.resource_mut::<Clock>().hour = [9.0, 17.6, 23.0][choice],
        },
    ),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (choose, report));
}

/// Gives a component to the entities that have `Owner`, or with `None` takes it away.
fn put<Owner: Component, C: Component + Copy>(world: &mut World, component: Option<C>) {
    for owner in Vec::from_iter(world.query_filtered::<Entity, With<Owner>>().iter(world)) {
        match component {
            Some(component) => world.entity_mut(owner).insert(component),
            None => world.entity_mut(owner).remove::<C>(),
        };
    }
}

fn set<C: Component + Copy>(world: &mut World, component: Option<C>) {
    put::<Camera3d, C>(world, component);
}

#[derive(Component)]
struct Row {
    index: usize,
    choice: usize,
}

impl Row {
    fn label(&self) -> Text {
        let (_, Control { name, choices, .. }) = CONTROLS[self.index];
        Text(format!("{} {name:15}{}", self.index + 1, choices[self.choice]))
    }
}

#[derive(Component)]
struct Status;

fn spawn(mut commands: Commands) {
    let font = TextFont::from_font_size(14.0);
    let (flex_direction, align_self) = (FlexDirection::Column, AlignSelf::Start);
    let column =
        Node { flex_direction, align_self, padding: px(8).all(), row_gap: px(3), ..default() };
    commands.spawn((column, BackgroundColor(Color::BLACK.with_alpha(0.7)))).with_children(
        |panel| {
            panel.spawn((Status, Text::default(), font.clone()));
            for row in (0..CONTROLS.len()).map(|index| Row { index, choice: 0 }) {
                panel.spawn((Button, row.label(), row, font.clone()));
            }
            panel.spawn((Text::new("WASD walk, E door, T torch"), font));
        },
    );
}

fn choose(
    mut commands: Commands,
    mut rows: Query<(&mut Row, &mut Text, Ref<Interaction>)>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    for (mut row, mut text, pointer) in &mut rows {
        let (key, Control { choices, apply, .. }) = CONTROLS[row.index];
        if keys.just_pressed(key) || pointer.is_changed() && *pointer == Interaction::Pressed {
            let choice = (row.choice + 1) % choices.len();
            row.choice = choice;
            *text = row.label();
            commands.queue(move |world: &mut World| apply(world, choice));
        }
    }
}

fn report(
    mut status: Single<&mut Text, With<Status>>,
    embers: Query<(), With<Ember>>,
    clock: Res<Clock>,
) {
    let goal = match embers.count() {
        0 => "all embers found".into(),
        left => format!("embers to find: {left}"),
    };
    let minutes = (clock.hour * 60.0) as u32;
    status.set_if_neq(Text(format!("{:02}:{:02}  {goal}", minutes / 60, minutes % 60)));
}
