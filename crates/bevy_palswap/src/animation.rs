//! Playing a sheet's animations.

use std::{borrow::Cow, collections::VecDeque};

use bevy::{ecs::component::Mutable, prelude::*};
use palswap::{AnimationId, Playback};
use serde::{Deserialize, Serialize};

use crate::{Art, FrameRef, PalswapSprite, PalswapSystems, SheetRef};

/// An animation, by its name in the entity's sheet or by a generated constant.
#[derive(Reflect, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[reflect(opaque, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum AnimationRef {
    /// It sets the entity's sheet too.
    Id(AnimationId),
    /// Its name within the sheet.
    Named(Cow<'static, str>),
}

impl From<AnimationId> for AnimationRef {
    fn from(id: AnimationId) -> Self {
        Self::Id(id)
    }
}

impl From<&'static str> for AnimationRef {
    fn from(name: &'static str) -> Self {
        Self::Named(name.into())
    }
}

impl From<String> for AnimationRef {
    fn from(name: String) -> Self {
        Self::Named(name.into())
    }
}

/// Sets the frame of the entity's sprite or node, by Bevy's time.
///
/// An animation that loops goes on until another is queued, and then finishes its round.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
pub struct PalswapAnimation {
    /// 1 is as drawn, and a negative speed plays backwards.
    pub speed: f32,
    /// Holds the frame.
    pub paused: bool,
    /// How far into the current round it is.
    pub seconds: f64,
    current: AnimationRef,
    queue: VecDeque<AnimationRef>,
    stops: bool,
    /// Until its first step, which is from its end if it plays backwards.
    is_new: bool,
    is_finished: bool,
}

/// Triggered on an entity when its animation ends, or gives way to the next in its queue.
#[derive(EntityEvent, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Debug, Clone, PartialEq)]
pub struct AnimationFinished {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub animation: AnimationRef,
}

impl Default for PalswapAnimation {
    /// The animation that a GIF or a sequence has.
    fn default() -> Self {
        Self::new("default")
    }
}

impl PalswapAnimation {
    /// Plays an animation from its start.
    pub fn new(animation: impl Into<AnimationRef>) -> Self {
        let (current, queue) = (animation.into(), default());
        Self { speed: 1.0, paused: false, seconds: 0.0, current, queue, stops: false, is_new: true, is_finished: false }
    }

    /// Plays one round, even of an animation that loops, and holds its last frame.
    pub fn once(animation: impl Into<AnimationRef>) -> Self {
        Self { stops: true, ..Self::new(animation) }
    }

    /// Sets the [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// [`queue`](Self::queue), as a builder.
    #[must_use]
    pub fn then(mut self, animation: impl Into<AnimationRef>) -> Self {
        self.queue(animation);
        self
    }

    /// Switches to an animation and empties the queue. The current one is left as it is, even if it has
    /// finished, so this can be called in every frame.
    pub fn play(&mut self, animation: impl Into<AnimationRef>) -> &mut Self {
        let animation = animation.into();
        if animation != self.current {
            self.start(animation);
        }
        self.queue.clear();
        self
    }

    /// Plays the current animation again from its start.
    pub fn restart(&mut self) -> &mut Self {
        (self.seconds, self.is_new, self.is_finished) = (0.0, true, false);
        self
    }

    /// Adds an animation to play after the others.
    pub fn queue(&mut self, animation: impl Into<AnimationRef>) -> &mut Self {
        if self.is_finished {
            self.start(animation.into());
        } else {
            self.queue.push_back(animation.into());
        }
        self
    }

    /// What is playing, or played last.
    pub fn current(&self) -> &AnimationRef {
        &self.current
    }

    /// Whether it has ended, and holds its last frame.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn start(&mut self, animation: AnimationRef) {
        (self.current, self.stops) = (animation, false);
        self.restart();
    }

    fn find(&self, art: &Art, sheet: &SheetRef) -> Option<AnimationId> {
        match &self.current {
            AnimationRef::Id(id) => Some(*id),
            AnimationRef::Named(name) => {
                let sheet = art.sheet(sheet)?;
                let pack = art.packs().get(sheet.pack()).ok()?;
                let in_sheet = |error| format!("{}: {error}", pack.sheet(sheet).map_or("", palswap::Sheet::name));
                art.logged(pack.find_animation(sheet, name).map_err(in_sheet))
            }
        }
    }

    /// Moves on by a frame's time, and gives the frame to show. It waits for its pack to load.
    fn step(
        &mut self,
        art: &Art,
        sheet: &SheetRef,
        delta: f64,
        mut finish: impl FnMut(AnimationRef),
    ) -> Option<palswap::FrameId> {
        /// The core keeps time in microseconds.
        const TICK: f64 = 1e-6;
        let mut elapsed = if self.paused { 0.0 } else { delta * f64::from(self.speed) };
        loop {
            let id = self.find(art, sheet)?;
            let animation = art.logged(art.packs().animation(id))?;
            let gone = || format!("the animation `{}` is no longer in its sheet", animation.name());
            let duration = art.logged(Some(animation.duration()).filter(|&seconds| seconds > 0.0).ok_or_else(gone))?;
            let last = duration - TICK;
            if std::mem::take(&mut self.is_new) && self.speed < 0.0 {
                self.seconds += last;
            }
            self.seconds += std::mem::take(&mut elapsed);
            // A change of direction brings it back from its end.
            self.is_finished &= self.seconds <= 0.0 || self.seconds >= last;
            if !self.is_finished && !(0.0..duration).contains(&self.seconds) {
                if let Some(next) = self.queue.pop_front() {
                    finish(self.current.clone());
                    elapsed = if self.seconds < 0.0 { self.seconds } else { self.seconds - duration };
                    self.start(next);
                    continue;
                } else if self.stops || animation.playback() == Playback::Once {
                    finish(self.current.clone());
                    self.is_finished = true;
                } else {
                    self.seconds = self.seconds.rem_euclid(duration);
                }
            }
            if self.is_finished {
                self.seconds = self.seconds.min(last).max(0.0);
            }
            return Some(art.packs().frame_at(id, self.seconds));
        }
    }
}

/// A component that shows a frame.
pub(crate) trait Animated: Component<Mutability = Mutable> {
    fn frame(&mut self) -> &mut FrameRef;

    /// Takes what a layer shares with its parent, and gives whether that changed anything.
    fn follow(&mut self, leader: &Self) -> bool;
}

impl Animated for PalswapSprite {
    fn frame(&mut self) -> &mut FrameRef {
        &mut self.frame
    }

    fn follow(&mut self, leader: &Self) -> bool {
        let (old, new) =
            ((self.frame.index, self.flip_x, self.flip_y), (leader.frame.index, leader.flip_x, leader.flip_y));
        (self.frame.index, self.flip_x, self.flip_y) = new;
        old != new
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<PalswapAnimation>();
    app.add_systems(PostUpdate, animate::<PalswapSprite>.in_set(PalswapSystems::Animate));
}

pub(crate) fn animate<Shown: Animated>(
    mut players: Query<(Entity, &mut PalswapAnimation, &mut Shown)>,
    art: Res<Art>,
    time: Res<Time>,
    commands: ParallelCommands,
) {
    players.par_iter_mut().for_each(|(entity, mut player, shown)| {
        let mut frame = shown.map_unchanged(Shown::frame);
        let finish = |animation| {
            commands.command_scope(|mut commands| commands.trigger(AnimationFinished { entity, animation }))
        };
        let Some(due) = player.step(&art, &frame.sheet, time.delta_secs_f64(), finish) else { return };
        if art.sheet(&frame.sheet) != Some(due.sheet()) {
            *frame = due.into();
        } else if frame.index != due.index() {
            frame.index = due.index();
        }
    });
}
