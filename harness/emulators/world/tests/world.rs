//! The world against geometry that can be worked out on paper.

use std::f64::consts::{PI, TAU};
use std::time::Duration;

use rstest::rstest;
use soarlet_world::Motor::{Brake, Forward, Off, Reverse};
use soarlet_world::{
    Area, Figure, Journey, Motor, Object, Outputs, Point, Robot, Sensor, Side, Simulation, Track,
    TrackError, World,
};

fn points(pairs: &[(i32, i32)]) -> Vec<Point> {
    Vec::from_iter(pairs.iter().map(|&(x, y)| Point::new(x.into(), y.into())))
}

fn square(side: i32) -> Vec<Point> {
    points(&[(0, 0), (side, 0), (side, side), (0, side)])
}

/// A robot with a light sensor on port 2, at the start of a track.
fn on_track(corners: &[Point], radius: f64) -> World {
    let track = Track::new(corners, radius).unwrap();
    let mut world = World::default();
    (world.robots[0].start, world.robots[0].heading) = track.start();
    world.robots[0].sensors[1] = Some(Sensor::LIGHT);
    world.track = Some(track);
    world
}

/// A robot with a bumper on port 1, which faces a wall at x = 500.
fn facing_wall() -> World {
    let mut world = World::default();
    world.walls.push(points(&[(500, -300), (500, 300)]));
    world.robots[0].sensors[0] = Some(Sensor::TOUCH);
    world
}

/// Has the left and right wheels do each of these for so many milliseconds.
fn steered(world: &World, script: &[(Motor, Motor, u32)]) -> Journey {
    let mut simulation = Simulation::new(world);
    for &(left, right, ticks) in script {
        (0..ticks).for_each(|_| simulation.tick(&[[left, Off, right].into()]));
    }
    simulation.into_journey()
}

fn following(world: &World, seconds: u32) -> Journey {
    let mut simulation = Simulation::new(world);
    for _ in 0..seconds * 1000 {
        let motors = match simulation.readings(0)[1] {
            ..730 => [Brake, Off, Forward],
            730..810 => [Forward, Off, Forward],
            810.. => [Forward, Off, Brake],
        };
        simulation.tick(&[motors.into()]);
    }
    simulation.into_journey()
}

#[track_caller]
fn assert_near(journey: &Journey, figure: Figure, expected: f64, margin: f64) {
    let found = journey.figure(0, figure).unwrap();
    assert!((found - expected).abs() <= margin, "{expected}: {journey}");
}

/// At 200 mm/s a lag of 60 ms costs 12 mm. Braking gives half of that back, and coasting twice.
#[rstest]
#[case(Forward, 788.0)]
#[case(Brake, 394.0)]
#[case(Off, 412.0)]
fn wheels_lag_behind_their_motors(#[case] then: Motor, #[case] distance: f64) {
    let script = [(Forward, Forward, 2000), (then, then, 2000)];
    let journey = steered(&World::default(), &script);
    assert_near(&journey, Figure::Distance, distance, 0.0);
}

#[test]
fn opposed_wheels_turn_it_on_the_spot() {
    let journey = steered(&World::default(), &[(Forward, Reverse, 3000)]);
    assert_eq!(journey.to_string(), "time 3 s, distance 0 mm");
}

#[test]
fn a_pivot_on_the_left_wheel_laps_a_circle_of_half_the_axle() {
    let mut world = on_track(&square(400), 200.0);
    (world.robots[0].axle, world.robots[0].lag) = (400.0, Duration::ZERO);
    let journey = steered(&world, &[(Brake, Forward, 30_000)]);
    assert_near(&journey, Figure::Laps, 2.0, 0.0);
    assert_near(&journey, Figure::OffLine, 0.0, 0.0);
    assert_near(&journey, Figure::FirstLap, TAU * 400.0 / 200.0, 0.002);
    assert_near(&journey, Figure::LastLap, TAU * 400.0 / 200.0, 0.002);
}

#[rstest]
#[case(0.0, 4000.0)]
#[case(200.0, 2400.0 + 400.0 * PI)]
#[case(500.0, 1000.0 * PI)]
fn bends_shorten_a_track(#[case] radius: f64, #[case] length: f64) {
    let clockwise = points(&[(0, 0), (0, 1000), (1000, 1000), (1000, 0)]);
    for corners in [square(1000), clockwise] {
        let track = Track::new(&corners, radius).unwrap();
        assert!((track.length() / length - 1.0).abs() < 0.001);
    }
}

#[rstest]
#[case(&[(0, 0), (900, 0)], TrackError::TooFewCorners)]
#[case(&[(0, 0), (900, 0), (0, 900), (0, 0)], TrackError::Repeated(3))]
#[case(&[(0, 0), (900, 0), (900, 199), (0, 199)], TrackError::TooTight(1))]
#[case(&[(0, 0), (400, 0), (900, 0)], TrackError::TooTight(0))]
fn corners_that_make_no_track(#[case] corners: &[(i32, i32)], #[case] error: TrackError) {
    assert_eq!(Track::new(&points(corners), 100.0), Err(error));
}

#[rstest]
#[case(0.0, 840)]
#[case(9.5, 770)]
#[case(-9.5, 770)]
#[case(13.5, 735)]
#[case(17.5, 700)]
fn light_fades_across_the_edge_of_the_line(#[case] aside: f64, #[case] reading: u16) {
    let mut world = on_track(&square(1000), 0.0);
    world.robots[0].start.y = aside;
    assert_eq!(Simulation::new(&world).readings(0), [1023, reading, 1023]);
}

#[test]
fn noise_takes_each_value_within_its_bound() {
    let mut world = World::default();
    let (ahead, left, noise) = (0.0, 0.0, 3);
    world.robots[0].sensors[0] = Some(Sensor::Light { ahead, left, noise });
    let (mut simulation, mut counts) = (Simulation::new(&world), [0; 7]);
    for _ in 0..7000 {
        counts[usize::from(simulation.readings(0)[0] - 697)] += 1;
        simulation.tick(&[[Off; 3].into()]);
    }
    assert!(counts.iter().all(|n| (900..1100).contains(n)), "{counts:?}");
}

#[test]
fn a_wall_stops_it_and_each_return_is_a_bump() {
    let script = [
        (Forward, Forward, 5000),
        (Reverse, Reverse, 500),
        (Forward, Forward, 1000),
    ];
    assert_near(&steered(&facing_wall(), &script), Figure::Bumps, 2.0, 0.0);
    // The rim is 80 mm from the centre, and the bumper 4 mm further.
    let journey = steered(&facing_wall(), &script[..1]);
    assert_near(&journey, Figure::Distance, 420.0, 0.0);
    assert_near(&journey, Figure::LongestContact, 5.0 - 428.0 / 200.0, 0.002);
}

#[rstest]
#[case(-30.0, [50, 1023, 1023])]
#[case(30.0, [1023, 50, 1023])]
#[case(100.0, [1023, 1023, 1023])]
#[case(180.0, [1023, 1023, 50])]
#[case(-170.0, [1023, 1023, 50])]
fn a_bumper_feels_only_its_own_arc(#[case] heading: f64, #[case] readings: [u16; 3]) {
    let mut world = facing_wall();
    let arcs = [(0.0, 90.0), (-90.0, 0.0), (135.0, 225.0)];
    world.robots[0].sensors = arcs.map(|(from, to)| Some(Sensor::Touch { from, to }));
    (world.robots[0].start.x, world.robots[0].heading) = (418.0, heading);
    assert_eq!(Simulation::new(&world).readings(0), readings);
}

#[test]
fn driving_off_or_to_and_fro_is_no_lap() {
    let world = on_track(&square(1000), 0.0);
    let away = steered(&world, &[(Forward, Forward, 30_000)]);
    assert_near(&away, Figure::OffLine, 5988.0 - 500.0, 0.0);
    let shuttle = [(Forward, Forward, 2000), (Reverse, Reverse, 2000)].repeat(20);
    for journey in [away, steered(&world, &shuttle)] {
        assert_near(&journey, Figure::Laps, 0.0, 0.0);
        assert_eq!(journey.figure(0, Figure::LastLap), None);
    }
}

#[test]
fn a_short_cut_is_no_lap() {
    let mut world = on_track(&square(2000), 200.0);
    (world.robots[0].axle, world.robots[0].speed) = (2000.0, 1000.0);
    let journey = steered(&world, &[(Brake, Forward, 60_000)]);
    assert_near(&journey, Figure::Laps, 0.0, 0.0);
}

#[test]
fn laps_count_in_either_direction() {
    let mut world = on_track(&square(600), 200.0);
    let forward = following(&world, 30);
    world.robots[0].heading = 180.0;
    for journey in [forward, following(&world, 30)] {
        assert_near(&journey, Figure::Laps, 2.0, 0.0);
    }
}

/// No outside source gives these figures. They are here to show a machine, a compiler or a version
/// of `libm` that computes others: the follower's switching magnifies the least difference.
#[test]
fn every_machine_computes_the_same_journey() {
    let corners = points(&[(0, 0), (1100, 100), (900, 800), (500, 500), (0, 700)]);
    let journey = following(&on_track(&corners, 150.0), 60);
    let bits = format!("{journey:?}").into_bytes().into_iter();
    let sum = bits.fold(0_u32, |sum, it| sum.rotate_left(5) ^ u32::from(it));
    assert_eq!(
        (journey.figure(0, Figure::LastLap), sum),
        (Some(17.984), 0x12b2_7e19)
    );
}

#[test]
fn the_picture_holds_the_whole_path_and_marks_each_bump() {
    let script = [(Forward, Forward, 3000), (Reverse, Reverse, 20_000)];
    let svg = steered(&facing_wall(), &script).svg().to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let number = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse().unwrap();
    let dots = |colour| {
        let nodes = document.descendants();
        Vec::from_iter(nodes.filter(|it| it.attribute("fill") == Some(colour)))
    };
    let (seconds, bumps) = (dots("#1f6fd0"), dots("#d92d20"));
    assert_eq!((seconds.len(), bumps.len()), (24, 1));
    for dot in [seconds, bumps].concat() {
        for (place, size) in [("cx", "width"), ("cy", "height")] {
            let size: f64 = number(document.root_element(), size);
            assert!((0.0..size).contains(&number(dot, place)));
        }
    }
}

#[rstest]
fn distance_goes_with_power(#[values(0.1, 0.5, 1.0)] power: f64) {
    let (world, mut outputs) = (World::default(), Outputs::from([Forward; 3]));
    outputs.motors.iter_mut().for_each(|it| it.power = power);
    let mut simulation = Simulation::new(&world);
    (0..5000).for_each(|_| simulation.tick(&[outputs]));
    assert_near(
        &simulation.into_journey(),
        Figure::Distance,
        988.0 * power,
        0.5,
    );
}

#[rstest]
#[case(Forward, 1.0, [1023, 833, 405, 560, 1023])]
#[case(Reverse, 1.0, [1023, 560, 405, 833, 1023])]
#[case(Forward, -1.0, [1023, 560, 405, 833, 1023])]
fn a_rotation_sensor_has_four_levels_in_a_quarter_turn(
    #[case] motor: Motor,
    #[case] gear: f64,
    #[case] levels: [u16; 5],
) {
    let mut world = World::default();
    let robot = &mut world.robots[0];
    (robot.wheel_diameter, robot.lag) = (200.0 / PI, Duration::ZERO);
    robot.sensors[2] = Some(Sensor::Rotation {
        wheel: Side::Right,
        gear,
    });
    let (mut simulation, mut seen) = (Simulation::new(&world), Vec::new());
    for _ in 0..250 {
        simulation.tick(&[[Off, Off, motor].into()]);
        seen.push(simulation.readings(0)[2]);
    }
    seen.dedup();
    assert_eq!(seen, levels);
}

fn round(radius: f64, hole: f64) -> Area {
    Area::Round {
        centre: Point::default(),
        radius,
        hole,
    }
}

/// An L, whose notch has the origin in it.
fn corner() -> Area {
    Area::Polygon(points(&[
        (-99, -99),
        (300, -99),
        (300, 99),
        (200, 99),
        (200, -50),
        (-99, -50),
        (-99, -99),
    ]))
}

#[rstest]
#[case(round(200.0, 0.0), 0.0, 840)]
#[case(round(200.0, 0.0), 200.0, 770)]
#[case(round(200.0, 0.0), 208.0, 700)]
#[case(round(200.0, 150.0), 0.0, 700)]
#[case(round(200.0, 150.0), 146.0, 735)]
#[case(round(200.0, 150.0), 175.0, 840)]
#[case(corner(), 0.0, 700)]
#[case(corner(), 204.0, 805)]
#[case(corner(), 250.0, 840)]
#[case(corner(), 400.0, 700)]
fn dark_areas_read_as_the_line_does(#[case] area: Area, #[case] x: f64, #[case] reading: u16) {
    let mut world = World::default();
    world.areas.push(area);
    world.robots[0].sensors[0] = Some(Sensor::LIGHT);
    world.robots[0].start.x = x - 60.0;
    assert_eq!(Simulation::new(&world).readings(0)[0], reading);
}

fn with_cans(mut world: World, starts: &[(i32, i32)]) -> World {
    let can = |start| Object {
        name: "<can>".to_owned(),
        start,
        radius: 30.0,
    };
    world.objects = points(starts).into_iter().map(can).collect();
    world
}

fn ends(journey: &Journey, body: usize) -> [f64; 2] {
    [Figure::X, Figure::Y].map(|figure| journey.figure(body, figure).unwrap())
}

#[test]
fn a_row_of_objects_is_pushed_as_far_as_a_wall() {
    let world = with_cans(facing_wall(), &[(200, 0), (300, 0)]);
    let journey = steered(&world, &[(Forward, Forward, 4000)]);
    let all = [0, 1, 2].map(|body| ends(&journey, body));
    assert_eq!(all, [[300.0, 0.0], [410.0, 0.0], [470.0, 0.0]]);
    assert_near(&journey, Figure::Bumps, 1.0, 0.0);
    assert_near(&journey, Figure::AtRest, 1.56, 0.01);
    assert_eq!(
        journey.stays_from(2, Point::new(500.0, 0.0), &(0.0..=130.0)),
        1.1
    );
}

#[test]
fn an_object_ahead_is_carried_and_one_aside_slides_off() {
    let world = with_cans(World::default(), &[(200, 40), (200, -100)]);
    let journey = steered(&world, &[(Forward, Forward, 5000)]);
    let ([carried, y], [left_behind, aside]) = (ends(&journey, 1), ends(&journey, 2));
    assert!(carried > 1000.0 && y == 40.0, "{journey}");
    assert!(left_behind < 250.0 && aside == -110.0, "{journey}");
}

#[rstest]
#[case::a_standing_robot_is_pushed_at_half_speed(Off, 614.0)]
#[case::equals_hold_each_other(Forward, 120.0)]
fn robots_push_each_other(#[case] other: Motor, #[case] x: f64) {
    let mut world = World::default();
    world.robots[0].sensors[0] = Some(Sensor::TOUCH);
    world.robots.push(Robot {
        start: Point::new(400.0, 0.0),
        heading: 180.0,
        ..world.robots[0].clone()
    });
    let mut simulation = Simulation::new(&world);
    (0..5000).for_each(|_| simulation.tick(&[[Forward; 3].into(), [other; 3].into()]));
    assert_eq!([0, 1].map(|robot| simulation.readings(robot)[0]), [50; 2]);
    let journey = simulation.into_journey();
    assert_near(&journey, Figure::X, x, 1.0);
    assert!((ends(&journey, 1)[0] - x - 160.0).abs() <= 1.0, "{journey}");
}

#[test]
fn nothing_passes_through_anything_in_a_crowded_room() {
    let starts = Vec::from_iter((0..16).map(|n| (250 + n % 4 * 70, 250 + n / 4 * 70)));
    let mut world = with_cans(World::default(), &starts);
    world
        .walls
        .push(points(&[(0, 0), (600, 0), (600, 600), (0, 600), (0, 0)]));
    (world.robots[0].start, world.robots[0].heading) = (Point::new(100.0, 100.0), 40.0);
    let script = [(Forward, Forward, 2500), (Reverse, Brake, 1300)].repeat(6);
    let journey = steered(&world, &script);
    let moved = (1..17).filter(|&body| journey.figure(body, Figure::Distance) > Some(10.0));
    assert!(moved.count() > 8, "{journey}");
    for body in 0..17 {
        let ([x, y], radius) = (ends(&journey, body), world.radius(body));
        assert!(
            [x, y]
                .iter()
                .all(|it| (radius..=600.0 - radius).contains(it)),
            "{journey}"
        );
        for other in 0..body {
            let apart = journey.ends_from(other, Point::new(x, y));
            assert!(apart >= radius + world.radius(other) - 1.0, "{journey}");
        }
    }
}

#[test]
fn the_picture_moves_each_body_from_its_start_to_its_end_without_a_script() {
    let world = with_cans(facing_wall(), &[(200, 0)]);
    let svg = steered(&world, &[(Forward, Forward, 3020)])
        .svg()
        .to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|it| !it.has_tag_name("script")));
    assert!(document.descendants().any(|it| it.text() == Some("<can>")));
    let moves = document
        .descendants()
        .filter(|it| it.attribute("type") == Some("translate"));
    let moves = Vec::from_iter(moves);
    assert_eq!(moves.len(), 2);
    for animation in moves {
        let [values, times] = ["values", "keyTimes"]
            .map(|name| Vec::from_iter(animation.attribute(name).unwrap().split(';')));
        assert_eq!(
            (values.len(), times[0], times[times.len() - 1]),
            (times.len(), "0", "1")
        );
        assert_ne!(values[0], values[values.len() - 1]);
        let still = animation.parent().unwrap().attribute("transform").unwrap();
        assert_eq!(still, format!("translate({})", values[values.len() - 1]));
    }
}
