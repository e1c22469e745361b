use std::fs;

use crate::folder::Folder;

#[test]
fn picture_has_the_size_asked_for_and_follows_state_and_colouring() {
    let folder = Folder::with(&[]);
    let picture = |flags: &str| {
        folder.run(&format!("pile --bodies 100 --png a.png --size 200x90 {flags}"));
        fs::read(folder.path("a.png")).unwrap()
    };
    let settled = picture("--steps 90");
    assert_eq!(settled[16..24], [0, 0, 0, 200, 0, 0, 0, 90]);
    assert_eq!(settled, picture("--steps 90 --colour pressure"));
    assert_ne!(settled, picture("--steps 90 --colour speed"));
    assert_ne!(settled, picture("--steps 0"));
}

#[test]
fn series_has_the_first_step_every_tenth_and_the_last() {
    let folder = Folder::with(&[]);
    folder.run("gas --bodies 9 --steps 25 --dt 0.125 --vtk new/series --gif a.gif");
    let index = folder.read("new/series/series.pvd");
    let moments: Vec<Vec<&str>> = index
        .lines()
        .filter(|line| line.starts_with("<DataSet"))
        .map(|line| line.split('"').skip(1).step_by(2).collect())
        .collect();
    assert_eq!(moments.iter().map(|moment| moment[0]).collect::<Vec<_>>(), ["0", "1.25", "2.5", "3.125"]);
    assert!(moments.iter().all(|moment| folder.path("new/series").join(moment[1]).is_file()));
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn frames_do_not_change_the_run() {
    let folder = Folder::with(&[]);
    folder.run("mixer --bodies 200 --steps 40 --out plain.csv");
    folder.run("mixer --bodies 200 --steps 40 --out filmed.csv --gif a.gif --size 60,40 --vtk series --every 7");
    assert_eq!(folder.read("plain.csv"), folder.read("filmed.csv"));
}

#[test]
fn colour_bar_keeps_a_given_size_and_a_picture_beside_a_film_has_its_range() {
    let folder = Folder::with(&[]);
    let picture = |flags: &str| {
        folder.run(&format!("pile --bodies 9 --steps 30 --png a.png --size 200,120 {flags}"));
        fs::read(folder.path("a.png")).unwrap()
    };
    let chains = picture("--chains --colour-range 0,20");
    assert_eq!(chains[16..24], [0, 0, 0, 200, 0, 0, 0, 120]);
    assert_ne!(chains, picture("--chains --colour-range 0,40"));
    assert_ne!(picture(""), picture("--colour-bar"));
    let fixed = "--chains --colour-range 0,20 --region 0,0,5,5";
    assert_eq!(picture(fixed), picture(&format!("{fixed} --gif a.gif --every 30")));
}
