//! The `battle` example in a web page, on WebGL2.

#[path = "../../battle/army.rs"]
mod army;
#[path = "../../battle/scene.rs"]
mod scene;
#[path = "../../../window/screen.rs"]
mod screen;
#[path = "../../battle/teams.rs"]
mod teams;
#[path = "../../support/text.rs"]
mod text;

#[allow(dead_code)]
mod art {
    include!("../../assets/art.rs");
}

/// What the battle's modules have from `examples/support` in a window.
mod support {
    pub use crate::screen::{Input, Scene};
    pub(crate) use crate::{art, text};
}

use palswap::{Baker, Look, wgpu};
use wasm_bindgen::prelude::*;

use self::screen::{Input, Scene, Screen};

#[wasm_bindgen]
pub struct Page {
    screen: Screen,
    battle: scene::Battle,
}

#[wasm_bindgen]
impl Page {
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Page, JsError> {
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::GL,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let screen = Screen::new(&wgpu::Instance::new(descriptor), wgpu::SurfaceTarget::Canvas(canvas)).await?;
        Ok(Self { battle: scene::Battle::new(&screen.device, &screen.queue, screen.format())?, screen })
    }

    pub fn draw(&mut self, width: u32, height: u32, seconds: f64) -> Result<(), JsError> {
        Ok(self.screen.show(&mut self.battle, [width, height], seconds)?)
    }

    pub fn key(&mut self, key: char) -> Result<(), JsError> {
        Ok(self.battle.input(Input::Key(key))?)
    }

    pub fn click(&mut self, x: f32, y: f32) -> Result<(), JsError> {
        Ok(self.battle.input(Input::Click([x, y]))?)
    }
}

/// The RGBA bytes of a frame in a look such as `faction=red`, from the CPU swap.
#[wasm_bindgen]
pub fn bake(sheet: &str, frame: u32, look: &str) -> Result<Vec<u8>, JsError> {
    let pack = art::pack();
    Ok(Baker::new(&pack, look.parse::<Look>()?)?.frame(pack.find(sheet)?.frame(frame))?.into_bytes())
}
