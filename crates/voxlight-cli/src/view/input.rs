//! Keys and the pointer.

use std::collections::HashSet;

use anyhow::Result;
use clap::ValueEnum;
use voxlight::glam::{DVec2, DVec3, Vec2};
use voxlight::render::{Exposure, Pick};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use super::canvas::window_size;
use super::session::{Graphics, Session};
use super::world::World;
use crate::render::options::Gi;
use crate::render::rates::Mode;

/// These go by their place on the keyboard, and all other keys by their letter.
const FLIGHT_KEYS: [(KeyCode, DVec3); 6] = [
    (KeyCode::KeyW, DVec3::NEG_Z),
    (KeyCode::KeyA, DVec3::NEG_X),
    (KeyCode::KeyS, DVec3::Z),
    (KeyCode::KeyD, DVec3::X),
    (KeyCode::KeyQ, DVec3::NEG_Y),
    (KeyCode::KeyE, DVec3::Y),
];
const SHIFT_SPEED: f64 = 4.0;
const PIXELS_PER_NOTCH: f64 = 50.0;
/// A lamp is taken within this share of the window's height.
const LAMP_REACH: f32 = 0.03;
/// A new lamp stands off its surface by this share of its distance from the camera.
const LAMP_HEIGHT: f64 = 0.1;

/// What the left button does.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Tool {
    /// Drag to turn the camera
    Look,
    /// Drag the sun round the sky and up it
    Sun,
    /// Drag a lamp or an object
    Move,
    /// Carve a ball out of an object
    Dig,
    /// Add a ball of voxels
    Add,
}

/// Depths are those at which what is held follows the pointer.
#[derive(Clone, Copy)]
enum Drag {
    Turn,
    Pan { depth: f64 },
    Sun,
    Lamp { index: usize, depth: f64 },
    Object { instance: usize, depth: f64 },
    Stroke { last_dab: DVec3 },
}

#[derive(Default)]
struct Grip {
    /// In shares of the window, from its top left.
    pointer: Option<Vec2>,
    drag: Option<Drag>,
    held: HashSet<KeyCode>,
    /// Those pressed since the last frame, so that a tap within a long one still counts.
    tapped: HashSet<KeyCode>,
    shift: bool,
}

pub struct Hands {
    pub tool: Tool,
    pub orbits: bool,
    /// In the scene's units a second.
    pub speed: f64,
    pub brush_radius: f64,
    grip: Grip,
}

impl Hands {
    /// A scene with a camera is a place to fly through; one without is a thing to circle.
    pub fn new(world: &World) -> Self {
        Self {
            tool: Tool::Look,
            orbits: world.scene.cameras.is_empty(),
            speed: world.size() / 8.0,
            brush_radius: world.size() / 50.0,
            grip: Grip::default(),
        }
    }

    /// Starts over in another scene.
    pub fn enter(&mut self, world: &World) {
        let grip = Grip { drag: None, ..std::mem::take(&mut self.grip) };
        *self = Self { grip, ..Self::new(world) };
    }

    pub fn gaze(&self) -> Option<Vec2> {
        self.grip.pointer.map(|pointer| pointer.clamp(Vec2::ZERO, Vec2::ONE))
    }
}

/// Steps to the next value, or back to the one before.
fn cycle<T: ValueEnum + PartialEq>(value: &mut T, back: bool) {
    let all = T::value_variants();
    let index = all.iter().position(|other| other == value).unwrap_or(0);
    *value = all[(index + if back { all.len() - 1 } else { 1 }) % all.len()].clone();
}

impl Session {
    pub fn take_event(&mut self, graphics: &mut Graphics, event: &WindowEvent) {
        graphics.canvas.take_event(event);
        self.attempt(|session| session.respond(graphics, event));
    }

    fn respond(&mut self, graphics: &mut Graphics, event: &WindowEvent) -> Result<()> {
        let (grip, canvas) = (&mut self.hands.grip, &graphics.canvas);
        let in_picture = grip.pointer.filter(|&pointer| !canvas.is_covered(pointer));
        match (event, in_picture) {
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) => self.is_closing = true,
            (WindowEvent::DroppedFile(path), _) => self.open_file(path),
            (WindowEvent::Focused(false), _) => {
                *grip = Grip { pointer: grip.pointer, ..Grip::default() }
            }
            (WindowEvent::ModifiersChanged(modifiers), _) => {
                grip.shift = modifiers.state().shift_key()
            }
            (WindowEvent::KeyboardInput { event, is_synthetic: false, .. }, _) => {
                self.take_key(graphics, event)?
            }
            (WindowEvent::CursorMoved { position, .. }, _) => {
                let size = window_size(&canvas.window).as_dvec2().max(DVec2::ONE);
                self.move_pointer(graphics, (DVec2::new(position.x, position.y) / size).as_vec2());
            }
            (WindowEvent::MouseInput { state: ElementState::Released, .. }, _) => grip.drag = None,
            (WindowEvent::MouseInput { button, .. }, Some(pointer)) => {
                self.notice = None;
                self.hands.grip.drag = self.grab(graphics, *button, pointer)?;
            }
            (WindowEvent::MouseWheel { delta, .. }, Some(pointer)) => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                let target = self.position_under(graphics, pointer)?;
                self.pilot.zoom(target, notches);
            }
            _ => {}
        }
        Ok(())
    }

    fn take_key(&mut self, graphics: &mut Graphics, event: &KeyEvent) -> Result<()> {
        let is_press = event.state.is_pressed() && !graphics.canvas.wants_keys();
        let (hands, options) = (&mut self.hands, &mut self.options);
        if let PhysicalKey::Code(code) = event.physical_key
            && FLIGHT_KEYS.iter().any(|&(key, _)| key == code)
        {
            hands.grip.held.remove(&code);
            hands.grip.held.extend(is_press.then_some(code));
            hands.grip.tapped.extend(is_press.then_some(code));
            return Ok(());
        }
        if !is_press || event.repeat {
            return Ok(());
        }
        self.notice = None;
        let back = hands.grip.shift;
        match &event.logical_key {
            Key::Named(NamedKey::Escape) => self.is_closing = true,
            Key::Named(NamedKey::Space) => options.play ^= true,
            Key::Named(NamedKey::Home) => self.pilot.is_steered = false,
            Key::Character(text) => match &*text.to_lowercase() {
                "r" => options.compares ^= true,
                "g" => options.gi = if options.gi == Gi::Off { Gi::On } else { Gi::Off },
                "v" => cycle(&mut options.show, back),
                "t" => cycle(&mut options.detail.quality, back),
                "f" => {
                    let rates = &mut options.rates;
                    rates.rates = if rates.rates == Mode::Off { Mode::Foveated } else { Mode::Off };
                }
                "o" => hands.orbits ^= true,
                "h" => self.shows_panel ^= true,
                "p" => self.save_picture(graphics)?,
                "l" => self.add_lamp(graphics)?,
                other => {
                    let index = other.parse().ok().and_then(|number: usize| number.checked_sub(1));
                    hands.tool =
                        *index.and_then(|i| Tool::value_variants().get(i)).unwrap_or(&hands.tool);
                }
            },
            _ => {}
        }
        Ok(())
    }

    fn pick(
        &self,
        Graphics { canvas, studio, .. }: &mut Graphics,
        point: Vec2,
    ) -> Result<Option<Pick>> {
        let pixel = (point * studio.renderer.size().as_vec2()).as_uvec2();
        // The point itself, where the picture's pixels are larger than the window's.
        let exact = |position| self.pilot.position_at(point, self.pilot.depth_of(position));
        let pick = studio.renderer.pick(&mut canvas.gpu, pixel)?;
        Ok(pick.map(|pick| Pick { position: exact(pick.position), ..pick }))
    }

    /// The sky counts as lying about as far off as the scene.
    fn position_under(&self, graphics: &mut Graphics, point: Vec2) -> Result<DVec3> {
        let far =
            self.pilot.depth_of(self.world.bounds.centre()).abs().max(self.world.size() / 4.0);
        Ok(self.pick(graphics, point)?.map_or(self.pilot.position_at(point, far), |it| it.position))
    }

    fn grab(
        &mut self,
        graphics: &mut Graphics,
        button: MouseButton,
        pointer: Vec2,
    ) -> Result<Option<Drag>> {
        Ok(match (button, self.hands.tool) {
            (MouseButton::Right, _) | (MouseButton::Left, Tool::Look) => {
                let centre = self.world.bounds.centre();
                let pivot = self.pick(graphics, pointer)?.map_or(centre, |pick| pick.position);
                self.pilot.pivot = self.hands.orbits.then_some(pivot);
                Some(Drag::Turn)
            }
            (MouseButton::Middle, _) => Some(Drag::Pan {
                depth: self.pilot.depth_of(self.position_under(graphics, pointer)?),
            }),
            (MouseButton::Left, Tool::Sun) => Some(Drag::Sun),
            (MouseButton::Left, Tool::Move) => {
                let object =
                    self.pick(graphics, pointer)?.map(|Pick { instance, position, .. }| {
                        Drag::Object { instance, depth: self.pilot.depth_of(position) }
                    });
                self.lamp_under(pointer).or(object)
            }
            (MouseButton::Left, Tool::Dig | Tool::Add) => self.dab(graphics, pointer, None)?,
            _ => None,
        })
    }

    fn lamp_under(&self, pointer: Vec2) -> Option<Drag> {
        let stretch = Vec2::new(self.pilot.aspect as f32, 1.0);
        let near = self.world.lamps().filter_map(|(index, lamp)| {
            let gap = ((self.pilot.point_of(lamp.position)? - pointer) * stretch).length();
            (gap < LAMP_REACH)
                .then(|| (gap, Drag::Lamp { index, depth: self.pilot.depth_of(lamp.position) }))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, drag)| drag)
    }

    fn move_pointer(&mut self, graphics: &mut Graphics, to: Vec2) {
        let from = self.hands.grip.pointer.replace(to).unwrap_or(to);
        let offset =
            |depth| self.pilot.position_at(to, depth) - self.pilot.position_at(from, depth);
        match self.hands.grip.drag.filter(|_| from != to) {
            Some(Drag::Turn) => self.pilot.turn(to - from),
            Some(Drag::Pan { depth }) => self.pilot.shift(-offset(depth)),
            Some(Drag::Sun) => self.world.turn_sun(self.pilot.angles(to - from).as_vec2()),
            Some(Drag::Lamp { index, depth }) => {
                self.world.light_mut(index).position += offset(depth)
            }
            Some(Drag::Object { instance, depth }) => {
                graphics.sculptor.carry(&mut self.world, instance, offset(depth));
                self.options.baked = None;
            }
            Some(Drag::Stroke { .. }) | None => {}
        }
    }

    /// Does a frame's share of what held keys and buttons do.
    pub fn work_hands(&mut self, graphics: &mut Graphics, seconds: f64) -> Result<()> {
        let Hands { grip, speed, brush_radius, .. } = &mut self.hands;
        let pressed =
            FLIGHT_KEYS.iter().filter(|(key, _)| grip.tapped.remove(key) | grip.held.contains(key));
        if let Some(heading) = pressed.map(|(_, heading)| heading).sum::<DVec3>().try_normalize() {
            self.pilot.fly(heading * *speed * seconds * if grip.shift { SHIFT_SPEED } else { 1.0 });
        }
        if let (Some(Drag::Stroke { last_dab }), Some(pointer)) = (grip.drag, grip.pointer) {
            let level = self.pilot.position_at(pointer, self.pilot.depth_of(last_dab));
            if level.distance(last_dab) > *brush_radius / 2.0 {
                // A failure ends the stroke.
                let before = grip.drag.take();
                self.hands.grip.drag = self.dab(graphics, pointer, Some(level))?.or(before);
            }
        }
        Ok(())
    }

    /// `level` is under the pointer, at the depth of the stroke's last dab.
    fn dab(
        &mut self,
        graphics: &mut Graphics,
        pointer: Vec2,
        level: Option<DVec3>,
    ) -> Result<Option<Drag>> {
        let Some(mut pick) = self.pick(graphics, pointer)? else { return Ok(None) };
        let Graphics { canvas, studio, sculptor, .. } = graphics;
        let (gpu, world, radius) = (&mut canvas.gpu, &mut self.world, self.hands.brush_radius);
        let replaced = if self.hands.tool == Tool::Dig {
            sculptor.dig(gpu, world, pick, radius)
        } else {
            // Or each ball would sit on the last, and the stroke would climb to the camera.
            pick.position = level.filter(|_| sculptor.owns(pick.instance)).unwrap_or(pick.position);
            sculptor.add(gpu, world, pick.position, radius)
        };
        studio.renderer.restructure(gpu, &world.scene, &replaced?)?;
        (self.options.baked, self.still_frames) = (None, 0);
        Ok(Some(Drag::Stroke { last_dab: pick.position }))
    }

    /// Over the surface under the pointer, which it lights to a few times the picture's own level.
    fn add_lamp(&mut self, graphics: &mut Graphics) -> Result<()> {
        let point = self.hands.gaze().unwrap_or(Vec2::splat(0.5));
        let Some(pick) = self.pick(graphics, point)? else { return Ok(()) };
        let gpu = &mut graphics.canvas.gpu;
        let (_, stops) = graphics.studio.renderer.read_display(gpu, Exposure::Automatic(0.0))?;
        let height = LAMP_HEIGHT * self.pilot.depth_of(pick.position);
        self.world.add_lamp(
            pick.position + pick.normal.as_dvec3() * height,
            height,
            (1.0 - stops).exp2(),
        );
        Ok(())
    }
}
