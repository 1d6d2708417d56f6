//! Firmware files: what is read, and what is refused before anything is sent.

use rstest::rstest;
use soarlet_tower::{Image, ImageError};

const TEXT: &[u8] = b"Do you byte, when I knock?";
const DATA: &str = "S11F800040FE446F20796F7520627974652C207768656E2049206B6E6F636B3F42";
const END: &str = "S90380007C";

fn image_with(before: &[u8], length: usize) -> Result<Image, ImageError> {
    let mut bytes = [before, TEXT].concat();
    bytes.resize(length, 1);
    Image::new(bytes, 0x8000)
}

#[rstest]
#[case::clean(format!("{DATA}\n{END}\n"))]
#[case::no_last_newline(format!("{DATA}\n{END}"))]
#[case::dos(format!("\u{feff}{DATA}\r\n{END}\r\n\x1a"))]
#[case::old_mac(format!("{DATA}\r{END}\r"))]
#[case::lower_case(format!("{DATA}\n{END}\n").to_lowercase())]
#[case::blanks(format!("\n  {DATA}\t\n\n{END} \n\n"))]
#[case::header_and_count(format!("S004000041BA\n{DATA}\nS5030001FB\n{END}\n"))]
#[case::symbols(format!("$$ a.out\n  _start $8000\n$$ \n{DATA}\n{END}\n"))]
#[case::long_end(format!("{DATA}\nS705000080007A\n"))]
#[case::no_entry(format!("{DATA}\nS9030000FC\n"))]
#[case::repeated(format!("{DATA}\n{DATA}\n{END}\n"))]
#[case::legos_padding(format!("S01300003F4C49425F56455253494F4E5F4C303046\n{DATA}\nS1059000000000\n{END}\n"))]
fn files_as_they_are_saved_give_the_same_image(#[case] file: String) {
    assert_eq!(
        Image::from_srec(file.as_bytes()),
        image_with(&[0x40, 0xfe], 28)
    );
}

#[rstest]
#[case::empty(String::new(), "no end record")]
#[case::cut_short(format!("{DATA}\n"), "no end record")]
#[case::cut_in_a_line(DATA[..20].to_owned(), "line 1: the record's length")]
#[case::other_text(format!("{DATA}\nhello\n"), "line 2: this is no S-record")]
#[case::bad_digit(DATA.replace("40FE", "40FG"), "line 1: the record is not made of pairs")]
#[case::bad_sum(format!("\r\n{}", DATA.replace("40FE", "40FF")), "line 2: the record's checksum")]
#[case::bad_type("S4030000FC".to_owned(), "line 1: the type")]
#[case::bad_count(format!("{DATA}\nS5030002FA\n"), "line 2: this is not the count")]
#[case::below_ram("S104000001FA".to_owned(), "line 1: the address is below 8000")]
#[case::overlap(format!("{DATA}\nS1048000007B\n"), "line 2: an earlier record")]
#[case::two_files(format!("{DATA}\n{END}\n{DATA}\n"), "line 3: a record follows the end")]
#[case::far_away(format!("S306FFFFFFFF00FD\n{END}"), "a gap from 8000 to ffffffff")]
#[case::on_chip_part(format!("{DATA}\nS104FDC0013D\n{END}\n"), "a gap from 801c to fdc0")]
#[case::entry_outside(format!("{DATA}\nS90390006C\n"), "entry point 9000")]
fn a_bad_file_is_refused_with_its_cause(#[case] file: String, #[case] cause: &str) {
    let message = Image::from_srec(file.as_bytes()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[rstest]
#[case::largest(&[], 28_254, None)]
#[case::too_large(&[], 28_255, Some(ImageError::TooLarge(28_255)))]
#[case::text_cut_off(&[], 25, Some(ImageError::NoUnlockText))]
#[case::text_after_d(b"D", 100, Some(ImageError::NoUnlockText))]
#[case::text_ends_at_cc00(&[1; 19_430], 20_000, None)]
#[case::text_passes_cc00(&[1; 19_431], 20_000, Some(ImageError::NoUnlockText))]
fn only_what_the_rom_accepts_is_an_image(
    #[case] before: &[u8],
    #[case] length: usize,
    #[case] error: Option<ImageError>,
) {
    assert_eq!(image_with(before, length).err(), error);
}

#[test]
fn written_records_read_back() {
    let image = image_with(&[0x40, 0xfe], 28_254).unwrap();
    assert_eq!(Image::from_srec(image.to_srec().as_bytes()), Ok(image));
}
