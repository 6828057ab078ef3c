//! A session's only source of chance. Stored sessions depend on these exact streams.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiceKind {
    #[default]
    Default,
    /// The numbers of C's `rand()` on Linux.
    C,
}

impl DiceKind {
    pub fn largest_seed(self) -> u64 {
        match self {
            Self::Default => u64::MAX,
            Self::C => i32::MAX as u64,
        }
    }

    /// Cuts random bits down to a seed. 53 bits are the most that JavaScript reads exactly.
    pub fn seed_from(self, random_bits: u64) -> u64 {
        random_bits & self.largest_seed().min((1 << 53) - 1)
    }
}

#[derive(Clone)]
pub struct Dice {
    generator: Generator,
    draws: u64,
}

#[derive(Clone)]
enum Generator {
    Xoshiro(Xoshiro256PlusPlus),
    C(CRand),
}

impl Dice {
    pub fn new(kind: DiceKind, seed: u64) -> Self {
        let generator = match kind {
            DiceKind::Default => Generator::Xoshiro(Xoshiro256PlusPlus::seed_from_u64(seed)),
            DiceKind::C => Generator::C(CRand::new(seed)),
        };
        Self { generator, draws: 0 }
    }

    /// One of `0..sides`.
    pub fn draw(&mut self, sides: u8) -> u8 {
        self.draws += 1;
        let sides = u64::from(sides);
        let number = match &mut self.generator {
            Generator::C(generator) => u64::from(generator.next()),
            // Numbers in the last, incomplete run of `sides` would favour the low faces.
            Generator::Xoshiro(generator) => loop {
                let number = generator.next_u64();
                if number < u64::MAX - u64::MAX % sides {
                    break number;
                }
            },
        };
        (number % sides) as u8
    }

    /// One of a few items.
    pub fn pick<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[usize::from(self.draw(N as u8))]
    }

    /// Shuffles up to 255 items.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, usize::from(self.draw(last as u8 + 1)));
        }
    }

    /// With the seed, this count fixes every number still to come.
    pub fn draws(&self) -> u64 {
        self.draws
    }
}

/// An additive generator: `r[i] = r[i-31] + r[i-3]`, kept in a ring of the last 31 values.
#[derive(Clone)]
struct CRand {
    ring: [u32; 31],
    index: usize,
}

impl CRand {
    fn new(seed: u64) -> Self {
        const MODULUS: u64 = i32::MAX as u64;
        let mut value = (seed & MODULUS).max(1);
        let ring = std::array::from_fn(|_| {
            let current = value as u32;
            value = value * 16807 % MODULUS;
            current
        });
        // r[31..=33] repeat r[0..=2], which the ring already holds in their places.
        let mut generator = Self { ring, index: 34 % 31 };
        for _ in 34..344 {
            generator.next();
        }
        generator
    }

    fn next(&mut self) -> u32 {
        let three_back = self.ring[(self.index + 28) % 31];
        let value = self.ring[self.index].wrapping_add(three_back);
        self.ring[self.index] = value;
        self.index = (self.index + 1) % 31;
        value >> 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_three(seed: u64) -> [u32; 3] {
        let mut generator = CRand::new(seed);
        std::array::from_fn(|_| generator.next())
    }

    #[test]
    fn c_dice_give_the_numbers_of_rand() {
        assert_eq!(first_three(1), [1804289383, 846930886, 1681692777]);
        assert_eq!(first_three(42), [71876166, 708592740, 1483128881]);
        assert_eq!(first_three(0), first_three(1));
    }

    #[test]
    fn the_default_stream_never_changes() {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        assert_eq!(generator.next_u64(), 5987356902031041503);
        let mut dice = Dice::new(DiceKind::Default, 0);
        assert_eq!([(); 6].map(|()| dice.draw(20)), [3, 15, 0, 10, 14, 18]);
    }

    #[test]
    fn picked_seeds_have_53_bits_or_31() {
        assert_eq!(DiceKind::Default.seed_from(u64::MAX).count_ones(), 53);
        assert_eq!(DiceKind::C.seed_from(u64::MAX).count_ones(), 31);
    }
}
