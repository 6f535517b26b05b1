//! Team colours that colour-blind players can tell apart.
//!
//! Distances are in CAM02-UCS, through the simulation of Machado 2009, and are the smaller of those
//! with simulated colours clipped to sRGB and unclipped. Under 10 is easily confused in play.
//!
//! ```
//! use palswap::{Color, teams};
//!
//! // Orange and green look alike to protanopes.
//! let pair = teams::compare(&[vec![Color::hex(0xff7f0e)], vec![Color::hex(0x2ca02c)]], &[1.0]);
//! assert!(pair[0].distance < 5.0);
//!
//! let found = teams::Search::new(4).run()?;
//! assert!(found.distance > 30.0);
//! # Ok::<(), palswap::Error>(())
//! ```

mod compare;
mod safe;
mod search;
mod viewers;

pub use compare::{Pair, compare, compare_ramps};
pub use search::{Search, Teams};
