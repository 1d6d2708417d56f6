SECTIONS
{
  .text 0x8000 : { *(.start) *(.text) *(.rodata) *(.data) *(.bss) *(COMMON) }
}
