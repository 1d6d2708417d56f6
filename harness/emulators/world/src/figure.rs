//! The measures of a journey.

use crate::World;

macro_rules! figures {
    ($($(#[$doc:meta])* $figure:ident $name:literal $unit:literal $needs:ident,)*) => {
        /// A measure of what one body did.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Figure {
            $($(#[$doc])* $figure,)*
        }

        impl Figure {
            /// In the order of a summary.
            pub const ALL: &[Self] = &[$(Self::$figure),*];

            /// Its name in files and summaries, its unit, and what it takes to measure it.
            fn entry(self) -> (&'static str, &'static str, Needs) {
                match self {
                    $(Self::$figure => ($name, $unit, Needs::$needs),)*
                }
            }
        }
    };
}

figures! {
    /// The time for which the world ran.
    Time "time" " s" Nothing,
    /// The length of its centre's path.
    Distance "distance" " mm" Nothing,
    /// Whole laps of the track, in either direction.
    Laps "laps" "" Track,
    /// The time that the first lap took.
    FirstLap "first_lap" " s" Track,
    /// The time that the last whole lap took.
    LastLap "last_lap" " s" Track,
    /// The greatest distance of its centre from the middle of the line.
    OffLine "off_line" " mm" Track,
    /// How often it came up against something.
    Bumps "bumps" "" Obstacle,
    /// The longest time for which it stayed against things.
    LongestContact "longest_contact" " s" Obstacle,
    /// Where its centre ended.
    X "x" " mm" Nothing,
    /// Where its centre ended.
    Y "y" " mm" Nothing,
    /// Which way it faced at the end, from -180 to 180.
    Heading "heading" "°" Robot,
    /// The time from which it stood still.
    AtRest "at_rest" " s" Nothing,
    /// The last number on its display.
    Display "display" "" Robot,
    /// The time for which its speaker sounded.
    Sound "sound" " s" Robot,
    /// The messages that it sent.
    Sent "sent" "" Robot,
}

enum Needs {
    Nothing,
    Robot,
    Track,
    Obstacle,
}

impl Figure {
    /// Its name in files and summaries.
    pub fn as_str(self) -> &'static str {
        self.entry().0
    }

    /// What it would take to measure it for a body of `world`, if that is lacking.
    pub fn lacking(self, world: &World, body: usize) -> Option<&'static str> {
        match self.entry().2 {
            Needs::Nothing => None,
            _ if world.object(body).is_some() => Some("a robot"),
            Needs::Track if world.track.is_none() => Some("a world with a track"),
            Needs::Obstacle if world.walls.is_empty() && world.bodies() == 1 => {
                Some("a world with walls, objects or other robots")
            }
            Needs::Robot | Needs::Track | Needs::Obstacle => None,
        }
    }

    /// A value of it, with its unit.
    pub fn show(self, value: f64) -> String {
        // Adding zero turns a negative zero into a plain one.
        format!("{}{}", value + 0.0, self.entry().1)
    }
}
