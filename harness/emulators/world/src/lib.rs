//! A two-wheeled robot on a plane, with a track for its light sensors and walls for its touch
//! sensors.
//!
//! A [`World`] says what there is. A [`Simulation`] moves the robot through it a [`TICK`] at a
//! time: motors in, sensor readings out. It leaves a [`Journey`], which has the [`Figure`]s to
//! judge the robot by, and can be drawn.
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
//! world.robot.sensors[0] = Some(Sensor::TOUCH);
//!
//! let mut simulation = Simulation::new(&world);
//! while simulation.readings()[0] > 512 {
//!     simulation.tick([Motor::Forward; 3]);
//! }
//! assert_eq!(simulation.into_journey().figure(Figure::Bumps), Some(1.0));
//! ```

mod geometry;
mod journey;
mod robot;
mod simulation;
mod svg;
mod track;
mod world;

pub use geometry::Point;
pub use journey::{Figure, Journey};
pub use robot::{Motor, Robot, Sensor};
pub use simulation::{Simulation, TICK};
pub use track::{Track, TrackError};
pub use world::World;
