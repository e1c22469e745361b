//! LAMMPS on one core, as a child process that reads its commands from a pipe. It takes Shingle's substep, and the first
//! sphere's material for all.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use shingle3d::Kind;
use tempfile::TempDir;

use super::{Engine, Motion, Pose, Setup, Vector};

/// The skin of its neighbour lists, in diameters.
const SKIN: f32 = 0.2;

pub struct Lammps {
    process: Child,
    folder: TempDir,
    substeps: u32,
}

fn data_file(scene: &Setup) -> Result<String> {
    let (period, heights) = (scene.settings.get_periodic(), scene.bodies.iter().map(|body| body.get_position().y));
    let (low, high) = (heights.clone().fold(0.0, f32::min) - 5.0, heights.fold(0.0, f32::max) + 20.0);
    let mut text = format!("Spheres\n\n{} atoms\n2 atom types\n", scene.bodies.len());
    writeln!(text, "0 {} xlo xhi\n{low} {high} ylo yhi\n0 {} zlo zhi\n\nAtoms\n", period.x, period.z)?;
    for (id, body) in (1..).zip(&scene.bodies) {
        let (kind, shape, at) = (1 + u8::from(body.get_kind() != Kind::Dynamic), body.get_shape(), body.get_position());
        let density = body.get_density().unwrap_or(body.get_mass() / shape.volume());
        writeln!(text, "{id} {kind} {} {density} {} {} {}", 2.0 * shape.size(), at.x, at.y, at.z)?;
    }
    text += "\nVelocities\n\n";
    for (id, body) in (1..).zip(&scene.bodies) {
        let (velocity, omega) = (body.get_velocity(), body.get_omega());
        writeln!(text, "{id} {} {} {} {} {} {}", velocity.x, velocity.y, velocity.z, omega.x, omega.y, omega.z)?;
    }
    Ok(text)
}

impl Lammps {
    pub fn new(scene: &Setup) -> Result<Self> {
        let (folder, grain) = (tempfile::tempdir()?, scene.bodies.first().context("the scene is empty")?);
        std::fs::write(folder.path().join("start.data"), data_file(scene)?)?;
        let mut command = Command::new("lmp");
        command.args(["-screen", "none"]).current_dir(&folder).env("OMP_NUM_THREADS", "1");
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().context("could not start `lmp`")?;
        let mut lammps = Self { process, folder, substeps: scene.settings.get_substeps() };
        let modulus = grain.get_youngs_modulus().context("the first sphere has no modulus")?;
        let (restitution, poisson, friction) =
            (grain.get_restitution(), grain.get_poisson_ratio(), grain.get_friction());
        lammps.tell(&format!(
            "units si
            atom_style sphere
            boundary p f p
            newton off
            comm_modify vel yes
            read_data start.data
            group loose type 1
            pair_style granular
            pair_coeff * * hertz/material {modulus} {restitution} {poisson} tangential mindlin NULL 0 {friction} damping tsuji
            neighbor {skin} bin
            neigh_modify delay 0 exclude type 2 2
            fix motion loose nve/sphere
            fix weight loose gravity {gravity} vector 0 -1 0
            timestep {substep}
            run 0",
            skin = SKIN * 2.0 * grain.get_shape().size(),
            gravity = -scene.settings.get_gravity().y,
            substep = scene.settings.get_dt() / lammps.substeps as f32,
        ))?;
        Ok(lammps)
    }

    /// Returns once the commands have run. Its own output is buffered, so a shell says when.
    fn tell(&mut self, commands: &str) -> Result<()> {
        let (input, output) = self.process.stdin.as_mut().zip(self.process.stdout.as_mut()).context("no pipes")?;
        let mut answer = String::new();
        writeln!(input, "{commands}\nshell echo done")?;
        BufReader::new(output).read_line(&mut answer)?;
        let log = || std::fs::read_to_string(self.folder.path().join("log.lammps")).unwrap_or_default();
        ensure!(answer.trim() == "done", "LAMMPS stopped:\n{answer}{}", log());
        Ok(())
    }
}

impl Drop for Lammps {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

impl Engine for Lammps {
    fn label(&self) -> String {
        "LAMMPS ×1".to_owned()
    }

    fn run(&mut self, steps: u32) -> Result<()> {
        self.tell(&format!("run {} pre no post no", steps * self.substeps))
    }

    fn motion(&mut self) -> Result<Vec<Motion>> {
        self.tell("write_dump all custom now.dump x y z vx vy vz modify sort id format float %.9g")?;
        let text = std::fs::read_to_string(self.folder.path().join("now.dump"))?;
        let read = |line: &str| {
            let numbers = line.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
            Ok(Motion {
                pose: Pose::from_translation(Vector::from_slice(&numbers)),
                velocity: Vector::from_slice(&numbers[3..]),
            })
        };
        text.lines().skip_while(|line| !line.starts_with("ITEM: ATOMS")).skip(1).map(read).collect()
    }
}
