/* Folds the profile's sections into .data in the order of the objects, so they have no bounds. */
SECTIONS {
  . = 0x80000000;
  .text : { KEEP(*(.start)) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata*) }
  .init_array : { constructors = .; KEEP(*(.init_array*)) constructors_end = .; }
  .data : { *(.data .data.* .sdata* __llvm_prf_*) }
  .bss : { *(.bss .bss.* .sbss*) }
}
