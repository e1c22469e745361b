//! What every engine is given.

use shingle::scene::Scene;
use shingle::{Body, Kind, Settings};

const COLUMN_ROWS: usize = 1000;
const SPACING: f32 = 1.25;

pub struct Setup {
    pub settings: Settings,
    pub bodies: Vec<Body>,
}

impl From<Scene> for Setup {
    fn from(scene: Scene) -> Self {
        Self { settings: scene.settings().clone(), bodies: scene.bodies().to_vec() }
    }
}

/// The pile's discs, 1,000 rows deep. The walls are smooth, so that the floor carries all the weight.
pub fn column(count: usize) -> shingle::Result<Setup> {
    let mut setup = Setup::from(Scene::builtin("pile", Some(count))?);
    setup.bodies.retain(|body| body.get_kind() == Kind::Dynamic);
    let columns = count.div_ceil(COLUMN_ROWS);
    for (k, disc) in setup.bodies.iter_mut().enumerate() {
        let (column, row) = ((k % columns) as f32, (k / columns) as f32);
        *disc = disc.at(SPACING * (column + 0.5 + 0.5 * (row % 2.0)), SPACING * (row + 0.5));
    }
    let (width, height) = (SPACING * (columns as f32 + 0.5), 2.0 * SPACING * COLUMN_ROWS as f32);
    setup.bodies.push(Body::rect(width + 20.0, 10.0).at(width / 2.0, -5.0).fixed().friction(0.3));
    setup
        .bodies
        .extend([-5.0, width + 5.0].map(|x| Body::rect(10.0, height).at(x, height / 2.0).fixed().friction(0.0)));
    Ok(setup)
}
