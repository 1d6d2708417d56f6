/* RAM lies where the brick's does, so that the kernel's 16-bit handles are addresses here too. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x0000, LENGTH = 32K
    RAM (rw) : ORIGIN = 0x8000, LENGTH = 28K
    STACK (rw) : ORIGIN = 0xf000, LENGTH = 4K
}

ENTRY(firmware_reset)

/* Each section in the image ends on a word, so that together they account for all of it. */
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : { *(.text SORT_BY_NAME(.text.*)) . = ALIGN(4); } > FLASH
    .rodata : { *(.rodata SORT_BY_NAME(.rodata.*)) . = ALIGN(4); } > FLASH
    .data : { *(.data SORT_BY_NAME(.data.*)) . = ALIGN(4); } > RAM AT > FLASH
    .bss (NOLOAD) : { *(.bss SORT_BY_NAME(.bss.*)) . = ALIGN(4); } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .comment) }
}

__data_image = LOADADDR(.data);
__data_start = ADDR(.data);
__data_end = ADDR(.data) + SIZEOF(.data);
__heap_start = ADDR(.bss) + SIZEOF(.bss);
__heap_end = ORIGIN(RAM) + LENGTH(RAM);
__stack_start = ORIGIN(STACK);
__stack_end = ORIGIN(STACK) + LENGTH(STACK);
