/* Says nothing of the profile's sections, which the linker then places and bounds by itself. */
SECTIONS {
  . = 0x80000000;
  .text : { KEEP(*(.start)) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata*) }
  .data : { *(.data .data.* .sdata*) }
  .bss : { *(.bss .bss.* .sbss*) }
}
