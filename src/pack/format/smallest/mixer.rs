//! The chance of a bit, learned from what came before it in three contexts.
//!
//! Each context has a counter. Their chances are mixed as log-odds, with weights that learn which to trust.

use super::coder::Coder;

/// Log-odds are in 256ths, from `-LIMIT` to `LIMIT - 1`.
const LIMIT: usize = 2048;
/// How far a counter moves towards each bit, in 256ths. It settles as it sees more.
const RATES: [i32; 16] = [170, 102, 73, 57, 46, 39, 34, 30, 26, 23, 20, 17, 14, 12, 10, 8];
/// In 65,536ths.
const FIRST_WEIGHT: i32 = 26_666;

/// The chance out of 65,536, for each log-odds plus `LIMIT`.
static CHANCES: [u16; 2 * LIMIT] = {
    let (mut chances, mut odds, mut step) = ([0; 2 * LIMIT], 1u64 << 24, 0);
    while step < LIMIT {
        let chance = ((odds << 16) / (odds + (1 << 24))) as u16;
        chances[LIMIT + step] = chance;
        chances[LIMIT - 1 - step] = chance.wrapping_neg();
        odds += odds >> 8;
        step += 1;
    }
    chances
};

/// The log-odds, for each chance out of 4,096.
static LOG_ODDS: [i16; 4096] = {
    let (mut log_odds, mut place, mut chance) = ([0; 4096], 0, 0);
    while chance < 4096 {
        while place < 2 * LIMIT - 1 && (CHANCES[place] as usize) < chance * 16 + 8 {
            place += 1;
        }
        log_odds[chance] = place as i16 - LIMIT as i16;
        chance += 1;
    }
    log_odds
};

/// Its top bits are the best mixed. No product waits for another, which keeps it fast.
#[inline]
pub fn hash<const N: usize>(values: [u32; N]) -> u32 {
    let (mut sum, mut factor) = (0u32, 1u32);
    for value in values {
        factor = factor.wrapping_mul(0x9e37_79b1);
        sum = sum.wrapping_add(value.wrapping_mul(factor));
    }
    sum
}

/// A chance out of 4,096 in the top 12 bits, and below it how many bits it has seen.
#[derive(Clone, Copy)]
struct Counter(u16);

impl Counter {
    const EVEN: Self = Self(2048 << 4);

    #[inline]
    fn log_odds(self) -> i32 {
        LOG_ODDS[usize::from(self.0 >> 4)].into()
    }

    #[inline]
    fn learn(&mut self, bit: bool) {
        let (chance, seen) = (i32::from(self.0 >> 4), self.0 & 15);
        let (goal, rounding) = if bit { (4095, 255) } else { (0, 0) };
        let chance = chance + (((goal - chance) * RATES[usize::from(seen)] + rounding) >> 8);
        self.0 = (chance as u16) << 4 | (seen + 1).min(15);
    }
}

pub struct Mixer {
    counters: Vec<Counter>,
    /// What takes a hash to its counter.
    shift: u32,
    weights: Vec<[i32; 3]>,
}

impl Mixer {
    /// It has `2^bits` counters, and a set of weights for each of `situations`.
    pub fn new(bits: u32, situations: usize) -> Self {
        Self {
            counters: vec![Counter::EVEN; 1 << bits],
            shift: 32 - bits,
            weights: vec![[FIRST_WEIGHT; 3]; situations],
        }
    }

    /// As [`Coder::code`]. `contexts` are hashes.
    #[inline(always)]
    pub fn code(&mut self, coder: &mut impl Coder, situation: u32, contexts: [u32; 3], bit: bool) -> bool {
        let places = contexts.map(|context| (context >> self.shift) as usize);
        let inputs = places.map(|place| self.counters[place].log_odds());
        let weights = &mut self.weights[situation as usize];
        let mixed: i64 = (0..3).map(|i| i64::from(weights[i]) * i64::from(inputs[i])).sum();
        let chance = CHANCES[((mixed >> 16) + LIMIT as i64).clamp(0, 2 * LIMIT as i64 - 1) as usize];

        let bit = coder.code(chance, bit);
        let error = ((i32::from(bit) << 16) - i32::from(chance)) >> 4;
        for i in 0..3 {
            weights[i] = weights[i].wrapping_add((inputs[i] * error + 2048) >> 12);
            self.counters[places[i]].learn(bit);
        }
        bit
    }

    /// Codes the low `bits` of `value`, highest first. Each has its own situation, and the earlier ones in its contexts.
    #[inline]
    pub fn code_number(
        &mut self,
        coder: &mut impl Coder,
        first_situation: u32,
        contexts: [u32; 3],
        bits: u32,
        value: u32,
    ) -> u32 {
        // The leading 1 tells how many bits it has.
        let mut so_far = 1;
        for place in (0..bits).rev() {
            let contexts = contexts.map(|context| hash([context, so_far]));
            so_far =
                so_far << 1 | u32::from(self.code(coder, first_situation + place, contexts, value >> place & 1 == 1));
        }
        so_far - (1 << bits)
    }
}
