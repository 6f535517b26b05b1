use super::rotate;

/// A 2D view of the world. Screen positions are pixels from the target's top left corner.
///
/// ```
/// let camera = palswap::Camera::new(640, 360).look_at(100.0, 50.0).zoom(2.0);
/// assert_eq!(camera.to_screen([110.0, 50.0]), [340.0, 180.0]);
/// assert_eq!(camera.to_world([340.0, 180.0]), [110.0, 50.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Camera {
    /// The width and height of the target, or of the pass's viewport, in pixels.
    pub size: [u32; 2],
    /// The world point in the middle of the view.
    pub center: [f32; 2],
    /// Screen pixels for each world unit.
    pub zoom: f32,
    /// How far the camera is turned clockwise, in radians.
    pub rotation: f32,
}

impl Camera {
    /// A view in which world and screen positions are the same.
    pub fn new(width: u32, height: u32) -> Self {
        let camera = Self { size: [width, height], center: [0.0; 2], zoom: 1.0, rotation: 0.0 };
        Self { center: camera.middle(), ..camera }
    }

    /// Puts a world point in the middle of the view.
    pub fn look_at(self, x: f32, y: f32) -> Self {
        Self { center: [x, y], ..self }
    }

    /// Magnifies about the middle of the view.
    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Turns the camera clockwise about the middle of the view.
    pub fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Where a world point shows on the screen.
    pub fn to_screen(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let turned = rotate([x - self.center[0], y - self.center[1]], -self.rotation);
        [0, 1].map(|axis| turned[axis] * self.zoom + self.middle()[axis])
    }

    /// The world point under a screen position, such as the mouse's.
    pub fn to_world(&self, screen: [f32; 2]) -> [f32; 2] {
        let turned = rotate([0, 1].map(|axis| (screen[axis] - self.middle()[axis]) / self.zoom), self.rotation);
        [0, 1].map(|axis| turned[axis] + self.center[axis])
    }

    /// Rounded down, so that a window of an odd size does not put the art between pixels.
    pub(crate) fn middle(&self) -> [f32; 2] {
        self.size.map(|side| (side / 2) as f32)
    }
}
