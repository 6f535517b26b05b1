//! The fighting. It knows nothing of colours or drawing.

pub const LANES: [f32; 4] = [72.0, 152.0, 232.0, 312.0];
/// The x of the keep on each side. Team `2 * lane + side` has it.
pub const KEEPS: [f32; 2] = [40.0, 600.0];
pub const TEAMS: usize = 8;

const STEP: f64 = 1.0 / 60.0;
/// An attack's length, and when in it the blow lands.
const ATTACK: f32 = 0.8;
const BLOW: f32 = 0.4;
const DYING: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Knight,
    Archer,
    Mage,
}

pub struct Unit {
    pub id: u32,
    pub kind: Kind,
    pub team: usize,
    pub position: [f32; 2],
    /// From 1 down to 0, and then on to -1 as it fades away.
    pub health: f32,
    pub attacking: bool,
    /// Seconds into its walk or attack.
    pub clock: f32,
    pub since_hit: f32,
}

pub struct Shot {
    pub kind: Kind,
    pub team: usize,
    /// On the ground below it.
    pub position: [f32; 2],
}

pub struct Armies {
    pub units: Vec<Unit>,
    pub shots: Vec<Shot>,
    pub seconds: f64,
    recruits: u32,
    random: fastrand::Rng,
}

/// 1 for a team that marches right, and -1 for one that marches left.
pub fn heading(team: usize) -> f32 {
    [1.0, -1.0][team % 2]
}

impl Armies {
    pub fn new() -> Self {
        Self { units: Vec::new(), shots: Vec::new(), seconds: 0.0, recruits: 0, random: fastrand::Rng::with_seed(3) }
    }

    /// After a long pause, such as a hidden window's, it skips ahead instead of catching up.
    pub fn advance_to(&mut self, seconds: f64) {
        self.seconds = self.seconds.max(seconds - 30.0);
        while self.seconds + STEP <= seconds {
            self.seconds += STEP;
            self.recruit();
            (0..self.units.len()).for_each(|unit| self.act(unit));
            self.fly();
            self.units.retain(|unit| unit.health > -1.0);
        }
    }

    fn recruit(&mut self) {
        for team in 0..TEAMS {
            let gate = KEEPS[team % 2] + heading(team) * 20.0;
            let own = || self.units.iter().filter(|unit| unit.team == team);
            if own().count() < 10
                && own().all(|unit| (unit.position[0] - gate).abs() > 24.0)
                && self.random.f32() < 0.03
            {
                let kind = [Kind::Knight, Kind::Knight, Kind::Archer, Kind::Mage][self.random.usize(..4)];
                let position = [gate, LANES[team / 2] + self.random.i32(-10..=14) as f32];
                self.recruits += 1;
                self.units.push(Unit {
                    id: self.recruits,
                    kind,
                    team,
                    position,
                    health: 1.0,
                    attacking: false,
                    clock: 0.0,
                    since_hit: 1.0,
                });
            }
        }
    }

    fn act(&mut self, number: usize) {
        let Unit { kind, team, position: [x, y], .. } = self.units[number];
        let reach = [20.0, 110.0, 75.0][kind as usize];
        let enemy = self.nearest_enemy(team, [x, y], reach);
        let (unit, step) = (&mut self.units[number], STEP as f32);
        unit.since_hit += step;
        if unit.health <= 0.0 {
            unit.health -= step / DYING;
            return;
        }
        unit.clock += step;
        if !unit.attacking {
            unit.position[0] += heading(team) * 24.0 * step;
            if (unit.position[0] - KEEPS[1 - team % 2]).abs() < 40.0 {
                unit.health = 0.0;
            }
        }
        let strikes = unit.attacking && (unit.clock - step..unit.clock).contains(&BLOW);
        if (unit.attacking && unit.clock >= ATTACK) || (!unit.attacking && enemy.is_some()) {
            (unit.attacking, unit.clock) = (enemy.is_some(), 0.0);
        }
        match enemy.filter(|_| strikes) {
            Some(enemy) if kind == Kind::Knight => self.hit(enemy, 0.2),
            Some(_) => self.shots.push(Shot { kind, team, position: [x + heading(team) * 12.0, y] }),
            None => {}
        }
    }

    fn fly(&mut self) {
        for mut shot in std::mem::take(&mut self.shots) {
            shot.position[0] += heading(shot.team) * 110.0 * STEP as f32;
            match self.nearest_enemy(shot.team, shot.position, 6.0) {
                Some(enemy) => self.hit(enemy, 0.11),
                None if (KEEPS[0]..KEEPS[1]).contains(&shot.position[0]) => self.shots.push(shot),
                None => {}
            }
        }
    }

    fn nearest_enemy(&self, team: usize, [x, y]: [f32; 2], reach: f32) -> Option<usize> {
        let enemies = self.units.iter().enumerate().filter(|(_, unit)| unit.team == team ^ 1 && unit.health > 0.0);
        let in_reach = enemies.filter(|(_, unit)| (unit.position[0] - x).abs() < reach);
        let distance = |unit: &Unit| (unit.position[0] - x).hypot(unit.position[1] - y);
        in_reach.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|(number, _)| number)
    }

    fn hit(&mut self, number: usize, damage: f32) {
        let unit = &mut self.units[number];
        (unit.health, unit.since_hit) = ((unit.health - damage).max(0.0), 0.0);
    }
}
