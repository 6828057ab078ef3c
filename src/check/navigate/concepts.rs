//! The grids to try, and which queries on them show which idea.

use crate::game::dice::Dice;
use crate::game::navigate::grid::{Direction, Grid, Orientation, Query, SQUARES, Square};

/// A kind of query. Each needs as few other ideas as it can: all but the turns go straight on,
/// those about blocked squares keep off the edges, and those about edges use the empty grid.
#[derive(Clone, Copy)]
pub enum QueryKind {
    /// Every neighbour is free, so the heading does not matter.
    Free,
    /// Every neighbour is blocked, so the heading does not matter.
    IntoBlocked,
    Straight,
    Sideways,
    Back,
    OutOfBlocked,
    Edge(Orientation),
    Wrap(Orientation),
    Corner,
    Any,
}

/// The empty grid, one with walled-in squares, the handout's, one with blocked corners, and some
/// at random.
pub fn grids(random: u16, dice: &mut Dice) -> Vec<Grid> {
    let walled_in = [24, 33, 35, 44, 57, 66, 68, 77];
    let handout: Vec<_> = (11..=20).collect();
    let fixed = [&[][..], &walled_in, &handout, &[1, 10, 91, 100]];
    let mut grids: Vec<_> =
        fixed.map(|numbers| grid(numbers.iter().filter_map(|it| Square::new(*it)))).into();
    grids.extend((0..random).map(|_| grid((0..20).map(|_| Square::nth(dice.draw(SQUARES))))));
    grids
}

pub fn grid(blocked: impl IntoIterator<Item = Square>) -> Grid {
    let mut grid = Grid::default();
    blocked.into_iter().for_each(|square| grid.set(square, true));
    grid
}

impl QueryKind {
    pub fn queries(self, grid: Grid) -> Vec<Query> {
        let mut queries = Vec::new();
        for square in Square::all() {
            for orientation in Orientation::ALL {
                queries.extend(Direction::ALL.map(|direction| Query {
                    square,
                    orientation,
                    direction,
                }));
            }
        }
        queries.retain(|query| self.covers(*query, grid));
        queries
    }

    fn covers(self, query: Query, grid: Grid) -> bool {
        let from = query.square;
        let answer = grid.judge(query);
        let ends = || std::iter::once(from).chain(answer.destination);
        let is_straight = query.direction == Direction::Straight;
        let is_inside = ends().all(|square| edges(square).next().is_none());
        let is_plain = is_inside && !grid.is_blocked(from);
        let is_empty = grid == Grid::default();
        let has_corner = ends().any(|square| edges(square).count() == 2);
        let mut around = Orientation::ALL.into_iter().filter_map(|way| next_to(from, way));
        match self {
            Self::Free => is_straight && is_plain && is_empty,
            Self::IntoBlocked => is_straight && is_plain && around.all(|it| grid.is_blocked(it)),
            Self::Straight => is_straight && is_plain && !is_empty,
            Self::Sideways => {
                matches!(query.direction, Direction::Left | Direction::Right) && is_plain
            }
            Self::Back => query.direction == Direction::Back && is_plain,
            Self::OutOfBlocked => is_straight && is_inside && grid.is_blocked(from),
            Self::Edge(side) => {
                let touches = ends().any(|square| edges(square).any(|edge| edge == side));
                is_straight && is_empty && touches && !has_corner
            }
            Self::Wrap(side) => {
                let wraps = answer.heading == side && answer.wrapped_destination().is_some();
                is_straight && is_empty && wraps && !has_corner
            }
            Self::Corner => is_straight && is_empty && has_corner,
            Self::Any => true,
        }
    }
}

fn next_to(square: Square, orientation: Orientation) -> Option<Square> {
    Grid::default().judge(Query { square, orientation, direction: Direction::Straight }).destination
}

/// The edges of the grid that a square lies on.
fn edges(square: Square) -> impl Iterator<Item = Orientation> {
    Orientation::ALL.into_iter().filter(move |way| next_to(square, *way).is_none())
}
