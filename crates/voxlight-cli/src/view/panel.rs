//! The controls and figures that lie over the picture.

use std::ops::RangeInclusive;

use bytesize::ByteSize;
use clap::ValueEnum;
use egui::emath::Numeric;
use egui::{Align2, CollapsingHeader, Color32, ComboBox, Grid, Slider, SliderClamping, Stroke, Ui};

use super::LEAST_SCALE;
use super::input::Tool;
use super::session::Session;
use crate::render::effects::{
    EffectOptions, Reflections, SHOWN_FOG, SHOWN_LAMP_RADIUS, SHOWN_OCCLUSION, SHOWN_SUN_DEGREES,
};
use crate::render::options::Gi;
use crate::render::timing::is_gi;
use crate::render::{Memory, Studio};

/// In points.
const MARGIN: f32 = 8.0;
const TITLE_AND_MARGINS: f32 = 64.0;
const LAMP_MARK: f32 = 6.0;

const KEYS: &[(&str, &str)] = &[
    ("W A S D, Q E", "fly; Shift is faster"),
    ("right, middle, wheel", "turn, pan, zoom"),
    ("O, Home", "orbit; the file's camera"),
    ("1 to 5", "the left button's tool"),
    ("L", "a lamp at the pointer"),
    ("G, R", "GI; the path tracer"),
    ("V, T", "next view; next quality"),
    ("F", "the pointer as gaze"),
    ("Space", "play"),
    ("P, H, Esc", "save; hide this; quit"),
];

pub fn show(ui: &Ui, session: &mut Session, studio: &Studio, memory: &Memory) {
    let screen = ui.ctx().viewport_rect();
    if session.hands.tool == Tool::Move {
        for point in
            session.world.lamps().filter_map(|(_, lamp)| session.pilot.point_of(lamp.position))
        {
            let (centre, rim) =
                (screen.lerp_inside(point.to_array()), Stroke::new(1.5, Color32::BLACK));
            ui.painter().circle(centre, LAMP_MARK, Color32::YELLOW, rim);
        }
    }
    if let Some(notice) = &session.notice {
        let area = egui::Area::new("notice".into()).interactable(false).fade_in(false);
        area.anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]).show(ui.ctx(), |ui| {
            ui.set_max_width(0.8 * screen.width());
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.label(notice));
        });
    }
    if !session.shows_panel {
        return;
    }
    window(ui, "Controls", Align2::LEFT_TOP, |ui| controls(ui, session, studio));
    window(ui, "GPU", Align2::RIGHT_TOP, |ui| figures(ui, session, memory));
}

/// As large as its contents, and scrolling where the screen is lower than that.
fn window(ui: &Ui, title: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let height = (ui.ctx().viewport_rect().height() - TITLE_AND_MARGINS).max(0.0);
    let window = egui::Window::new(title).resizable(false).default_width(0.0);
    window.anchor(corner, corner.to_sign() * -MARGIN).show(ui.ctx(), |ui| {
        let area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        area.show(ui, contents);
    });
}

fn section(ui: &mut Ui, title: &str, open: bool, rows: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title)
        .default_open(open)
        .show_unindented(ui, |ui| Grid::new(title).show(ui, rows));
}

fn row<R>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) {
    ui.label(label);
    add(ui);
    ui.end_row();
}

/// A value's name and help on the command line.
fn words(value: &impl ValueEnum) -> (String, String) {
    value.to_possible_value().map_or_else(Default::default, |value| {
        (value.get_name().into(), value.get_help().map(ToString::to_string).unwrap_or_default())
    })
}

fn choice<T: ValueEnum + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, except: Option<T>) {
    row(ui, label, |ui| {
        ComboBox::from_id_salt(label).height(f32::INFINITY).selected_text(words(value).0).show_ui(
            ui,
            |ui| {
                for option in
                    T::value_variants().iter().filter(|&option| Some(option) != except.as_ref())
                {
                    let (name, help) = words(option);
                    ui.selectable_value(value, option.clone(), name).on_hover_text(help);
                }
            },
        )
    });
}

/// It leaves a value from the command line as it is, even outside its range.
fn slider<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    Slider::new(value, range).clamping(SliderClamping::Edits)
}

/// A switch, and a slider around `usual` while it is on.
fn effect<T: Numeric>(ui: &mut Ui, label: &str, value: &mut Option<T>, usual: T) {
    let mut is_on = value.is_some();
    ui.checkbox(&mut is_on, label);
    *value = is_on.then(|| value.unwrap_or(usual));
    if let Some(value) = value {
        let [least, most] = [0.05, 20.0].map(|factor| T::from_f64(usual.to_f64() * factor));
        ui.add(slider(value, least..=most).logarithmic(true));
    }
    ui.end_row();
}

fn controls(ui: &mut Ui, session: &mut Session, studio: &Studio) {
    let Session { options, hands, world, scale, .. } = session;
    ui.horizontal(|ui| {
        for tool in Tool::value_variants() {
            let (name, help) = words(tool);
            ui.selectable_value(&mut hands.tool, *tool, name).on_hover_text(help);
        }
    });
    section(ui, "Light", true, |ui| {
        choice(ui, "GI", &mut options.gi, Some(Gi::Reference));
        choice(ui, "Quality", &mut options.detail.quality, None);
        choice(ui, "Show", &mut options.show, None);
        if let Some(gi) = studio.renderer.gi().filter(|_| options.shows_voxels()) {
            let coarsest = gi.stats().levels.saturating_sub(1);
            row(ui, "From level", |ui| ui.add(slider(&mut options.voxel_level, 0..=coarsest)));
        }
        choice(ui, "Rates", &mut options.rates.rates, None);
        row(ui, "Ground truth", |ui| ui.checkbox(&mut options.compares, "path tracer"));
    });
    section(ui, "Effects", true, |ui| effects(ui, &mut options.effects));
    section(ui, "Camera and tools", false, |ui| {
        let size = world.size();
        row(ui, "Turning", |ui| ui.checkbox(&mut hands.orbits, "orbits"));
        row(ui, "Speed", |ui| {
            ui.add(slider(&mut hands.speed, size / 2e3..=size).logarithmic(true))
        });
        let radii = size / 2e3..=size / 8.0;
        row(ui, "Brush", |ui| ui.add(slider(&mut hands.brush_radius, radii).logarithmic(true)));
        row(ui, "Exposure", |ui| ui.add(slider(&mut options.exposure, -20.0..=20.0)));
        row(ui, "", |ui| ui.checkbox(&mut options.no_auto_exposure, "fixed"));
        row(ui, "Pixels", |ui| ui.add(slider(scale, LEAST_SCALE..=1.0)));
    });
    let duration = world.stage.asset.duration();
    if duration > 0.0 {
        section(ui, "Animation", true, |ui| {
            ui.checkbox(&mut options.play, "Play");
            ui.add(slider(&mut options.time, 0.0..=duration));
        });
    }
    section(ui, "Keys", false, |ui| {
        KEYS.iter().for_each(|(keys, meaning)| row(ui, keys, |ui| ui.label(*meaning)));
    });
}

fn effects(ui: &mut Ui, effects: &mut EffectOptions) {
    let name = |choice: &Option<Reflections>| choice.map_or("as needed".into(), |it| words(&it).0);
    row(ui, "Reflections", |ui| {
        let selected = name(&effects.reflections);
        ComboBox::from_id_salt("Reflections").selected_text(selected).show_ui(ui, |ui| {
            for option in Reflections::value_variants().iter().copied().map(Some).chain([None]) {
                ui.selectable_value(&mut effects.reflections, option, name(&option));
            }
        })
    });
    effect(ui, "Occlusion", &mut effects.ao, SHOWN_OCCLUSION.into());
    effect(ui, "Soft sun", &mut effects.sun_radius, SHOWN_SUN_DEGREES);
    effect(ui, "Soft lamps", &mut effects.lamp_radius, SHOWN_LAMP_RADIUS);
    effect(ui, "Fog", &mut effects.fog, SHOWN_FOG);
}

fn figures(ui: &mut Ui, session: &Session, memory: &Memory) {
    let Session { meters, options, still_frames, .. } = session;
    let figure = |ui: &mut Ui, label: &str, text: String| row(ui, label, |ui| ui.monospace(text));
    let time = |ui: &mut Ui, label, ms: f64| figure(ui, label, format!("{ms:7.2} ms"));
    let bytes = |bytes| format!("{:>10}", ByteSize(bytes).display().si().to_string());
    Grid::new("totals").show(ui, |ui| {
        figure(ui, "Picture", format!("{:>10}", format!("{}x{}", options.size.x, options.size.y)));
        if options.traces_paths() {
            figure(ui, "Paths a pixel", format!("{still_frames:10}"));
        }
        if meters.passes().next().is_some() {
            time(
                ui,
                if session.is_resting() { "Last frame" } else { "Frame" },
                meters.sum(|_| true),
            );
            time(ui, "GI", meters.sum(is_gi));
        }
        figure(ui, "Memory", bytes(memory.total));
        figure(ui, "GI's memory", bytes(memory.gi));
    });
    section(ui, "Passes", true, |ui| meters.passes().for_each(|(label, ms)| time(ui, label, ms)));
}
