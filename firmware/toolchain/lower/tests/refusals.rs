//! What the lowering does not know, it refuses by name.

use rstest::rstest;
use soarlet_lower::{Error, Image, Options, Tuning, compile};

/// Compiles some definitions, then an entry point that has `%p` to read and write through.
fn program(definitions: &str, body: &str) -> Result<Image, Error> {
    let text = format!(
        "define void @firmware_main() {{\n%p = load volatile ptr, ptr inttoptr (i16 -4096 to ptr), align 2\n{body}\nret void\n}}\n{definitions}\n"
    );
    compile(
        &text,
        Options {
            plan: None,
            heap_end: 0xf000,
            tuning: Tuning::default(),
        },
    )
}

#[rstest]
#[case("%x = fadd float 1.0, 2.0", "`fadd`")]
#[case("%x = load double, ptr %p", "`double`")]
#[case("%x = load i128, ptr %p", "`i128`")]
#[case("%x = load <2 x i8>, ptr %p", "a vector type")]
#[case("%x = load { i8, i8 }, ptr %p", "a `load` of an aggregate")]
#[case("%x = load atomic i16, ptr %p seq_cst, align 2", "`atomic`")]
#[case("%x = atomicrmw add ptr %p, i16 1 seq_cst", "`atomicrmw`")]
#[case("%x = udiv i64 1, 3", "`udiv` of more than 32 bits")]
#[case("%x = call i16 @llvm.readcyclecounter()", "`llvm.readcyclecounter`")]
#[case(
    "%x = alloca [4 x i8], align 4",
    "an `alloca` with a count or an alignment above 2"
)]
#[case("call void %p()", "a call through a function pointer")]
#[case("call void asm \"nop\", \"\"()", "`asm`")]
#[case("indirectbr ptr %p, []", "`indirectbr`")]
fn an_unknown_instruction_is_named_with_its_line(#[case] body: &str, #[case] what: &str) {
    assert_eq!(
        program("", body).unwrap_err().to_string(),
        format!("line 3 of the IR: {what} is not supported on the H8/300")
    );
}

#[rstest]
#[case("", "call void @missing()", "`missing` is not defined")]
#[case("", "call void @h8_halt()", "`h8_halt` with these arguments")]
#[case("@a = thread_local global i8 0", "", "`thread_local`")]
#[case("@a = global i32 0, align 4", "", "the alignment of `a`")]
#[case(
    "@a = constant <{ i8, ptr }> <{ i8 0, ptr @a }>",
    "",
    "a pointer at an odd address"
)]
#[case("module asm \"nop\"", "", "`module`")]
#[case("define void @f(ptr byval(i16) %a) {\nret void\n}", "", "`byval`")]
#[case(
    "define void @f(i16 %a) {\nret void\n}",
    "call void @f()",
    "a call that does not fit `f`"
)]
#[case(
    "define void @f(i64 %a, i64 %b) {\nstore i64 %a, ptr null\nstore i64 %b, ptr null\nret void\n}",
    "call void @f(i64 1, i64 2)",
    "more than 7 words"
)]
#[case(
    "@a = global [29000 x i8] zeroinitializer",
    "store ptr @a, ptr %p",
    "too large for the brick"
)]
#[case("define void @f() {", "", "a line that ends early")]
fn an_impossible_program_is_refused(
    #[case] definitions: &str,
    #[case] body: &str,
    #[case] what: &str,
) {
    let message = program(definitions, body).unwrap_err().to_string();
    assert!(message.contains(what), "{message}");
}

#[test]
fn the_same_text_gives_the_same_image() {
    let body =
        "%x = load i16, ptr %p, align 2\n%y = sdiv i16 1000, %x\nstore i16 %y, ptr %p, align 2";
    assert_eq!(
        program("", body).unwrap().elf,
        program("", body).unwrap().elf
    );
}
