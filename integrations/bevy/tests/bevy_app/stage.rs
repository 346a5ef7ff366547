//! One app that tests take turns with. Starting an app and compiling its shaders takes far longer
//! than a test's frames do.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::sync::{LazyLock, Mutex};

use bevy::app::PluginGroupBuilder;
use bevy::log::tracing::{Event, Subscriber, field::Field};
use bevy::log::tracing_subscriber::{Layer, layer::Context};
use bevy::log::{BoxedLayer, Level, LogPlugin};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::diagnostic::RenderDiagnosticsPlugin;
use bevy_voxlight::prelude::*;

use crate::{Headless, SIZE, materials};

type Turn = Box<dyn FnOnce(&mut Headless) + Send>;

/// An app cannot move between threads, so the tests go to it.
static STAGE: LazyLock<Sender<Turn>> = LazyLock::new(|| {
    let (sender, turns) = channel::<Turn>();
    std::thread::spawn(move || {
        let custom_layer = |_: &mut App| Some(Box::new(Recorder) as BoxedLayer);
        let log = LogPlugin { level: Level::WARN, custom_layer, ..default() };
        let staged = |plugins: PluginGroupBuilder| {
            plugins.add(RenderDiagnosticsPlugin).add(materials::plugin)
        };
        let mut app = new_app(|plugins| staged(plugins).set(log));
        for turn in turns {
            turn(&mut app);
            if app.should_exit().is_some() {
                app = new_app(|plugins| staged(plugins).disable::<LogPlugin>());
            }
            clear(&mut app);
        }
    });
    sender
});
static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Runs `test` in an empty, dark world with coarse voxels.
pub fn on_stage<T: Send + 'static>(test: impl FnOnce(&mut Headless) -> T + Send + 'static) -> T {
    let (sender, outcome) = channel();
    let turn =
        move |app: &mut Headless| _ = sender.send(catch_unwind(AssertUnwindSafe(|| test(app))));
    STAGE.send(Box::new(turn)).expect("the app has gone");
    let outcome = outcome.recv().expect("the app has gone");
    outcome.unwrap_or_else(|panic| {
        panic!("{}", panic.downcast_ref::<String>().map_or("on stage", |it| it))
    })
}

/// An app of a test's own, whose shaders have loaded. Only the stage's may have a `LogPlugin`.
pub fn new_app(adjust: impl FnOnce(PluginGroupBuilder) -> PluginGroupBuilder) -> Headless {
    let mut app = Headless::new(SIZE, adjust);
    clear(&mut app);
    let shaders = |app: &Headless| app.world().resource::<Assets<Shader>>().len();
    let mut count = 0;
    while count == 0 || count != shaders(&app) {
        count = shaders(&app);
        app.run(3);
    }
    app
}

fn clear(app: &mut Headless) {
    let world = app.world_mut();
    let mut placed = world.query_filtered::<Entity, With<GlobalTransform>>();
    for entity in Vec::from_iter(placed.iter(world)) {
        _ = world.try_despawn(entity);
    }
    let mut settings = VoxlightSettings::from(Quality::Fast);
    settings.lighting.cells = 16;
    world.remove_resource::<VoxlightSky>();
    app.insert_resource(settings)
        .insert_resource(VoxlightControls::default())
        .insert_resource(GlobalAmbientLight::NONE)
        .insert_resource(DefaultOpaqueRendererMethod::forward());
    app.run(2);
}

/// How many of the warnings and errors so far hold `text`.
pub fn times_logged(text: &str) -> usize {
    LOG.lock().unwrap().iter().filter(|message| message.contains(text)).count()
}

struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event, _: Context<S>) {
        event.record(&mut |_: &Field, value: &dyn Debug| {
            LOG.lock().unwrap().push(format!("{value:?}"))
        });
    }
}
