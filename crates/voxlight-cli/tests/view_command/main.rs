//! `voxlight view` in a real window, worked with keys and pointer and judged by screenshots.
#![cfg(target_os = "linux")]

mod desktop;

use std::process::Command;

use desktop::Desktop;
use serde_json::json;
use tempfile::TempDir;

/// At 640x480, a metre in the plane of the tiles is 120 pixels.
const VIEW: &str =
    "tiles.gltf --size 640x480 --scale 0.2 --quality fast --sky 0.3,0.3,0.3 --no-auto-exposure";
const RED_TILE: [u32; 2] = [320, 240];
/// Where the red tile's shadow falls on the wall, and where it would with the sun on the left.
const SHADOW: [u32; 2] = [235, 240];
const MIRRORED_SHADOW: [u32; 2] = [405, 240];
/// Where the blue tile is at first, and after its animation's step.
const BLUE_TILE: [[u32; 2]; 2] = [[320, 60], [560, 60]];
const UNDER_PANEL: [u32; 2] = [12, 200];
const PATH_TRACER_BOX: [u32; 2] = [150, 181];

type Look = fn([u8; 3]) -> bool;
const RED: Look = |[r, g, b]| r > 80 && r / 2 > g.max(b);
const GREEN: Look = |[r, g, b]| g > 80 && g - 20 > r.max(b);
const BLUE: Look = |[r, g, b]| b > 80 && b / 2 > r.max(g);
const GLARING: Look = |[r, g, b]| r.min(g).min(b) > 228;
const LIT: Look = |[r, g, b]| r.min(g).min(b) > 160;
const DIM: Look = |[r, g, b]| (70..150).contains(&g) && r.abs_diff(b) < 30;
const PANEL: Look = |color| color.iter().all(|channel| (15..50).contains(channel));
const BLACK: Look = |color| color.iter().all(|&channel| channel < 10);

/// A red tile and a blue one before a white wall, under a sun from the right.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let cube = voxlight::scene::Mesh::cuboid([-0.5; 3].into(), [0.5; 3].into());
    let corners =
        cube.triangles.as_flattened().iter().flat_map(|&i| cube.positions[i as usize].to_array());
    let (times, places) = ([0.0, 0.2, 1e4], [0.0, 1.5, 0.0, 2.0, 1.5, 0.0, 2.0, 1.5, 0.0]);
    let bytes: Vec<_> = corners.chain(times).chain(places).flat_map(f32::to_le_bytes).collect();
    let accessor = |first: u32, count, kind| json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind });
    let matt = |color| json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 } });
    let scene = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
        "nodes": [
            { "mesh": 0, "translation": [0, 0, -1.1], "scale": [8, 6, 0.2] },
            { "mesh": 1, "scale": [1, 1, 0.1] },
            { "mesh": 2, "scale": [0.5, 0.5, 0.1] },
            { "camera": 0, "translation": [0, 0, 5] },
            { "rotation": [0, 0.3162, 0, 0.9487], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        ],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": 2.5 }] } },
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.761, "znear": 0.1 } }],
        "meshes": ([0, 1, 2].map(|material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] }))),
        "materials": ([[0.8, 0.8, 0.8, 1.0], [0.8, 0.0, 0.0, 1.0], [0.0, 0.0, 0.8, 1.0]].map(matt)),
        "animations": [{
            "channels": [{ "sampler": 0, "target": { "node": 2, "path": "translation" } }],
            "samplers": [{ "input": 1, "output": 2, "interpolation": "STEP" }],
        }],
        "accessors": [accessor(0, 36, "VEC3"), accessor(108, 3, "SCALAR"), accessor(111, 3, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "tiles.bin", "byteLength": bytes.len() }],
    });
    write("tiles.bin", &bytes);
    write("tiles.gltf", scene.to_string().as_bytes());
    write("cut short.gltf", &scene.to_string().as_bytes()[..99]);
    write(
        "green sheet.obj",
        b"v -1 -1 0 0 1 0\nv 1 -1 0 0 1 0\nv 1 1 0 0 1 0\nv -1 1 0 0 1 0\nf 1 2 3 4\n",
    );
    folder
}

fn start(folder: &TempDir, arguments: &str) -> Option<Desktop> {
    let desktop = Desktop::start(folder.path(), arguments);
    if desktop.is_none() {
        eprintln!("skipped: it needs Xvfb and xdotool");
    }
    desktop
}

impl Desktop {
    /// Waits until one screenshot has each look at its point.
    #[track_caller]
    fn see(&mut self, what: &str, looks: &[([u32; 2], Look)]) {
        self.wait_for(what, |desktop| {
            let screenshot = desktop.screenshot();
            looks.iter().all(|&([x, y], look)| look(screenshot[(x, y)].0))
        });
    }

    fn click(&self, [x, y]: [u32; 2]) {
        self.act(&format!("mousemove {x} {y} click 1"));
    }
}

#[test]
fn a_user_lights_edits_and_flies_through_a_scene() {
    let folder = folder();
    let Some(desktop) = &mut start(&folder, VIEW) else { return };
    desktop.focus();
    desktop.see("the scene and the panel", &[(RED_TILE, RED), (UNDER_PANEL, PANEL)]);
    switch_lighting(desktop);
    fly(desktop);
    edit(desktop);
    inspect(desktop);

    desktop.act("key p");
    let saved = folder.path().join("voxlight-1.png");
    desktop.wait_for("a saved picture", |_| saved.exists());
    let picture = image::open(saved).unwrap().into_rgb8();
    assert!(picture.dimensions() == (128, 96) && picture.pixels().any(|pixel| GREEN(pixel.0)));
    survive(desktop);
    desktop.act("keydown Escape");
    assert!(desktop.wait_for_exit().success());
    assert_eq!(desktop.errors().matches("warning: ").count(), 1, "{}", desktop.errors());
}

fn switch_lighting(desktop: &mut Desktop) {
    // Clear of the panel's own shadow, and of the tile's smoothed edge.
    let beside_panel = [245, 240];
    desktop.act("key g");
    desktop.see("a black shadow with GI off", &[(beside_panel, BLACK)]);
    desktop.click(PATH_TRACER_BOX);
    desktop.see("the path tracer light it", &[(beside_panel, DIM)]);
    desktop.act("key h key r");
    desktop.see("it black again, and no panel", &[(SHADOW, BLACK), (UNDER_PANEL, LIT)]);
    desktop.act("key g");
    desktop.see("GI light it", &[(SHADOW, DIM), (MIRRORED_SHADOW, LIT)]);
}

fn fly(desktop: &mut Desktop) {
    let at_home = [(RED_TILE, RED), ([370, 240], RED), (MIRRORED_SHADOW, LIT)];
    desktop.act("keydown d");
    desktop.see("the tile leave as the camera flies right", &[(RED_TILE, |it| !RED(it))]);
    desktop.act("keyup d key Home");
    desktop.see("the file's camera", &at_home);
    desktop.drag(3, [300, 400], [350, 400]);
    desktop.see("the tile go left as the camera turns", &[(RED_TILE, LIT), ([160, 240], RED)]);
    desktop.act("key Home key o");
    desktop.see("the file's camera", &at_home);
    desktop.drag(1, RED_TILE, [480, 240]);
    desktop.see(
        "the tile narrow as the camera orbits it",
        &[(RED_TILE, RED), ([372, 240], |it| !RED(it))],
    );
    desktop.act("key Home");
    desktop.see("the file's camera", &at_home);
    desktop.act("mousemove 320 240 click --repeat 4 --delay 1 4");
    desktop.see("the tile grow with the wheel", &[(MIRRORED_SHADOW, RED)]);
    desktop.act("key Home");
    desktop.see("the file's camera", &at_home);
}

fn edit(desktop: &mut Desktop) {
    desktop.act("key 2");
    desktop.drag(1, [100, 400], [347, 400]);
    desktop.see(
        "the shadow change sides",
        &[(SHADOW, LIT), (MIRRORED_SHADOW, DIM), (BLUE_TILE[0], BLUE)],
    );
    desktop.act("key space");
    desktop.see("the animation play", &[(BLUE_TILE[0], LIT), (BLUE_TILE[1], BLUE)]);
    let moved = [140, 360];
    desktop.act("key space key 3");
    desktop.drag(1, RED_TILE, moved);
    desktop.see(
        "the tile and its shadow move",
        &[(RED_TILE, LIT), (moved, RED), (MIRRORED_SHADOW, LIT)],
    );
    desktop.act("key 4");
    desktop.click(moved);
    desktop.see("a hole in it", &[(moved, |it| !RED(it)), ([100, 360], RED)]);
    desktop.act("key 5");
    desktop.click([500, 240]);
    desktop.see("clay on the wall", &[([500, 240], GREEN)]);
    desktop.act("key 3 mousemove 320 120 key l");
    desktop.see("a lamp's light", &[([320, 150], GLARING)]);
    desktop.drag(1, [320, 108], [420, 400]);
    desktop.see("the lamp move", &[([320, 150], |it| !GLARING(it)), ([420, 420], GLARING)]);
    desktop.act("key 1");
}

fn inspect(desktop: &mut Desktop) {
    let (left, right, clay) = ([40, 200], [600, 200], [500, 240]);
    let grey: Look = |[r, g, b]| r.abs_diff(g) < 3 && g.abs_diff(b) < 3;
    desktop.act("key shift+v");
    desktop.see("distances", &[(clay, grey), (BLUE_TILE[1], grey)]);
    desktop.act("key shift+v");
    desktop.see("levels", &[(left, |[r, g, b]| r.abs_diff(g).max(g.abs_diff(b)) > 30)]);
    desktop.act("key shift+v");
    desktop.see(
        "voxels that have followed the edits",
        &[(clay, GREEN), ([100, 360], RED), (RED_TILE, grey)],
    );
    desktop.act("key shift+v key f");
    let (fine, coarse): (Look, Look) = (|[r, _, b]| r > b, |[r, _, b]| b > r);
    for (gaze, far) in [(left, right), (right, left)] {
        desktop.act(&format!("mousemove {} {}", gaze[0], gaze[1]));
        desktop.see("rates follow the pointer", &[(gaze, fine), (far, coarse)]);
    }
    desktop.act("key f key v key v key v key v key t");
    desktop.see(
        "the picture again",
        &[(clay, GREEN), (left, LIT), (right, LIT), ([420, 420], GLARING)],
    );
}

fn survive(desktop: &mut Desktop) {
    desktop.act("key g windowsize WINDOW 1 1 windowsize WINDOW 17 9");
    desktop.see("a tiny window", &[([8, 1], LIT), ([100, 100], BLACK)]);
    desktop.act("windowunmap --sync WINDOW windowsize WINDOW 800 600 windowmap --sync WINDOW");
    desktop.focus();
    let clay = [625, 300];
    desktop.see("a larger window", &[(clay, GREEN), ([790, 590], LIT)]);
    desktop.drop_file("cut short.gltf");
    desktop.wait_for("a warning", |desktop| desktop.errors().contains("cut short.gltf: "));
    desktop.see("it in the window, over the old scene", &[(clay, GREEN), ([400, 589], PANEL)]);
    desktop.act("key g");
    desktop.drop_file("green sheet.obj");
    desktop.see("the new file", &[([400, 300], GREEN), ([20, 20], DIM)]);
}

#[test]
fn with_frames_it_writes_its_picture_and_closes() {
    let folder = folder();
    let arguments = format!("{VIEW} --gi off --frames 2 -o last.png");
    let Some(mut desktop) = start(&folder, &arguments) else { return };
    assert!(desktop.wait_for_exit().success(), "{}", desktop.errors());
    assert!(RED(image::open(folder.path().join("last.png")).unwrap().into_rgb8()[(64, 48)].0));
}

#[test]
fn with_no_display_it_says_so_in_one_line() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxlight"));
    let output =
        command.arg("view").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1));
    assert!(message.contains("no display"), "{message}");
}
