//! The right-hand-side functions of Soar 9.6.5.

use std::ops::RangeInclusive;

/// Where a call may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Value,
    Action,
    Either,
}

const ANY: usize = usize::MAX;

macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident $name:literal $place:ident $arity:expr,)*) => {
        /// A right-hand-side function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function {
            $($(#[$doc])* $variant,)*
        }

        impl Function {
            /// Every function, each at the index that `as usize` gives.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that rules call it by.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn place(self) -> Place {
                match self {
                    $(Self::$variant => Place::$place,)*
                }
            }

            /// How many arguments it takes.
            pub(crate) fn arity(self) -> RangeInclusive<usize> {
                match self {
                    $(Self::$variant => $arity,)*
                }
            }
        }
    };
}

functions! {
    /// The sum.
    Add "+" Value 0..=ANY,
    /// The first less the others, or its negative if it is alone.
    Subtract "-" Value 1..=ANY,
    /// The product.
    Multiply "*" Value 0..=ANY,
    /// The first divided by the others, or its reciprocal, as a float.
    Divide "/" Value 1..=ANY,
    /// The quotient of two integers, rounded toward zero.
    Div "div" Value 2..=2,
    /// The remainder of that.
    Mod "mod" Value 2..=2,
    /// The size of a number.
    Abs "abs" Value 1..=1,
    /// The whole part of a number, or the integer that a symbol starts with.
    Int "int" Value 1..=1,
    /// A number as a float, or the one that a symbol starts with.
    Float "float" Value 1..=1,
    /// The least.
    Min "min" Value 1..=ANY,
    /// The greatest.
    Max "max" Value 1..=ANY,
    /// The square root.
    Sqrt "sqrt" Value 1..=1,
    /// The sine of an angle in radians.
    Sin "sin" Value 1..=1,
    /// The cosine of an angle in radians.
    Cos "cos" Value 1..=1,
    /// The angle in radians of a point's y and x.
    Atan2 "atan2" Value 2..=2,
    /// The multiple of the second that is nearest to the first.
    RoundOff "round-off" Value 2..=2,
    /// The same, as degrees above -180 and up to 180.
    RoundOffHeading "round-off-heading" Value 2..=2,
    /// The compass heading from one x and y to another.
    ComputeHeading "compute-heading" Value 4..=4,
    /// The whole distance between them.
    ComputeRange "compute-range" Value 4..=4,
    /// The chance that so many dice, with so many sides, show a side so often.
    ComputeDiceProbability "compute-dice-probability" Value 4..=4,
    /// A random integer from 0 to the argument, or to 2³² − 1.
    RandInt "rand-int" Value 0..=ANY,
    /// A random float from 0 to the argument, or to 1.
    RandFloat "rand-float" Value 0..=ANY,
    /// How many elements an identifier has.
    Size "size" Value 1..=1,
    /// The sum of their integers.
    Sum "sum" Value 1..=1,
    /// The product of their integers.
    Product "product" Value 1..=1,
    /// How many values a path of up to three attributes leads to from an identifier.
    SetCount "set-count" Value 1..=ANY,
    /// The sum of the numbers among those values.
    SetSum "set-sum" Value 1..=ANY,
    /// Their product.
    SetMultiply "set-multiply" Value 1..=ANY,
    /// The least of them.
    SetMin "set-min" Value 1..=ANY,
    /// The greatest of them.
    SetMax "set-max" Value 1..=ANY,
    /// The greatest less the least.
    SetRange "set-range" Value 1..=ANY,
    /// Their mean.
    SetMean "set-mean" Value 1..=ANY,
    /// Their standard deviation.
    SetStdev "set-stdev" Value 1..=ANY,
    /// A copy of all that an identifier leads to.
    DeepCopy "deep-copy" Value 1..=1,
    /// The symbol that the arguments spell together.
    Concat "concat" Value 0..=ANY,
    /// The same, with a number that makes it new.
    MakeConstantSymbol "make-constant-symbol" Value 0..=ANY,
    /// A symbol with its first letter in upper case.
    CapitalizeSymbol "capitalize-symbol" Value 1..=1,
    /// A symbol without the white space around it.
    Trim "trim" Value 1..=1,
    /// The symbol that spells any value, a float with 17 decimals.
    String "string" Value 1..=1,
    /// The bytes that it takes to write a value.
    Strlen "strlen" Value 1..=1,
    /// A line break.
    Crlf "crlf" Value 0..=0,
    /// The third if the first two are the same, or else the fourth.
    Ifeq "ifeq" Value 4..=4,
    /// How many decide phases there have been.
    Dc "dc" Value 0..=0,
    /// The date and time.
    Timestamp "timestamp" Value 0..=0,
    /// A symbol from the user, if the program provides that.
    Accept "accept" Value 0..=0,
    /// What the program provides for a piece of XML.
    FromStXml "from-st-xml" Value 1..=1,
    /// Calls the function that the program provides under the first argument.
    Exec "exec" Either 1..=ANY,
    /// Carries out a command, if the program provides that.
    Cmd "cmd" Either 0..=ANY,
    /// Writes its arguments.
    Write "write" Action 0..=ANY,
    /// Writes all but the first, if that level of `trace` is on.
    Trace "trace" Action 1..=ANY,
    /// Writes all but the first, unless that channel is off.
    Log "log" Action 1..=ANY,
    /// Ends the run.
    Halt "halt" Action 0..=0,
    /// Pauses the run.
    Interrupt "interrupt" Action 0..=0,
    /// Marks a state for `chunk only`.
    ForceLearn "force-learn" Action 1..=1,
    /// Marks a state for `chunk except`.
    DontLearn "dont-learn" Action 1..=1,
    /// Has no effect: it keeps a statistic in Soar.
    Count "count" Action 0..=ANY,
    /// Has no effect: it lets time pass in Soar.
    Wait "wait" Action 1..=1,
    /// Has no effect, as in Soar while semantic memory is empty.
    LinkStmToLtm "link-stm-to-ltm" Action 2..=2,
}

impl Function {
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            // Outside its own unit tests, Soar reads these two as `halt`.
            "succeeded" | "failed" => Some(Self::Halt),
            _ => Self::ALL.iter().copied().find(|it| it.name() == name),
        }
    }
}
