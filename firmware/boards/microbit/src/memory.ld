/* The nRF51822. A micro:bit has the part with 16 KB of RAM, and the heap ends with that. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}

ENTRY(firmware_reset)

/* The stack comes first, so that one which overflows meets no memory, and not the variables. */
__stack_start = ORIGIN(RAM);
__stack_end = __stack_start + 2K;

/* Each section in the image ends on a word, so that together they account for all of it. */
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : { *(.text SORT_BY_NAME(.text.*)) . = ALIGN(4); } > FLASH
    .rodata : { *(.rodata SORT_BY_NAME(.rodata.*)) . = ALIGN(4); } > FLASH
    .data __stack_end : { *(.data SORT_BY_NAME(.data.*)) . = ALIGN(4); } > RAM AT > FLASH
    .bss (NOLOAD) : { *(.bss SORT_BY_NAME(.bss.*)) . = ALIGN(16); } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .comment) }
}

__data_image = LOADADDR(.data);
__data_start = ADDR(.data);
__data_end = ADDR(.data) + SIZEOF(.data);
__heap_start = ADDR(.bss) + SIZEOF(.bss);
/* All that the kernel's 16-bit handles can reach. */
__heap_end = __heap_start + 28K;
ASSERT(__heap_end <= ORIGIN(RAM) + LENGTH(RAM), "the heap does not fit in the 32 KB part");
