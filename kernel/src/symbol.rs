//! Symbols, and the operands that stand for them in rules. The low bits of a word tell which.
//!
//! | Low bits | Meaning |
//! |---|---|
//! | `1` | an integer |
//! | `10` | a float, which only the machine understands |
//! | `000`, negative | an identifier: the address of its record |
//! | `000`, positive | a symbolic constant, by number |
//! | `ff100` | a binding: field `ff` of the element so many conditions back |
//! | `00100` | a new identifier of this firing, by number |
//! | `100`, negative | a function call: the address of its clause |

use crate::{Identifier, Stored, Word};

/// A value in working memory, or an operand of a [`Clause`](crate::Clause).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol<W>(pub W);

/// A part of an element. The number is that of its word in the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The attribute.
    Attribute = 1,
    /// The value.
    Value = 2,
    /// The identifier.
    Id = 3,
}

/// What one more condition adds to a binding.
pub(crate) const DEPTH_STEP: i16 = 32;
const TAG_MASK: i16 = 7;
pub(crate) const VARIABLE_TAG: i16 = 4;

macro_rules! reserved {
    ($($number:literal $constant:ident $name:literal,)*) => {
        /// The words of those constants, for tables.
        #[allow(non_upper_case_globals, dead_code, reason = "named as their functions are")]
        pub(crate) mod reserved {
            $(pub const $constant: i16 = 8 * $number;)*
        }

        impl<W: Word> Symbol<W> {
            /// The symbolic constants that the kernel knows, by number. The numbers follow the
            /// alphabet and leave room for a host's, since firmware orders symbols by number.
            /// Those with a line break are its own, and no rule can spell them by accident.
            pub const RESERVED: &[(i16, &str)] = &[$(($number, $name)),*];

            $(
                #[doc = concat!("The symbolic constant number ", $number, ".")]
                #[inline(always)]
                pub fn $constant() -> Self {
                    Self(W::from(reserved::$constant))
                }
            )*
        }
    };
}

reserved! {
    1 goal "\n\0goal",
    2 object "\n\0object",
    3 proposal "\n\0operator +",
    900 attribute "attribute",
    1157 choices "choices",
    1254 conflict "conflict",
    1287 constraint_failure "constraint-failure",
    1960 impasse "impasse",
    2025 input_link "input-link",
    2090 io "io",
    2123 item "item",
    2156 item_count "item-count",
    2509 multiple "multiple",
    2542 name "name",
    2607 nil "nil",
    2640 no_change "no-change",
    2673 non_numeric "non-numeric",
    2676 non_numeric_count "non-numeric-count",
    2677 none "none",
    2806 operator "operator",
    2871 output_link "output-link",
    3160 quiescence "quiescence",
    3513 state "state",
    3610 superstate "superstate",
    3675 t "t",
    3772 tie "tie",
    3901 state_type "type",
}

impl<W: Word> Symbol<W> {
    /// No symbol. In a condition it matches anything.
    pub const NULL: Self = Self(W::ZERO);

    /// Symbolic constant number `number`, from 1.
    pub fn constant(number: W) -> Self {
        Self(number << 3)
    }

    /// An integer, unless it is out of range.
    #[inline(always)]
    pub fn integer(value: W) -> Option<Self> {
        let integer = Self::small_integer(value);
        ((integer.0 < W::ZERO) == (value < W::ZERO)).then_some(integer)
    }

    /// An integer that is known to be in range.
    #[inline(always)]
    pub(crate) fn small_integer(value: W) -> Self {
        Self(value << 1 | 1.into())
    }

    /// The operand for `field` of the element that matched `depth` conditions back.
    #[inline(always)]
    pub fn binding(depth: W, field: Field) -> Self {
        Self((depth << 5).offset(8 * field as i16 + VARIABLE_TAG))
    }

    /// The operand for a firing's new identifier number `number`, from 0.
    #[inline(always)]
    pub fn new_identifier(number: W) -> Self {
        Self((number << 5).offset(VARIABLE_TAG))
    }

    /// Whether this is [`Symbol::NULL`].
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    /// Whether this is null or `other`.
    #[inline(always)]
    pub(crate) fn admits(self, other: Self) -> bool {
        self.is_null() || self == other
    }

    /// The integer that this is.
    #[inline(always)]
    pub fn as_integer(self) -> Option<W> {
        (self.0.low() & 1 != 0).then_some(self.0 >> 1)
    }

    /// Whether this is an integer or a float.
    pub fn is_number(self) -> bool {
        self.0.low() & if W::HOST { 3 } else { 1 } != 0
    }

    /// The identifier that this is.
    #[inline(always)]
    pub fn as_identifier(self) -> Option<Identifier<W>> {
        let other_tags = if W::HOST { 3 } else { 1 };
        (self.0 < W::ZERO && self.0.low() & other_tags == 0).then(|| Identifier::from_word(self.0))
    }

    /// A quicker test, which rules out all but identifiers and negative numbers.
    #[inline(always)]
    pub(crate) fn may_be_identifier(self) -> bool {
        self.0 < W::ZERO
    }

    /// Whether this operand is a binding, a new identifier or a call.
    #[inline(always)]
    pub fn is_variable(self) -> bool {
        self.0.low() & TAG_MASK == VARIABLE_TAG
    }

    /// Whether this operand is a new identifier.
    #[inline(always)]
    pub fn is_new_identifier(self) -> bool {
        self.0.low() & (DEPTH_STEP - 1) == VARIABLE_TAG
    }

    /// The depth of a binding, or the number of a new identifier.
    pub fn depth(self) -> W {
        self.0 >> 5
    }

    /// The field of a binding.
    pub fn field(self) -> Field {
        [Field::Attribute, Field::Value, Field::Id][self.field_offset() as usize / 2 - 1]
    }

    /// The [`Field`] of a binding, as a distance from the start of an element.
    #[inline(always)]
    pub(crate) fn field_offset(self) -> i16 {
        i16::from((self.0.low() as u8 >> 2) & 6)
    }

    /// Whether both are integers, floats, constants or identifiers.
    pub(crate) fn has_type_of(self, other: Self) -> bool {
        if self.as_integer().is_some() || other.as_integer().is_some() {
            return self.as_integer().is_some() && other.as_integer().is_some();
        }
        if W::HOST && (self.is_number() || other.is_number()) {
            return self.is_number() && other.is_number();
        }
        self.may_be_identifier() == other.may_be_identifier()
    }
}

impl<W: Word> Stored<W> for Symbol<W> {
    #[inline(always)]
    fn from_word(word: W) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn word(self) -> W {
        self.0
    }
}
