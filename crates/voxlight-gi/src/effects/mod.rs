//! What a view can have beside indirect light. Each effect is a folder, and a line in [`all`].

mod fog;
mod grading;
mod visibility;

use std::fmt::Debug;

use voxlight_plan::{Kernel, Plan};

pub use self::fog::FOG_VOLUME;
use crate::error::Error;
use crate::frame::{Frame, Lighting};
use crate::screen::Screen;
use crate::settings::Settings;

/// One view's state for one effect.
pub(crate) trait Effect: Debug + Send + Sync {
    fn kernels(&self) -> &'static [&'static Kernel];

    /// Refuses a frame that asks for what the settings cannot give.
    fn check(&self, _frame: &Frame, _settings: &Settings) -> Result<(), Error> {
        Ok(())
    }

    /// Plans its passes and adds its results to `lighting`. If the frame does not ask for it, frees it.
    fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting);

    fn bytes(&self) -> u64;

    fn free(&mut self, plan: &mut Plan);
}

/// Every effect, in the order that they run.
pub(crate) fn all() -> Vec<Box<dyn Effect>> {
    vec![
        Box::<visibility::Visibility>::default(),
        Box::<fog::Scattering>::default(),
        Box::<grading::Grading>::default(),
    ]
}
