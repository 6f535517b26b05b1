use super::{Sprite, rotate};
use crate::{Pack, Result, pack::Flip};

impl Pack {
    /// The nine sprites that stretch `sprite` into a panel of `size` without stretching its corners.
    ///
    /// `border` is left, top, right and bottom, in the frame's pixels. The panel's top left corner
    /// is at the sprite's position. It takes the sprite's scale, rotation and colours, but not its
    /// pivot, crop or flips.
    pub fn nine_slice(&self, sprite: Sprite, border: [u32; 4], size: [f32; 2]) -> Result<[Sprite; 9]> {
        let frame_size = self.frame(sprite.frame)?.size();
        // For each axis, the four edges in the frame and in the panel.
        let [columns, rows] = [0, 1].map(|axis| {
            let near = border[axis].min(frame_size[axis]);
            let far = border[axis + 2].min(frame_size[axis] - near);
            let squeeze = (size[axis] / (near + far) as f32).min(1.0);
            let panel = [0.0, near as f32 * squeeze, size[axis] - far as f32 * squeeze, size[axis]];
            ([0, near, frame_size[axis] - far, frame_size[axis]], panel)
        });
        Ok(std::array::from_fn(|piece| {
            let slice = |(frame, panel): ([u32; 4], [f32; 4]), i: usize, scale: f32| {
                let len = frame[i + 1] - frame[i];
                (frame[i], len, panel[i] * scale, (panel[i + 1] - panel[i]) / len.max(1) as f32 * scale)
            };
            let (left, width, x, scale_x) = slice(columns, piece % 3, sprite.scale[0]);
            let (top, height, y, scale_y) = slice(rows, piece / 3, sprite.scale[1]);
            let [x, y] = if sprite.turn == 0 { [x, y] } else { rotate([x, y], sprite.get_rotation()) };
            Sprite { flip: Flip::default(), ..sprite }
                .crop(left, top, width, height)
                .pivot(left as f32, top as f32)
                .scale(scale_x, scale_y)
                .at(sprite.position[0] + x, sprite.position[1] + y)
        }))
    }
}
