//! `voxlight view`: a scene in a window.

mod canvas;
mod input;
mod meters;
mod panel;
mod pilot;
mod sculpt;
mod session;
mod world;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use self::session::{Graphics, Session};
use crate::arguments::within;
use crate::render::{Options, Stage, check_picture_path};
use crate::report::Report;

/// The device is opened anew this many times, with no frame drawn between, before giving up.
const MOST_RECOVERIES: u32 = 3;
const LEAST_SCALE: f32 = 0.1;

#[derive(clap::Args)]
#[command(mut_arg("frames", |arg| arg.help("Close after this many frames, and write the last to OUT")))]
pub struct Args {
    /// Where P saves the picture, as .png or .exr [default: voxlight-1.png, and counting on]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The picture's pixels for each of the window's, along a side [default: 1, or 0.25 on a software adapter]
    #[arg(long, value_name = "SHARE", value_parser = within(LEAST_SCALE, 1.0))]
    scale: Option<f32>,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: &Args) -> Result<Report> {
    args.options.check()?;
    args.output.as_deref().map(check_picture_path).transpose()?;
    let session = Session::new(args, Stage::load(&args.options)?);
    let mut app = App { args, session, window: None, graphics: None, recoveries: 0, outcome: None };
    let advice = "cannot open a window (`voxlight render` needs none)";
    event_loop().context(advice)?.run_app(&mut app)?;
    app.outcome.unwrap_or_else(|| Err(anyhow!("the window was never opened")))
}

#[cfg(target_os = "linux")]
fn event_loop() -> Result<EventLoop<()>> {
    use anyhow::ensure;
    use winit::platform::x11::EventLoopBuilderExtX11;

    ensure!(crate::has_display(), "there is no display");
    let mut builder = EventLoop::builder();
    // winit takes no dropped files on Wayland itself, but does through XWayland. It panics without
    // these libraries.
    if crate::is_set("DISPLAY") {
        ensure!(xkbcommon_dl::x11::xkbcommon_x11_option().is_some(), "install libxkbcommon-x11");
        builder.with_x11();
    }
    ensure!(xkbcommon_dl::xkbcommon_option().is_some(), "install libxkbcommon");
    // Its errors start with a place in its own source.
    builder.build().map_err(|error| {
        let message = error.to_string();
        anyhow!("{}", message.split_once(": ").map_or(&*message, |(_, cause)| cause))
    })
}

#[cfg(not(target_os = "linux"))]
fn event_loop() -> Result<EventLoop<()>> {
    Ok(EventLoop::new()?)
}

struct App<'a> {
    args: &'a Args,
    session: Session,
    window: Option<Arc<Window>>,
    graphics: Option<Graphics>,
    recoveries: u32,
    outcome: Option<Result<Report>>,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let size = self.args.options.size;
        let attributes =
            Window::default_attributes().with_inner_size(PhysicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes)?);
        self.graphics = Some(self.session.open_graphics(self.window.insert(window))?);
        Ok(())
    }

    /// Returns the report once it is time to close.
    fn handle(&mut self, event: &WindowEvent) -> Result<Option<Report>> {
        let (session, Some(graphics)) = (&mut self.session, &mut self.graphics) else {
            return Ok(None);
        };
        if *event != WindowEvent::RedrawRequested {
            session.take_event(graphics, event);
        } else if let Err(error) = session.redraw(graphics) {
            return self.recover(error).map(|()| None);
        } else {
            self.recoveries = 0;
        }
        if session.last_frame == Some(session.frames) {
            self.args.output.iter().try_for_each(|_| session.save_picture(graphics))?;
        } else if !session.is_closing {
            return Ok(None);
        }
        let (adapter, frames) = (graphics.canvas.gpu.adapter.get_info().name, session.frames);
        Ok(Some(Report {
            text: format!("{frames} frames on {adapter}"),
            json: json!({ "adapter": adapter, "frames": frames }),
        }))
    }

    /// A device that has failed stays failed, so all that lives on it is made anew.
    fn recover(&mut self, error: anyhow::Error) -> Result<()> {
        self.recoveries += 1;
        let can_retry = self.recoveries <= MOST_RECOVERIES && self.session.frames > 0;
        let Some(window) = self.window.as_ref().filter(|_| can_retry) else { return Err(error) };
        self.session.warn(&error);
        // A window takes one surface at a time.
        self.graphics = None;
        self.session.go_back_to_what_worked();
        self.graphics = Some(self.session.open_graphics(window)?);
        Ok(())
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Result<Report>) {
        (self.outcome, self.graphics) = (Some(outcome), None);
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none()
            && let Err(error) = self.open(event_loop)
        {
            self.end(event_loop, Err(error));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(outcome) = self.handle(&event).transpose() {
            self.end(event_loop, outcome);
        }
    }
}
