//! voxlight's core as a WebAssembly module. One instance of it is one `Gi`.
//!
//! Each export takes no arguments: it reads them from the page as [`Value`]s, and `src/core.ts` has
//! the other side. Plans go out through the imports in [`device`].

#![cfg(all(feature = "module", target_family = "wasm"))]

mod descriptions;
mod device;
mod kernels;
mod reply;
mod session;
mod value;

use std::cell::RefCell;

use self::session::Session;
use self::value::Value;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// Makes the `Gi`. Call it before any other export.
#[unsafe(no_mangle)]
pub extern "C" fn create() {
    std::panic::set_hook(Box::new(|panic| reply::fail(&panic.to_string())));
    reply::send(Session::new(Value::ARGUMENTS).map(|session| SESSION.set(Some(session))));
}

macro_rules! export {
    ($($method:ident),* $(,)?) => {$(
        #[doc = concat!("Calls [`Session::", stringify!($method), "`].")]
        #[unsafe(no_mangle)]
        pub extern "C" fn $method() {
            SESSION.with_borrow_mut(|session| {
                let session = session.as_mut().expect("create comes first");
                reply::send(session.$method(Value::ARGUMENTS));
            });
        }
    )*};
}

export! {
    add_mesh, update_mesh, remove_mesh,
    add_image, remove_image,
    add_material, update_material, copy_texture, remove_material,
    add_instance, set_transform, set_pose, set_instance_controls, remove_instance,
    set_lights, set_sky, set_exposure, set_controls, set_settings, report_time, reset, stats,
    add_view, reset_view, remove_view,
    update, gather, lighting, draw_voxels,
    add_kernels, run, deliver,
}
