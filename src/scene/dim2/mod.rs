//! What only a 2D scene has: polygons and chains, and its built-in scenes.

mod gallery;
mod machines;
pub(super) mod shapes;
mod standard;
mod structures;
mod toppling;
mod tumbling;
pub(crate) mod turn;

use self::gallery::{boulder, galton, hopper, layers, mixer};
use self::machines::{car, ragdolls};
use self::standard::{bed, gas, heap, pile};
use self::structures::{blobs, bridge, net, shatter};
use self::toppling::{avalanche, dominoes, pyramid};
use self::tumbling::{drum, tumbler};
use super::builtin::{Entry, entry};
use super::colouring::Colouring::{Layer, Pressure, Speed};

pub(super) const SCENES: &[Entry] = &[
    entry("pile", "Discs settle in a box, on chains of force.", Pressure, pile),
    entry("gas", "Elastic discs of one speed find Maxwell's spread.", Speed, gas),
    entry("bed", "The pile, 100 rows deep at any size.", Pressure, bed),
    entry("heap", "A block of discs slumps over an open floor.", Speed, heap),
    entry("hopper", "Grain drains through a funnel for ever.", Speed, hopper),
    entry("galton", "Discs fall through pegs into a bell curve.", Layer, galton),
    entry("mixer", "Kinematic paddles stir four colours.", Layer, mixer),
    entry("layers", "Two layers pass through each other.", Layer, layers),
    entry("boulder", "A boulder is thrown into sand.", Speed, boulder),
    entry("bridge", "A truss of rods carries a load of sand.", Layer, bridge),
    entry("net", "A ball sweeps through a net of ropes.", Speed, net),
    entry("blobs", "Soft blobs on springs squash each other.", Layer, blobs),
    entry("shatter", "A slab falls on a post and breaks up.", Layer, shatter),
    entry("pyramid", "Boxes stand in a pyramid.", Pressure, pyramid).sized(5050),
    entry("dominoes", "Rows of dominoes topple.", Speed, dominoes).sized(400),
    entry("avalanche", "Rubble rolls down a slope into towers.", Speed, avalanche),
    entry("ragdolls", "Ragdolls fall into a heap.", Layer, ragdolls).sized(2200),
    entry("car", "A car on sand. Hold A or D to drive it.", Layer, car),
    entry("tumbler", "Every shape tumbles in a turning frame.", Layer, tumbler).sized(600),
    entry("drum", "Small grains gather in a turning drum's core.", Layer, drum).sized(3000),
];
