//! Two-wheeled robots on a plane, with a track and dark areas for their light sensors, and walls,
//! objects and each other for their touch sensors.
//!
//! A [`World`] says what there is. A [`Simulation`] moves the robots through it a [`TICK`] at a
//! time: [`Outputs`] in, sensor readings out. It leaves a [`Journey`], which has the [`Figure`]s to
//! judge each robot and object by, and can be drawn.
//!
//! Lengths are in millimetres and angles in degrees, counterclockwise from the x axis.
//!
//! A simulation gives the same bits on every machine. It uses only the operations that IEEE 754
//! rounds exactly, and takes sines and arc tangents from the `libm` crate, never the platform's.
//!
//! ```
//! use soarlet_world::{Figure, Motor, Point, Sensor, Simulation, World};
//!
//! let mut world = World::default();
//! world.walls.push(vec![Point::new(500.0, -200.0), Point::new(500.0, 200.0)]);
//! world.robots[0].sensors[0] = Some(Sensor::TOUCH);
//!
//! let mut simulation = Simulation::new(&world);
//! while simulation.readings(0)[0] > 512 {
//!     simulation.tick(&[[Motor::Forward; 3].into()]);
//! }
//! assert_eq!(simulation.into_journey().figure(0, Figure::Bumps), Some(1.0));
//! ```

mod area;
mod figure;
mod geometry;
mod journey;
mod picture;
mod pushing;
mod robot;
mod simulation;
mod track;
mod trail;
mod world;

use std::time::Duration;

pub use area::Area;
pub use figure::Figure;
pub use geometry::Point;
pub use journey::Journey;
pub use robot::{Effort, Motor, Outputs, Robot, Sensor, Side};
pub use simulation::{QUADRATURE, Simulation};
pub use track::{Track, TrackError};
pub use world::{Object, World};

/// The step of a simulation.
pub const TICK: Duration = Duration::from_millis(1);
