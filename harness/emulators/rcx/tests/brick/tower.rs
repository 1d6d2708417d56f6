//! The towers and the line, in emulated time.

use crate::loader::{PING, PONG, listen};
use crate::ms;
use crate::toolchain::{SERIAL_ON, boot};
use rstest::rstest;
use soarlet_rcx::{Adapter, Brick, Faults, Format, Key, Tower};

/// A brick that stores each good byte from 9000 on, with the next address in r1.
fn recorder() -> Brick {
    boot(&format!(
        "{SERIAL_ON}; mov.w #0x9000,r1; putw 0xfdb6,byte; putw 0xfdb4,error; put 0xffda,0x70; idle
        byte: mov.b @0xdd:8,r6l; mov.b r6l,@r1; adds #1,r1
        error: mov.b @0xdc:8,r6l; put 0xffdc,0x80; rts"
    ))
}

fn record(mut tower: Tower, bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
    tower.wait(ms(1)).unwrap();
    tower.write(bytes).unwrap();
    tower.wait(ms(5000)).unwrap();
    let (echo, brick) = (listen(&mut tower), tower.brick());
    (brick.memory()[0x9000..brick.cpu().r[1].into()].into(), echo)
}

/// A brick that sends `count` bytes of `byte` once Run is pressed.
fn speaker(byte: u8, count: u8) -> Brick {
    boot(&format!(
        "{SERIAL_ON}; put 0xffc6,1; put 0xffc7,1; bclr #7,@0xc4:8; sleep; mov.b #{count},r1l
        1: await 7,0xdc; put 0xffdb,{byte}; bclr #7,@0xdc:8; dec r1l; bne 1b; idle"
    ))
}

fn traffic() -> Vec<u8> {
    (0..=255).cycle().take(2000).collect()
}

#[test]
fn bytes_arrive_and_echo_at_the_lines_speed() {
    assert_eq!(
        record(Tower::serial(recorder()), &traffic()),
        (traffic(), traffic())
    );
    let mut tower = Tower::serial(Brick::new());
    tower.write(&[0xff; 240]).unwrap();
    assert_eq!(tower.elapsed().as_millis(), 1100);
}

#[test]
fn a_read_gives_up_after_its_timeout() {
    let mut tower = Tower::serial(Brick::new());
    assert_eq!(
        (tower.read(&mut [0], ms(250)), tower.elapsed()),
        (Ok(0), ms(250))
    );
}

#[test]
fn the_wrong_speed_gets_an_echo_and_no_reply() {
    let mut tower = Tower::serial(Brick::new());
    tower.set_format(Format::FAST);
    tower.write(&PING).unwrap();
    assert_eq!(listen(&mut tower), PING);
    tower.set_format(Format::SLOW);
    tower.write(&PING).unwrap();
    assert_eq!(listen(&mut tower), [PING, PONG].concat());
}

#[test]
fn talking_at_once_garbles_both() {
    let mut tower = Tower::serial(speaker(0xf5, 3));
    tower.wait(ms(1)).unwrap();
    tower.brick_mut().set_key(Key::Run, true);
    tower.write(&[0x5f; 3]).unwrap();
    assert_eq!(listen(&mut tower), [0x55; 3]);
}

#[rstest]
#[case(3800, 3)]
#[case(4200, 0)]
fn a_serial_tower_switches_off(#[case] pause: u64, #[case] heard: usize) {
    let mut tower = Tower::serial(speaker(0x5a, 3));
    tower.write(&[0xff]).unwrap();
    tower.wait(ms(pause)).unwrap();
    tower.discard_input();
    tower.brick_mut().set_key(Key::Run, true);
    assert_eq!(listen(&mut tower).len(), heard);
}

#[rstest]
#[case::zeros(0x00, 34)]
#[case::few_ones(0x11, 100)]
#[case::enough_ones(0x13, 200)]
fn too_much_light_blinds_a_receiver(#[case] byte: u8, #[case] heard: usize) {
    assert_eq!(
        record(Tower::serial(recorder()), &[byte; 200]).0.len(),
        heard
    );
    let mut tower = Tower::serial(speaker(byte, 200));
    tower.write(&[0xff]).unwrap();
    tower.brick_mut().set_key(Key::Run, true);
    assert_eq!(listen(&mut tower).len(), 1 + heard);
}

#[test]
fn a_usb_tower_has_no_echo_and_holds_the_reply_back() {
    let mut tower = Tower::usb(Brick::new());
    tower.set_format(Format::FAST);
    tower.write(&PING).unwrap();
    let mut reply = [0; 16];
    assert_eq!(tower.read(&mut reply, ms(80)), Ok(0));
    assert_eq!(tower.read(&mut reply, ms(5)), Ok(6));
    assert_eq!(reply[..6], PONG[1..]);
}

fn faulty(faults: Faults) -> (Vec<u8>, Vec<u8>) {
    let mut tower = Tower::serial(recorder());
    tower.set_faults(faults);
    record(tower, &traffic())
}

#[test]
fn each_kind_of_fault_comes_at_about_its_rate() {
    let none = Faults {
        drop: false,
        corrupt: false,
        repeat: false,
        ..Faults::one_in(20, 1)
    };
    let about_100 = 70..130;

    let (heard, echo) = faulty(Faults { drop: true, ..none });
    assert!(about_100.contains(&(2000 - heard.len())));
    assert_eq!(echo, traffic());

    let (mut heard, _) = faulty(Faults {
        repeat: true,
        ..none
    });
    assert!(about_100.contains(&(heard.len() - 2000)));
    heard.dedup();
    assert_eq!(heard, traffic());

    let (heard, echo) = faulty(Faults {
        corrupt: true,
        echo: true,
        ..none
    });
    for bytes in [heard, echo] {
        assert_eq!(bytes.len(), 2000);
        assert!(about_100.contains(&bytes.iter().zip(traffic()).filter(|(a, b)| *a != b).count()));
    }
}

#[test]
fn faults_follow_their_seed() {
    let [first, again, other] = [1, 1, 2].map(|seed| faulty(Faults::one_in(200, seed)));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[rstest]
#[case::in_the_request(6, false, 7)]
#[case::in_the_reply(10, false, 10)]
#[case::with_the_echo(3, true, 3)]
fn a_link_dies(#[case] bytes: u64, #[case] echo: bool, #[case] heard: usize) {
    let mut tower = Tower::serial(Brick::new());
    tower.set_faults(Faults {
        echo,
        ..Faults::die_after(bytes)
    });
    tower.write(&PING).unwrap();
    assert_eq!(listen(&mut tower), [PING, PONG].concat()[..heard]);
}

#[test]
fn the_bricks_bytes_suffer_faults_too() {
    let mut tower = Tower::serial(speaker(0x5a, 200));
    tower.write(&[0xff]).unwrap();
    tower.discard_input();
    tower.set_faults(Faults {
        drop: false,
        repeat: false,
        ..Faults::one_in(10, 1)
    });
    tower.brick_mut().set_key(Key::Run, true);
    let damaged = listen(&mut tower)
        .into_iter()
        .filter(|&byte| byte != 0x5a)
        .count() as u64;
    assert!((10..30).contains(&damaged));
    assert_eq!(damaged, tower.faults_injected());
}

#[test]
fn stray_light_comes_at_about_its_rate_while_the_tower_is_awake() {
    let mut tower = Tower::serial(Brick::new());
    tower.set_faults(Faults {
        strays: 25,
        ..Faults::die_after(0)
    });
    tower.write(&[0xff]).unwrap();
    tower.wait(ms(20_000)).unwrap();
    assert!((70..130).contains(&listen(&mut tower).len()));
}

/// How many bytes each read gives in the second after a ping, and at which millisecond.
fn arrivals(adapter: Adapter) -> Vec<(usize, u128)> {
    let mut tower = Tower::serial(Brick::new());
    tower.set_faults(Faults {
        adapter,
        ..Faults::default()
    });
    tower.write(&PING).unwrap();
    let read = || match tower.read(&mut [0; 64], ms(1000)).unwrap() {
        0 => None,
        count => Some((count, tower.elapsed().as_millis())),
    };
    std::iter::from_fn(read).collect()
}

#[test]
fn an_adapter_delays_batches_and_pauses() {
    let none = Adapter::default();
    let (delay, batch, pause) = (ms(330), ms(50), Some((4, ms(60))));
    assert_eq!(arrivals(Adapter { delay, ..none })[0], (1, 334));
    assert_eq!(arrivals(Adapter { batch, ..none }), [(10, 50), (4, 100)]);
    // The pause resets the ROM's receiver, so there is only the echo.
    assert_eq!(arrivals(Adapter { pause, ..none }), [(7, 92)]);
}

#[rstest]
#[case(Format::SLOW, 4)]
#[case(Format::new(2401, true), 1)]
fn a_slow_ear_hears_only_its_echo_at_another_speed(#[case] format: Format, #[case] heard: usize) {
    let mut tower = Tower::serial(speaker(0x5a, 3));
    tower.set_faults(Faults {
        slow_ear: true,
        ..Faults::default()
    });
    tower.set_format(format);
    tower.write(&[0xff]).unwrap();
    tower.brick_mut().set_key(Key::Run, true);
    assert_eq!(listen(&mut tower).len(), heard);
}
