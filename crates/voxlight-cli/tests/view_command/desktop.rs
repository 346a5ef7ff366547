//! A virtual display with the viewer on it, and a user's hands and eyes.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, MapState, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    viewer: Process,
    x: RustConnection,
    window: Window,
    display: String,
    folder: PathBuf,
    _server: Process,
}

impl Desktop {
    /// Runs `voxlight view` in `folder`. `None` if Xvfb or xdotool is not installed.
    pub fn start(folder: &Path, arguments: &str) -> Option<Self> {
        Command::new("xdotool").arg("version").output().ok()?;
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.ok()?);
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        let viewer = Command::new(env!("CARGO_BIN_EXE_voxlight"))
            .arg("view")
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .envs([("DISPLAY", &*display), ("WINIT_X11_SCALE_FACTOR", "1")])
            .stdout(Stdio::null())
            .stderr(File::create(folder.join("errors")).unwrap())
            .spawn();
        let (x, _) = RustConnection::connect(Some(&display)).unwrap();
        let (viewer, folder) = (Process(viewer.unwrap()), folder.into());
        Some(Self { viewer, x, window: 0, display, folder, _server: server })
    }

    fn root(&self) -> Window {
        self.x.setup().roots[0].root
    }

    /// Waits for the window, and gives it the keyboard as a window manager would.
    pub fn focus(&mut self) {
        let shown = |desktop: &Self| {
            let windows = desktop.x.query_tree(desktop.root()).unwrap().reply().unwrap().children;
            windows.into_iter().find(|&window| {
                let attributes = desktop.x.get_window_attributes(window).unwrap().reply();
                attributes.is_ok_and(|it| it.map_state == MapState::VIEWABLE)
            })
        };
        self.wait_for("a window", |desktop| shown(desktop).is_some());
        self.window = shown(self).unwrap();
        self.act("windowfocus WINDOW");
    }

    /// Runs xdotool's commands, in which `WINDOW` is the viewer's.
    pub fn act(&self, commands: &str) {
        let commands = commands.replace("WINDOW", &self.window.to_string());
        let mut xdotool = Command::new("xdotool");
        xdotool.args(commands.split_whitespace()).env("DISPLAY", &self.display);
        assert!(xdotool.status().unwrap().success(), "xdotool {commands}");
    }

    pub fn drag(&self, button: u32, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        self.act(&format!(
            "mousemove {x} {y} mousedown {button} mousemove {to_x} {to_y} mouseup {button}"
        ));
    }

    /// The whole display. The window is at its top left.
    pub fn screenshot(&self) -> RgbImage {
        let screen = &self.x.setup().roots[0];
        let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, 0, width, height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let pixels = bytes.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b]);
        RgbImage::from_vec(width.into(), height.into(), pixels.collect()).unwrap()
    }

    pub fn errors(&self) -> String {
        std::fs::read_to_string(self.folder.join("errors")).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&mut self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            if self.viewer.0.try_wait().unwrap().is_some() || start.elapsed() > PATIENCE {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("view_command.png");
                self.screenshot().save(&path).unwrap();
                panic!("never saw {what}; see {}\n{}", path.display(), self.errors());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let start = Instant::now();
        loop {
            if let Some(status) = self.viewer.0.try_wait().unwrap() {
                return status;
            }
            assert!(start.elapsed() < PATIENCE, "the viewer did not close");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Drops a file on the window as a file manager does, by the XDND protocol.
    pub fn drop_file(&mut self, name: &str) {
        let (x, root, window) = (&self.x, self.root(), self.window);
        let atom =
            |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (source, class) = (x.generate_id().unwrap(), WindowClass::INPUT_ONLY);
        x.create_window(0, source, root, 0, 0, 1, 1, 0, class, 0, &Default::default()).unwrap();
        x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        let message = |name, data: [u32; 5]| ClientMessageEvent::new(32, window, atom(name), data);
        let version = 5 << 24;
        for event in [
            message("XdndEnter", [source, version, atom("text/uri-list"), 0, 0]),
            message("XdndPosition", [source, 0, 0, 0, atom("XdndActionCopy")]),
        ] {
            x.send_event(false, window, EventMask::NO_EVENT, event).unwrap();
        }
        let release = message("XdndDrop", [source, 0, 0, 0, 0]);
        let uri = format!("file://{}\r\n", self.folder.join(name).display()).replace(' ', "%20");
        self.wait_for("the window ask for the file", |Self { x, .. }| {
            x.flush().unwrap();
            let Some(Event::SelectionRequest(asked)) = x.poll_for_event().unwrap() else {
                return false;
            };
            let (property, target) = (asked.property, asked.target);
            assert_ne!(property, u32::from(AtomEnum::NONE));
            x.change_property8(PropMode::REPLACE, window, property, target, uri.as_bytes())
                .unwrap();
            let answer = SelectionNotifyEvent {
                response_type: SELECTION_NOTIFY_EVENT,
                sequence: 0,
                time: asked.time,
                requestor: window,
                selection: asked.selection,
                target,
                property,
            };
            x.send_event(false, window, EventMask::NO_EVENT, answer).unwrap();
            x.send_event(false, window, EventMask::NO_EVENT, release).unwrap();
            x.sync().is_ok()
        });
    }
}
