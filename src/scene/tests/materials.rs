use super::*;
use crate::scene::{read_columns, write_bodies, write_columns};
use crate::{Material, MaterialPair, Shape};

const MATERIALS: &str = "[[material]]\nname = 'sand, \"dry\"'\ndensity = 2500\nfriction = 0.5\nyoungs_modulus = 1e6\n\
    [[material]]\nname = 'steel'\nfriction = 0.25\n";
const SAND: &str = "material = 'sand, \"dry\"'";

fn sand() -> Material {
    Material::new("sand, \"dry\"").unwrap().density(2500.0).friction(0.5).youngs_modulus(1e6)
}

fn grain() -> Body {
    Body::new(Shape::ball(0.5))
}

#[test]
fn own_keys_beat_a_material_that_stands_further_down() -> Result<()> {
    let own = ["", "friction = 0.1", "mass = 2", "density = 3"];
    let bodies: String = own.map(|key| format!("[[body]]\nradius = 0.5\n{SAND}\n{key}\n")).concat();
    let pair = "[[pair]]\nmaterials = ['steel', 'sand, \"dry\"']\nrestitution = 0.75\n";
    let scene = read(&format!("{bodies}{pair}{MATERIALS}"))?;
    let of_sand = grain().material(&sand());
    assert_eq!(
        scene.bodies,
        [of_sand, of_sand.friction(0.1), grain().mass(2.0).material(&sand()), of_sand.density(3.0)]
    );
    assert_eq!(scene.materials()[0], sand());
    assert_eq!(scene.settings.get_pairs(), [MaterialPair::new(&sand(), &scene.materials()[1]).restitution(0.75)]);
    Ok(())
}

#[test]
fn row_beats_its_import_and_that_beats_a_material() -> Result<()> {
    let import = format!("[[import]]\nfile = 'data'\nradius = 0.5\ndensity = 7\ncohesion = 2\n{SAND}\n{MATERIALS}");
    let scene = read_beside(&import, "y,mass,friction,material\n0,,,\n0,4,0.75,NA\n0,NA,,steel\n")?;
    let (plain, steel) = (grain().cohesion(2.0), &scene.materials[1]);
    let expected = [
        plain.material(&sand()).density(7.0),
        plain.mass(4.0).material(&sand()).friction(0.75),
        plain.material(steel).density(7.0),
    ];
    assert_eq!(scene.bodies, expected);
    assert_refused(read_beside(&import, "y,material\n0,stele\n"), "data, line 2: material is \"stele\"");
    Ok(())
}

#[test]
fn name_survives_a_table_and_columns() -> Result<()> {
    let bodies = [grain().mass(2.0).material(&sand()), grain().mass(1.0)].map(|body| body.kind(body.get_kind()));
    let mut table = Vec::new();
    write_bodies(&mut table, &numbered(&bodies)).unwrap();
    assert_eq!(Scene::from_csv(str::from_utf8(&table).unwrap(), "out.csv")?.bodies, bodies);
    assert_eq!(read_columns(2, &write_columns(&bodies))?, bodies);
    Ok(())
}

#[test]
fn source_keeps_its_material_through_a_snapshot() -> Result<()> {
    let source = format!("[[source]]\nfrom = [0, 0~0]\nto = [9, 9~9]\nrate = 60\nradius = 0.5\nhold_y = -1\n{SAND}\n");
    let mut simulation = restored(&mut start(&format!("world.contact = 'hertz'\n{source}{MATERIALS}"))?)?;
    simulation.step_by(1)?;
    let (_, body) = simulation.bodies()?[0];
    assert_eq!((body.get_material(), body.get_youngs_modulus(), body.hold.y), (Some(sand().name()), Some(1e6), -1.0));
    Ok(())
}

#[test]
fn substeps_must_suit_what_sources_and_stages_will_bring() -> Result<()> {
    let soft = "world.contact = 'hertz'\nworld.substeps = 1\n[[body]]\nradius = 1\nmass = 1\nyoungs_modulus = 1\n";
    let source =
        format!("[[source]]\nfrom = [5, 0~0]\nto = [9, 9~9]\nrate = 60\nradius = [0.1, 1]\n{SAND}\n{MATERIALS}");
    for later in [&source, "[[stage]]\nsteps = 1\n[[stage]]\nsteps = 1\nset = [{ id = 0, youngs_modulus = 1e5 }]"] {
        let mut scene = read(&format!("{soft}{later}"))?;
        let message = Simulation::new(&scene, on_cpu()).err().unwrap().to_string();
        let enough = message.split("at least ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
        scene.set_settings(scene.settings().clone().substeps(enough.expect(&message)))?;
        Simulation::new(&scene, on_cpu())?.step_by(5)?;
    }
    Ok(())
}

#[test]
fn faults_of_materials_are_named_with_their_line() {
    let (a, hertz) = ("[[material]]\nname = 'glass'\n", "world.contact = 'hertz'\n");
    let pair = "[[pair]]\nmaterials = ['glass', 'glass']\n";
    for (text, expected) in [
        (format!("{a}[[body]]\nradius = 1\nmaterial = 'glas'"), "line 6: material is \"glas\""),
        (format!("{a}[[body]]\nradius = 1\nmaterial = 'glas'"), "(did you mean glass?)"),
        ("[[import]]\nfile = 'a'\nmaterial = 'glass'".into(), "line 4: material is \"glass\""),
        (format!("{a}{a}"), "line 5: name is 'glass'; it must be a name that no other"),
        (format!("{a}restitution = 2"), "line 4: restitution is 2"),
        (format!("{a}mass = 2"), "line 4: unknown key \"mass\""),
        ("[[material]]\nname = '=1+1'".into(), "line 3: material is \"=1+1\""),
        ("[[material]]\nname = 'NA'".into(), "line 3: name is 'NA'"),
        (format!("{a}{pair}{pair}"), "line 7: the pair of glass and glass comes twice"),
        (format!("{a}[[pair]]\nmaterials = ['glass']"), "line 5: materials is a list of 1"),
        (format!("{hertz}[[body]]\nradius = 1"), "line 3: youngs_modulus is missing"),
        (
            format!(
                "{hertz}[[body]]\nradius = 1\nyoungs_modulus = 1\n[[link]]\na = 0\nanchor = [0, 5~0]\nkind = 'rod'"
            ),
            "line 6: contact is",
        ),
        ("[[body]]\nradius = 1\nhold_y = 1".into(), "line 2: hold is"),
    ] {
        assert_refused(read(&text), expected);
    }
}
