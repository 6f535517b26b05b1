//! Writing files, so that nothing of the user's is replaced and a failure leaves what was there.

mod constants;
mod names;
mod pack;
mod picture;
mod save;
mod sheets;
pub(crate) mod stamp;

pub use constants::constants;
pub use names::png_paths;
pub use pack::save_pack;
pub(crate) use picture::Png;
pub use save::save;
pub(crate) use save::{check_replaceable, draft_path, holds, refuse_existing, save_synced};
pub use sheets::{save_png, save_sheets};
