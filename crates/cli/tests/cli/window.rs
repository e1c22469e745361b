//! `shingle view`, in a real window.

use shingle::picture::BACKGROUND;

use crate::desktop::{Desktop, HEIGHT, Screenshot, WIDTH};
use crate::driver::Fault;
use crate::failing_gpu::{MESSAGES, on_faulty_driver};
use crate::folder::Folder;

/// Three discs that bounce to and fro for ever, each in a row of its own, between two walls.
const SCENE: &str = "x,y,vx,radius,width,height,kind,restitution
-6,-3,4,1,,,,1
0,0,-5,1,,,,1
6,3,6,1,,,,1
-10,0,,,1,20,static,
10,0,,,1,20,static,
";
/// A place to which no disc goes by itself.
const CLEARING: Pixel = (780, 120);
const WARNING: [u8; 3] = [254, 190, 84];

type Pixel = (usize, usize);

/// Walls, text and the background are all greyish.
fn is_disc([red, green, blue]: [u8; 3]) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) > 80
}

/// The pixels of discs, row by row, clear of the panel and the captions.
fn discs(screenshot: &Screenshot) -> Vec<Pixel> {
    let canvas = (60..HEIGHT - 200).flat_map(|y| (300..WIDTH).map(move |x| (x, y)));
    canvas.filter(|&pixel| is_disc(screenshot.pixel(pixel))).collect()
}

fn wait_for_discs(desktop: &mut Desktop, what: &str, wanted: impl Fn(&Vec<Pixel>) -> bool) -> Vec<Pixel> {
    desktop.wait_until(what, |desktop| Some(discs(&desktop.screenshot())).filter(&wanted))
}

fn wait_for_pixel(desktop: &mut Desktop, what: &str, pixel: Pixel, wanted: impl Fn([u8; 3]) -> bool) {
    desktop.wait_until(what, |desktop| wanted(desktop.screenshot().pixel(pixel)).then_some(()));
}

fn wait_for_title(desktop: &mut Desktop, part: &str) -> String {
    desktop.wait_until(part, |desktop| Some(desktop.title()).filter(|title| title.contains(part)))
}

/// Takes two screenshots that agree, since one can catch a frame half copied.
fn still_discs(desktop: &mut Desktop) -> Vec<Pixel> {
    let mut before = Vec::new();
    desktop.wait_until("discs are drawn, and stand still", |desktop| {
        let earlier = std::mem::replace(&mut before, discs(&desktop.screenshot()));
        (!earlier.is_empty() && earlier == before).then_some(earlier)
    })
}

/// The discs in a frame that was drawn after this call began. Panning them away and back proves that frames are drawn.
fn redrawn_discs(desktop: &mut Desktop) -> Vec<Pixel> {
    desktop.send("key --repeat 20 Left");
    wait_for_discs(desktop, "the discs are panned away", Vec::is_empty);
    desktop.send("key f");
    still_discs(desktop)
}

#[test]
fn bodies_are_drawn_move_stop_when_paused_and_follow_the_mouse() {
    let folder = Folder::with(&[("rows.csv", SCENE)]);
    let desktop = &mut Desktop::showing(folder.command("view rows.csv --gravity 0,0 --backend gpu --paused"));
    let first = still_discs(desktop);
    // At about 47 pixels to their radius.
    assert!((19_000..22_000).contains(&first.len()), "three discs cover {} pixels", first.len());

    desktop.send("key space");
    let second = wait_for_discs(desktop, "the discs move", |discs| *discs != first);
    wait_for_discs(desktop, "the discs move on", |discs| *discs != second);

    desktop.send("key space");
    wait_for_title(desktop, "on the GPU, paused");
    let paused = redrawn_discs(desktop);
    assert!(paused == redrawn_discs(desktop), "the discs move while paused");
    let step: u64 = desktop.title().rsplit(' ').next().unwrap().parse().unwrap();

    desktop.send("key b");
    wait_for_title(desktop, "on the CPU");
    assert!(paused == redrawn_discs(desktop), "the CPU backend shows other discs");
    desktop.send("key period");
    wait_for_title(desktop, &format!("paused at step {}", step + 1));
    wait_for_discs(desktop, "one step moves the discs", |discs| *discs != paused);

    desktop.send("key b");
    wait_for_title(desktop, "on the GPU");
    let top = redrawn_discs(desktop)[0];
    let inside = (top.0, top.1 + 30);
    desktop.send(&format!("mousemove {} {} mousedown 1", inside.0, inside.1));
    wait_for_pixel(desktop, "the disc is held", inside, |colour| colour == [255; 3]);
    desktop.send(&format!("mousemove {} {}", CLEARING.0, CLEARING.1));
    wait_for_pixel(desktop, "the disc follows the mouse", CLEARING, |colour| colour == [255; 3]);
    desktop.send("mouseup 1");
    wait_for_pixel(desktop, "the disc is let go", CLEARING, is_disc);
    assert_eq!(desktop.screenshot().pixel(inside), BACKGROUND);

    desktop.send("key s");
    let saved = format!("rows-{}.shingle", step + 1);
    desktop.wait_until("the snapshot is saved", |_| folder.path(&saved).exists().then_some(()));
    folder.run(&format!("{saved} --steps 0 --out saved.csv"));
    assert!(folder.column("saved.csv", "y")[2] > 5.0, "the snapshot lacks the drag");

    desktop.send("key r");
    wait_for_discs(desktop, "a reset brings the first picture back", |discs| *discs == first);
    desktop.send("windowunmap --sync WINDOW windowsize WINDOW 900 560 windowmap --sync WINDOW");
    let smaller = first.len() / 3..first.len() * 2 / 3;
    wait_for_discs(desktop, "the discs fit the smaller window", |discs| smaller.contains(&discs.len()));

    desktop.send("windowfocus --sync WINDOW key q");
    assert!(desktop.wait_for_exit().success());
}

#[test]
fn links_are_drawn_and_sleepers_dimmed_on_both_backends() {
    let scene = "body = [{ x = -5, radius = 1 }, { x = 5, radius = 1 }]\nlink = [{ a = 0, b = 1 }]";
    let folder = Folder::with(&[("pair.toml", scene)]);
    let desktop = &mut Desktop::showing(folder.command("view pair.toml --gravity 0,0 --backend gpu --sleep --paused"));
    let awake = still_discs(desktop);
    // The pixels come row by row, so the median is on the row of the centres.
    let (left, right) = awake.iter().fold((WIDTH, 0), |(left, right), &(x, _)| (left.min(x), right.max(x)));
    let middle = ((left + right) / 2, awake[awake.len() / 2].1);
    let shows_link = |desktop: &Desktop| {
        let screenshot = desktop.screenshot();
        (middle.1 - 2..=middle.1 + 2).any(|y| screenshot.pixel((middle.0, y))[0] > 80).then_some(())
    };
    desktop.wait_until("the link is drawn", shows_link);
    let inside = (left + 20, middle.1);
    let bright = desktop.screenshot().pixel(inside)[2];
    let is_dimmed = |[.., blue]: [u8; 3]| (bright / 3..bright - bright / 4).contains(&blue);

    desktop.send("key space");
    wait_for_pixel(desktop, "the sleeper is dimmed", inside, is_dimmed);
    desktop.send("key b");
    wait_for_title(desktop, "on the CPU");
    desktop.wait_until("the link is drawn on the CPU", shows_link);
    wait_for_pixel(desktop, "the sleeper is dimmed on the CPU", inside, is_dimmed);
}

#[test]
fn boxes_are_drawn_turned_and_a_disc_has_a_spoke_while_rotation_is_on() {
    // The disc's spoke points up, and the plank rises to the right.
    let scene = "world = { rotation = true }
        body = [{ x = -4, radius = 2, angle = 1.5708 }, { x = 4, width = 4, height = 1, angle = 0.7854 }]";
    let folder = Folder::with(&[("turned.toml", scene)]);
    for backend in ["cpu", "gpu"] {
        let desktop = &mut Desktop::showing(folder.command(&format!("view turned.toml --backend {backend} --paused")));
        let (disc, plank): (Vec<Pixel>, Vec<Pixel>) = still_discs(desktop).iter().partition(|&&(x, _)| x < 780);
        let (top, bottom) = (plank[0], plank[plank.len() - 1]);
        let (across, down) = (top.0 - bottom.0, bottom.1 - top.1);
        assert!((0.55..0.65).contains(&(across as f32 / down as f32)), "its corners are {top:?} and {bottom:?}");

        let (top, bottom) = (disc[0].1, disc[disc.len() - 1].1);
        let middle = disc.iter().map(|&(x, _)| x).sum::<usize>() / disc.len();
        let [above, below] = [1, 3].map(|quarters| (middle, top + quarters * (bottom - top) / 4));
        let plain = desktop.screenshot().pixel(below);
        let is_dark = |colour: [u8; 3]| colour[2] < plain[2] - plain[2] / 3;
        wait_for_pixel(desktop, "the spoke points up", above, is_dark);
        desktop.send("key t");
        wait_for_pixel(desktop, "the spoke goes with rotation", above, |colour| colour == plain);
        desktop.send("key t");
        wait_for_pixel(desktop, "the spoke comes back", above, is_dark);
    }
}

#[test]
fn window_is_resized_while_scenes_load_on_the_gpu() {
    let folder = Folder::with(&[]);
    let desktop = &mut Desktop::showing(folder.command("view pile --bodies 20000 --backend gpu --paused"));
    for round in 0..20 {
        let resizes = (0..10).map(|count| format!(" windowsize WINDOW {} 600", 700 + 20 * round + count));
        desktop.send(&format!("key r{}", resizes.collect::<String>()));
    }
    desktop.send("key n");
    wait_for_title(desktop, "gas on the GPU");
}

#[test]
fn driver_reset_closes_the_window_with_an_error_and_no_panic() {
    let folder = Folder::with(&[("rows.csv", SCENE)]);
    for (backend, call) in [
        ("gpu", "vkQueueSubmit"),
        ("gpu", "vkGetSemaphoreCounterValue"),
        ("cpu", "vkQueueSubmit"),
        ("cpu", "vkAcquireNextImageKHR"),
        ("cpu", "vkQueuePresentKHR"),
        ("cpu", "vkCreateSwapchainKHR"),
    ] {
        let desktop = &mut Desktop::showing(on_faulty_driver(&folder, &format!("view rows.csv --backend {backend}")));
        wait_for_discs(desktop, "discs are drawn", |discs| !discs.is_empty());
        let _reset = Fault::new(folder.path(""), &format!("reset-at-{call}"));
        if call == "vkCreateSwapchainKHR" {
            desktop.send("windowsize WINDOW 900 560");
        }
        let (status, message) = (desktop.wait_for_exit(), folder.read(MESSAGES));
        assert!(message.contains("error: the GPU device failed: it was lost"), "{backend}, {call}: {message}");
        // The library catches the panic in wgpu's poll, but cannot keep it from being printed.
        let uncaught = message.matches("panicked").count() - message.matches("Error in Device::poll").count();
        assert_eq!((status.code(), uncaught), (Some(1), 0), "{backend}, {call}: {message}");
    }
}

#[test]
fn gpu_that_refuses_the_passes_leaves_the_scene_to_the_cpu_unless_it_was_asked_for() {
    let folder = Folder::with(&[("rows.csv", SCENE)]);
    let view = |flags: &str| on_faulty_driver(&folder, &format!("view rows.csv --paused {flags}"));
    wait_for_title(&mut Desktop::showing(view("")), "on the GPU");

    let _refusal = Fault::new(folder.path(""), "refuse-cast_probes");
    let desktop = &mut Desktop::showing(view(""));
    wait_for_title(desktop, "on the CPU");
    desktop.wait_until("the window says so", |desktop| {
        let screenshot = desktop.screenshot();
        (15..40).any(|y| (300..WIDTH).any(|x| screenshot.pixel((x, y)) == WARNING)).then_some(())
    });
    desktop.send("key b period");
    wait_for_title(desktop, "on the CPU, paused at step 1");

    assert_eq!(Desktop::running(view("--backend gpu")).wait_for_exit().code(), Some(1));
    assert!(folder.read(MESSAGES).contains("the GPU device failed: it cannot compile"), "{}", folder.read(MESSAGES));
}

#[test]
fn without_a_display_view_names_the_cause_and_points_to_pictures() {
    let output = Folder::with(&[]).command("view gas").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("there is no display") && message.contains("`shingle run gas --png"), "{message}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn bad_scene_is_refused_before_a_window_opens() {
    let output = Folder::with(&[("bad.csv", "radius\n-1")]).command("view bad.csv").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("bad.csv, line 2: radius is -1"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn spheres_are_seen_through_a_mesh_and_are_orbited_cut_and_grabbed_nearest_first() {
    // From where the camera starts, the large sphere hides the small one, and the mesh is before both.
    let scene = "world = { dimensions = 3, gravity = [0, 0, 0] }\nbody = [\n\
        { radius = 1, x = -1.24, y = -1.11, z = -2.5 }, { radius = 1.5, x = 1.24, y = 1.11, z = 2.5 },\n\
        { z = 4.1, mesh = { vertices = [[-2, -1, 0], [4, -1, 0], [2, 5, 0]], triangles = [[0, 1, 2]] } }]";
    let folder = Folder::with(&[("pair.toml", scene)]);
    let desktop = &mut Desktop::showing(folder.command("view pair.toml --backend cpu --paused"));
    let first = still_discs(desktop);

    // Each tool is chosen ahead of a key whose effect can be waited for, since a press in the same frame has the old one.
    desktop.send("key 1 key x");
    let behind = wait_for_discs(desktop, "the cut shows the small sphere", |discs| discs.len() < first.len() * 2 / 3);
    assert!(behind.len() > first.len() / 4, "{} pixels of {}", behind.len(), first.len());
    desktop.send("key --repeat 3 x");
    wait_for_discs(desktop, "the cut is lifted", |discs| *discs == first);

    // A held body goes to the pointer. From the small sphere's middle, the large one still hides it.
    let (x, y) = behind.iter().fold((0, 0), |sum, pixel| (sum.0 + pixel.0, sum.1 + pixel.1));
    let (x, y) = (x / behind.len(), y / behind.len());
    desktop.send(&format!("mousemove {x} {y} mousedown 1"));
    wait_for_discs(desktop, "the large sphere is held, and white", Vec::is_empty);
    desktop.send("mouseup 1");
    wait_for_discs(desktop, "it is let go", |discs| !discs.is_empty());

    desktop.send("key 5 key r key x");
    wait_for_discs(desktop, "a reset brings the small sphere back", |discs| *discs == behind);
    desktop.send("key --repeat 3 x");
    wait_for_discs(desktop, "and the first picture", |discs| *discs == first);
    desktop.send(&format!("mousemove {x} {y} mousedown 1 mousemove {} {y} mouseup 1", x - 150));
    wait_for_discs(desktop, "both spheres show from the side", |discs| discs.len() > first.len() * 5 / 4);
}
