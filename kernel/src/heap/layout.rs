//! Who has which word of a record, checked as the kernel compiles.
//!
//! A cell has only eight words on the brick, so some serve two purposes that never meet. Such a
//! word has one owner, and each other use is declared `over` that owner.

/// A field's, a list's or a link's use of one word.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub word: i16,
    pub name: &'static str,
    /// The owner of the word, if that is another.
    pub over: Option<&'static str>,
    /// What the compiler says if this claim does not hold.
    pub complaint: &'static str,
}

macro_rules! claim {
    ($record:ident, $name:ident, $word:literal $(, $owner:ident)?) => {
        $crate::heap::Claim {
            word: $word,
            name: stringify!($name),
            over: [$(Some(stringify!($owner)),)? None][0],
            complaint: concat!(
                "`", stringify!($record), "::", stringify!($name), "` cannot have word ",
                stringify!($word), ": take a free word, or declare it `over` that word's owner"
            ),
        }
    };
}

/// Panics unless each of `claims` lies among the first `words`, and either has its word alone or
/// names the owner. `inherited` are the claims of the record that this one is a view of.
pub(crate) const fn check(claims: &[Claim], inherited: &[Claim], words: i16) {
    let mut index = 0;
    while index < claims.len() {
        let claim = claims[index];
        let owners = owners(&claim, claims) + owners(&claim, inherited);
        if owners != 1 || claim.word < 0 || claim.word >= words {
            panic!("{}", claim.complaint);
        }
        index += 1;
    }
}

/// How many of `others` own the word of `claim`. Of an overlay, only the one that it names counts.
const fn owners(claim: &Claim, others: &[Claim]) -> usize {
    let [other, rest @ ..] = others else { return 0 };
    let is_named = match claim.over {
        Some(owner) => same(owner.as_bytes(), other.name.as_bytes()),
        None => true,
    };
    (other.word == claim.word && other.over.is_none() && is_named) as usize + owners(claim, rest)
}

const fn same(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([x, a @ ..], [y, b @ ..]) => *x == *y && same(a, b),
        _ => a.is_empty() && b.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const BASE: &[Claim] = &[claim!(Base, parent, 0), claim!(Base, alpha, 1)];

    #[rstest]
    #[case::a_free_word(&[claim!(View, a, 2)])]
    #[case::two_overlays(&[claim!(View, a, 1, alpha), claim!(View, b, 1, alpha)])]
    #[case::before_its_owner(&[claim!(View, a, 7, b), claim!(View, b, 7)])]
    fn a_word_may_be_shared_with_its_owner(#[case] claims: &[Claim]) {
        check(claims, BASE, 8);
    }

    #[rstest]
    #[case::collision(&[claim!(View, a, 2), claim!(View, b, 2)])]
    #[case::with_the_base(&[claim!(View, a, 1)])]
    #[case::wrong_owner(&[claim!(View, a, 1, parent)])]
    #[case::owner_has_moved(&[claim!(View, a, 2, alpha)])]
    #[case::over_an_overlay(&[claim!(View, b, 1, alpha), claim!(View, a, 1, b)])]
    #[case::past_the_cell(&[claim!(View, a, 8)])]
    #[should_panic(expected = "`View::a` cannot have word")]
    fn any_other_sharing_is_refused(#[case] claims: &[Claim]) {
        check(claims, BASE, 8);
    }
}
