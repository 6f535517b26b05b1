use wgpu::TextureFormat;

use super::wgpu;
use crate::layout::Output;

/// The attachments of the passes that a renderer draws into. A texture format converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The colour attachment's format. Sprites are blended and filtered in linear light on sRGB
    /// and float formats, and on encoded values on the rest.
    pub format: TextureFormat,
    /// The MSAA sample count; 1 by default.
    pub samples: u32,
    /// How to use the pass's depth attachment; `None` by default. If it writes depth or stencil,
    /// transparent pixels are discarded.
    pub depth_stencil: Option<wgpu::DepthStencilState>,
}

impl From<TextureFormat> for Target {
    fn from(format: TextureFormat) -> Self {
        Self { format, samples: 1, depth_stencil: None }
    }
}

impl Target {
    pub(super) fn output(&self) -> Output {
        use TextureFormat::{R16Float, R32Float, Rg11b10Ufloat, Rg16Float, Rg32Float, Rgba16Float, Rgba32Float};
        let is_float = matches!(
            self.format,
            R16Float | Rg16Float | Rgba16Float | R32Float | Rg32Float | Rgba32Float | Rg11b10Ufloat
        );
        let is_read_only =
            |state: &wgpu::DepthStencilState| state.is_depth_read_only() && state.is_stencil_read_only(None);
        Output {
            is_linear: is_float || self.format.remove_srgb_suffix() != self.format,
            is_multisampled: self.samples > 1,
            writes_depth: !self.depth_stencil.as_ref().is_none_or(is_read_only),
            ..Output::default()
        }
    }
}
